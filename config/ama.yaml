# The AMA paper (Mai et al. 2020): 3 datasets × 10 models, with EASE and AMA at 1, 3 and 5 facets.
#
# Values are those of its Table A.2, for ML-1M unless under `per_dataset`. What the table leaves
# open, and the number of epochs, is chosen on validation. docs/models.md converts λ to `l2`.
seeds: [1]

datasets:
  ml-1m: {source: ml-1m, min_rating: 4, split: temporal}
  digital-music: {source: amazon-digital-music, min_rating: 4, split: temporal}
  video-games: {source: amazon-video-games, min_rating: 4, split: temporal}

models:
  toppop: {}
  puresvd:
    latent_dim: 50
    per_dataset:
      digital-music: {latent_dim: 200}
      video-games: {latent_dim: 100}
  plrec:
    latent_dim: 100
    l2: 10000
    root: 1.1
    per_dataset:
      digital-music: {latent_dim: 200, root: 1.3}
      video-games: {latent_dim: 200, root: 1.3}
  autorec:
    latent_dim: 200
    l2: 0.0177
    per_dataset:
      digital-music: {l2: 0.59}
      video-games: {latent_dim: 100, l2: 0.868}
  cdae:
    latent_dim: 200
    l2: 0.0177
    keep_probability: 0.5
    per_dataset:
      digital-music: {l2: 0.59, keep_probability: 0.7}
      video-games: {latent_dim: 100, l2: 0.0868, keep_probability: 0.6}
  vaecf:
    l2: 0.000005
    keep_probability: 0.6
    per_dataset:
      digital-music: {keep_probability: 0.8}
      video-games: {keep_probability: 0.8}
  bpr:
    latent_dim: 200
    l2: 0.00001
    per_dataset:
      digital-music: {l2: 0.0001}
      video-games: {l2: 0.0001}
  acf:
    latent_dim: 100
    l2: 0.0001
    per_dataset:
      digital-music: {latent_dim: 200, l2: 0.00001}
      video-games: {latent_dim: 200}
  cml:
    latent_dim: 200
    learning_rate: 0.001
    covariance_weight: 0.1
    per_dataset:
      digital-music: {covariance_weight: 0.001}
      video-games: {covariance_weight: 0.01}
  ama:
    <<: &ama
      model: ama
      latent_dim: 40
      alpha: 1
      l2: 0.00001
      keep_probability: 0.7
      epochs: 300
      learning_rate: 0.00005  # the rate and the batch are those of the authors' code
      batch_size: 32
    facets: 3
    per_dataset:
      digital-music:
        <<: &music {latent_dim: 200, alpha: 10, l2: 0.0001, keep_probability: 0.6}
        facets: 5
      video-games:
        <<: &games {latent_dim: 100, alpha: 10, l2: 0.001, keep_probability: 0.6}
        facets: 1
  ama-1: {<<: *ama, facets: 1, per_dataset: &amazon {digital-music: *music, video-games: *games}}
  ama-3: {<<: *ama, facets: 3, per_dataset: *amazon}
  ama-5: {<<: *ama, facets: 5, per_dataset: *amazon}
  ama-tuned: {model: ama, latent_dim: 40}
  bpr-tuned: {model: bpr, latent_dim: 200}
  ease: {}

tuning: {trials: 15, metric: ndcg_full@50, max_epochs: 300}

metrics:
  - r_precision@50
  - ndcg_full@50
  - mean_precision@5
  - mean_precision@10
  - mean_precision@20
  - precision@5
  - precision@10
  - precision@20
  - recall@5
  - recall@10
  - recall@20

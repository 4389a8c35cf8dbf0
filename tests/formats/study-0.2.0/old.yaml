seeds: [1]
datasets:
  shop: {interactions: ratings.csv, tags: tags.csv, factors: {clusters: 3}}
models:
  toppop: {}
  puresvd: {latent_dim: {low: 2, high: 6}}
  multidae: &small
    hidden_layers: 0
    batch_size: 32
    latent_dim: 4
    l2: 0.001
    learning_rate: {low: 0.005, high: 0.05, log: true}
  multivae: *small
tuning: {trials: 4, max_epochs: 20, metric: ndcg@10}
metrics: [ndcg@10, disentanglement]
measures: {rotations: 1, shuffles: 1}
precision: float32

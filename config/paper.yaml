# The disentanglement study (Dervishaj et al. 2025): 4 datasets × 6 models × 5 seeds.
seeds: [41, 53, 61, 67, 71]

datasets:
  amazon-cd: &ten-core
    source: amazon-cd
    min_rating: 1
    min_user_interactions: 10
    min_item_interactions: 10
    factors: {drop_remainder: false}  # the paper keeps the cluster of left-over tags
  ml-1m: {source: ml-1m, min_rating: 1, genome: true, factors: {drop_remainder: false}}
  yelp: {<<: *ten-core, source: yelp}
  goodreads-children: {<<: *ten-core, source: goodreads-children}

models:
  toppop: {}
  puresvd: {}
  multidae: {}
  multivae: {anneal_steps: 200000}  # training ends long before the KL weight reaches beta
  betavae: {}
  macridvae: {}

tuning: {trials: 50, prune: false}

# LIME draws a tenth of the user count, at most 5,000, as in the paper.
measures:
  leaf_sizes: [1, 5, 20]
  lime_samples: 5000
  per_dataset:
    amazon-cd: {lime_samples: 2302}
    ml-1m: {lime_samples: 604}

# The demo: two small generated datasets, no network, a few minutes on two cores.
name: demo
seeds: [41, 53]

datasets:
  films: {source: demo}
  music: {source: demo-music}

# Narrow ranges let four trials find a decent model. Leave them out for the paper's.
models:
  toppop: {}
  puresvd: {}
  multidae: &autoencoder
    hidden_layers: 0
    batch_size: 128
    learning_rate: {low: 0.005, high: 0.05, log: true}
    l2: {low: 0.0001, high: 0.01, log: true}
    latent_dim: {low: 4, high: 16}
  multivae: *autoencoder
  betavae:
    <<: *autoencoder
    beta: {low: 1.1, high: 2}
  macridvae:
    latent_dim: {low: 3, high: 8}
    concept_dim: 16
    batch_size: 128
    learning_rate: {low: 0.002, high: 0.02, log: true}
    l2: 0.0001
    keep_probability: 0.5
    beta: 0.5
    prior_std: 0.075
  ama: {latent_dim: 8, batch_size: 128, learning_rate: 0.005, l2: 0.00001, keep_probability: 0.5}

tuning: {trials: 4, max_epochs: 40}
measures: {rotations: 3, shuffles: 2}

# The demo: a small generated dataset, no network, a few minutes on two cores.
# Its users have planted tastes for six genres. The models' own axes mix them, and a lens finds them.
name: demo
seeds: [41, 53]

datasets:
  films: {source: demo}

# A setting with a value is fixed, and one with a range is searched. Leave them out for the paper's.
models:
  toppop: {}
  puresvd: {latent_dim: {low: 4, high: 7}}
  multivae: {latent_dim: 6, hidden_layers: 0, batch_size: 128, learning_rate: 0.01, l2: 0.001,
             beta: 0.2, epochs: 30}
  multivae-ica: {of: multivae, lens: ica}
  ama: {latent_dim: 8, batch_size: 128, learning_rate: 0.005, l2: 0.00001, keep_probability: 0.5,
        alpha: 10, epochs: 30}

tuning: {trials: 4}
measures: {rotations: 6, shuffles: 2}
steering: {users: 400}

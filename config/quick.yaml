# A first look at real data: MovieLens 1M, one seed, and models at their defaults with no search.
seeds: [41]

datasets:
  ml-1m: {source: ml-1m}

# A study searches every setting that it does not fix, so the defaults are written out.
# ELSA's code is narrowed from 128 to MultiVAE's size, which makes their scores comparable.
models:
  toppop: {}
  elsa: {latent_dim: 20, batch_size: 512, learning_rate: 0.02, epochs: 20}
  elsa-ica: {of: elsa, lens: ica}
  multivae: {latent_dim: 20, hidden_layers: 1, batch_size: 128, learning_rate: 0.001, l2: 0.0003,
             beta: 0.2, epochs: 100}
  multivae-ica: {of: multivae, lens: ica}

steering: {users: 400}

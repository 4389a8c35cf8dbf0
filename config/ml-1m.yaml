# The disentanglement study on MovieLens 1M alone, with AMA, ELSA and lenses, sized for a laptop.
datasets:
  ml-1m:
    source: ml-1m
    # MovieLens 10M's user tags give finer factors than the genres alone:
    # tags: ml-10M100K/tags.dat

models:
  toppop: {}
  puresvd: {}
  puresvd-ica: {of: puresvd, lens: ica}
  multidae: {}
  multivae: {}
  multivae-ica: {of: multivae, lens: ica}
  multivae-tags: {of: multivae, lens: tags}
  betavae: {}
  # These two are at their defaults. With `{}`, their searches take longer than all the rest.
  macridvae: {latent_dim: 7, batch_size: 128, learning_rate: 0.001, l2: 0.00003, beta: 2,
              keep_probability: 0.5, prior_std: 0.075, epochs: 50}
  ama: {latent_dim: 40, learning_rate: 0.001, alpha: 10, l2: 0.001, keep_probability: 0.6}
  elsa: {latent_dim: 64}  # the measures of a wider code take long
  elsa-ica: {of: elsa, lens: ica}

tuning: {trials: 10}

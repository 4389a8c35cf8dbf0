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
  macridvae: {}
  # These two widths are fixed, since the measures of wider codes would take hours.
  ama: {latent_dim: 40}
  elsa: {latent_dim: 128}
  elsa-ica: {of: elsa, lens: ica}

tuning: {trials: 15}

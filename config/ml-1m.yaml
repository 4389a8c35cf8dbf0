# The disentanglement study on MovieLens 1M alone, with AMA, sized for a laptop.
datasets:
  ml-1m:
    source: ml-1m
    # MovieLens 10M's user tags give finer factors than the genres alone:
    # tags: ml-10M100K/tags.dat

models:
  toppop: {}
  puresvd: {}
  multidae: {}
  multivae: {}
  betavae: {}
  macridvae: {}
  ama: {}

tuning: {trials: 15}

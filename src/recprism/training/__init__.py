"""What the models trained by gradient share: batches, layers, likelihoods and the trainer."""

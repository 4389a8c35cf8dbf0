"""Hyperparameter search on the validation set."""

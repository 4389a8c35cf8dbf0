"""From a model's scores to top-k lists and ranking metrics."""

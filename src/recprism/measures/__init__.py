"""From user codes and factors to disentanglement and interpretability scores."""

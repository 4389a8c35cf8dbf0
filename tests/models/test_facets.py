import numpy as np
import pytest
from scipy.stats import spearmanr

from tests.models.examples import build, clustered

TRAIN, _ = clustered()


@pytest.mark.parametrize("seed", range(3))
def test_amas_facets_rank_items_differently_and_each_scores_some(seed):
    model = build("ama", seed, latent_dim=8, learning_rate=0.003, epochs=40)
    model.fit(TRAIN)
    correlations = spearmanr(model.item_affinities().T).statistic
    assert correlations[np.triu_indices(3, 1)].max() < 0.9
    encoded = model.encode(TRAIN, None)
    best_items = model.decode(encoded).topk(10).indices.numpy()
    winners = model.winning_facets(encoded, best_items)
    assert np.bincount(winners.ravel(), minlength=3).min() > 0.05 * winners.size

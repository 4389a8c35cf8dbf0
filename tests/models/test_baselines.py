"""iALS, ItemKNN, RecVAE and ELSA against independent answers."""

import numpy as np
import pytest
from scipy.sparse import csr_array, csr_matrix
from sklearn.metrics.pairwise import cosine_similarity

from recprism.models.base import as_array
from tests.models.examples import build, clustered

TRAIN, _ = clustered()
DENSE = TRAIN.toarray().astype(float)
USERS = np.arange(len(DENSE))


def normal_equations(rows, others, alpha, l2):
    """Hu et al.'s equation 4."""
    ridge = l2 * np.eye(others.shape[1])
    weighted = [others.T * (1 + alpha * row) for row in rows]
    return np.array(
        [np.linalg.solve(w @ others + ridge, w @ r) for w, r in zip(weighted, rows, strict=True)]
    )


def test_ials_reaches_the_scores_of_exact_alternating_least_squares():
    model = build("ials", latent_dim=3, alpha=4, l2=2, epochs=100)
    model.fit(TRAIN)
    items = np.random.default_rng(0).normal(size=(DENSE.shape[1], 3))
    for _ in range(100):
        users = normal_equations(DENSE, items, 4, 2)
        items = normal_equations(DENSE.T, users, 4, 2)
    for known in (USERS, None):
        scores = model.decode(model.encode(TRAIN, known))
        np.testing.assert_allclose(scores, users @ items.T, atol=2e-3)


@pytest.mark.filterwarnings("ignore::implicit.utils.ParameterWarning")
@pytest.mark.parametrize("neighbours", [7, 1000])
def test_itemknn_has_the_similarities_of_implicit(neighbours):
    from implicit.nearest_neighbours import CosineRecommender

    peer = CosineRecommender(K=neighbours + 1)  # it counts an item among its own neighbours
    with np.errstate(all="ignore"):
        peer.fit(csr_matrix(DENSE), show_progress=False)
    theirs = peer.similarity.toarray()
    np.fill_diagonal(theirs, 0)
    model = build("itemknn", neighbours=neighbours, shrink=0)
    model.fit(TRAIN)
    ours = model.weights["similarity"].toarray()
    # Sorted, because either may keep any of the neighbours that tie for the last place.
    np.testing.assert_allclose(np.sort(ours), np.sort(theirs), atol=1e-6)
    np.testing.assert_allclose(ours[ours > 0], cosine_similarity(DENSE.T)[ours > 0], atol=1e-6)
    np.testing.assert_allclose(model.decode(model.encode(TRAIN, None)), DENSE @ ours, atol=1e-5)


def test_itemknn_shrinks_the_cosine():
    model = build("itemknn", shrink=4)
    model.fit(csr_array(np.array([[1, 1], [1, 0], [1, 0], [1, 0]], np.float32)))
    np.testing.assert_allclose(model.weights["similarity"].toarray(), [[0, 1 / 6], [1 / 6, 0]])


def test_elsa_has_unit_codes_and_the_papers_scores_up_to_a_users_scale():
    model = build("elsa")
    model.fit(TRAIN)
    items, codes = model.item_vectors(), model.encode(TRAIN, None)
    lengths = np.linalg.norm(DENSE @ items, axis=1, keepdims=True)
    np.testing.assert_allclose(np.linalg.norm(items, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(codes, axis=1), DENSE.any(axis=1), atol=1e-5)
    ours, papers = as_array(model.decode(codes)) * lengths, DENSE @ items @ items.T - DENSE
    np.testing.assert_allclose(ours[DENSE == 0], papers[DENSE == 0], atol=1e-4)


def test_recvae_trains_its_encoder_for_three_passes_and_then_its_decoder_for_one():
    model = build("recvae", batch_size=len(USERS))
    model.start(TRAIN)
    watched = {name: as_array(model.weights[name]).copy() for name in ("input", "output")}
    moved = []

    def note_what_moved():
        now = {name: as_array(model.weights[name]).copy() for name in watched}
        moved.append([name for name in now if (now[name] != watched[name]).any()])
        watched.update(now)

    model.after_step = note_what_moved
    model.run_epoch()
    assert moved == [["input"], ["input"], ["input"], ["output"]]

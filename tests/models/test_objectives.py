"""Each model's loss and gradients against its plain dense formula."""

import numpy as np
import pytest
import torch

from benchmarks import plain
from recprism.training import likelihoods
from recprism.training.optimiser import Adam
from tests.models.examples import build, clustered

TRAIN, _ = clustered(n_users=300)
DENSE = torch.tensor(TRAIN.toarray())
CASES = [(name, {}) for name in plain.OBJECTIVES] + [
    ("multidae", {"hidden_layers": 0}),
    ("multivae", {"hidden_layers": 2, "anneal_steps": 100}),
    ("ama", {"facets": 1, "l2": 0.5}),
    ("ama", {"keep_probability": 0.1}),
    ("cml", {"negatives": 70}),
]


class Replay:
    """Records a model's random draws, then gives them to the dense formula."""

    def __init__(self, model):
        self.draws = []
        for name in ("uniform", "normal", "random_items"):
            setattr(model, name, self.recording(getattr(model, name)))

    def recording(self, draw):
        def record(*shape):
            self.draws.append(draw(*shape))
            return self.draws[-1].clone()

        return record

    def uniform_on(self, batch, heads=()):
        dense = batch.new_ones(*heads, *batch.shape)
        dense[..., batch > 0] = self.draws.pop(0)
        return dense

    def normal(self, *_):
        return self.draws.pop(0)

    uniform = random_items = normal


def both_objectives(name, precision, device, changes):
    model = build(name, precision=precision, device=device, **changes)
    model.start(TRAIN)
    model.run_epoch()
    noise = Replay(model)
    trained = {key: weight for key, weight in model.weights.items() if weight.requires_grad}
    batch, dense = torch.arange(290, device=device).flip(0), DENSE.to(device)
    ours = model.loss(batch) + sum(model.penalty(key) * (w**2).sum() for key, w in trained.items())
    data = (dense, dense.nonzero()[:290].T) if name == "cml" else (dense[batch], batch)
    theirs = plain.OBJECTIVES[name](model.weights, model.settings, *data, 1, model.steps, noise)
    return [
        (loss.item(), torch.autograd.grad(loss, list(trained.values()))) for loss in (ours, theirs)
    ]


@pytest.mark.parametrize(("name", "changes"), CASES)
def test_loss_and_gradients_equal_the_dense_formula(name, changes, device, monkeypatch):
    monkeypatch.setattr(likelihoods, "_BLOCK_LOGITS", 1)  # several blocks, the last one short
    (loss, gradients), (expected, expected_gradients) = both_objectives(
        name, "float32", device, changes
    )
    assert loss == pytest.approx(expected, rel=1e-5)
    for found, wanted in zip(gradients, expected_gradients, strict=True):
        assert (found - wanted).norm() <= 2e-4 * wanted.norm() + 1e-7


@pytest.mark.parametrize("name", plain.OBJECTIVES)
def test_bfloat16_gives_nearly_the_same_gradient(name, device):
    (loss, gradients), (expected, expected_gradients) = both_objectives(
        name, "bfloat16", device, {}
    )
    assert loss == pytest.approx(expected, rel=0.02)
    found, wanted = (
        torch.cat([g.flatten() for g in side]) for side in (gradients, expected_gradients)
    )
    assert torch.cosine_similarity(found, wanted, dim=0) > 0.99


def test_the_optimiser_is_adam_on_the_penalised_loss():
    ours, theirs = (torch.linspace(-1, 2, 7).requires_grad_() for _ in range(2))
    adam, reference = Adam([(ours, 0.3)], 0.05), torch.optim.Adam([theirs], lr=0.05)
    for _ in range(20):
        ours.sin().sum().backward()
        adam.step()
        reference.zero_grad()
        (theirs.sin().sum() + 0.3 * (theirs**2).sum()).backward()
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_sparse_attention_is_equation_8():
    model = build("ama")
    model.fit(TRAIN)
    dense = plain.ama_attention(model.weights, model.settings, DENSE).detach()
    expected = dense.transpose(0, 1)[:, DENSE > 0]
    assert expected.std() > 0.01
    np.testing.assert_allclose(model.attention(TRAIN), expected, rtol=1e-4, atol=1e-8)

import json

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.decomposition import FastICA

import recprism
from recprism.cli import main
from recprism.dimensions.coded_model import CodedModel
from recprism.lenses.fitting import fit_lens
from recprism.lenses.lens import keep_largest
from recprism.lenses.regression import is_taught
from recprism.lenses.settings import LensSettings
from recprism.lenses.sparse_autoencoder import gradients
from recprism.messages import shortened
from recprism.models.base import Model, model_class
from recprism.models.table import MODELS
from tests.api.conftest import GENRES

NO_NULLS = {"rotations": 0, "shuffles": 0}
WITH_CODES = [name for name, path in MODELS.items() if model_class(path).has_codes]
TASTES = ["noir", "jazz", "folk", "opera"]


class Mixed(Model):
    """The code is a user's shares of four groups of items, mixed by a random matrix."""

    noise = 0

    def fit(self, interactions):
        groups = np.arange(interactions.shape[1])[:, None] % 4 == np.arange(4)
        mixing = np.random.default_rng(0).normal(size=(4, 4))
        popularity = np.log1p(interactions.sum(axis=0)) / 4
        self.weights = {
            "in": groups @ mixing,
            "out": np.linalg.inv(mixing) @ groups.T,
            "bias": popularity,
        }

    def encode(self, histories, users):
        sums = histories @ self.weights["in"] / 10
        noise = np.sin(np.outer(sums.sum(axis=1), 1e3 * np.arange(1, self.noise + 1)))
        return np.hstack([sums, noise])

    def decode(self, encoded):
        return encoded[:, :4] @ self.weights["out"] + self.weights["bias"]


class Padded(Mixed):
    noise = 30


def planted_pairs():
    """Each user has four independent, skewed tastes, and items differ in popularity."""
    rng = np.random.default_rng(0)
    chances = rng.beta(0.7, 3, (1200, 4))[:, np.arange(200) % 4] * rng.uniform(0.2, 1.4, 200)
    pairs = pd.DataFrame(np.argwhere(rng.random(chances.shape) < chances), columns=["user", "item"])
    return pairs.assign(split=rng.choice(["train"] * 3 + ["validation", "test"], len(pairs)))


def planted_split(pairs):
    tags = pd.DataFrame({"item": range(200), "tag": TASTES * 50})
    return recprism.Dataset(pairs, tags, split="given").split()


@pytest.fixture(scope="module")
def planted():
    return planted_split(planted_pairs())


@pytest.fixture(scope="module")
def mixed(planted):
    return recprism.fit(Mixed, planted)


@pytest.mark.parametrize("name", WITH_CODES)
def test_a_lens_changes_no_score_and_a_control_moves_its_dimension(name, split, tmp_path):
    fields = model_class(MODELS[name]).Settings.model_fields
    quick = {key: 3 for key in ("latent_dim", "epochs") if key in fields}
    model = recprism.fit(name, split, **quick)
    for kind in ("ica", "tags"):
        model.with_lens(kind).save(tmp_path / "model.npz")
        clear = recprism.load_model(tmp_path / "model.npz")
        assert clear.recommend().equals(model.recommend())
        assert clear.user_codes().equals(model.with_lens(kind).user_codes())
        coded = CodedModel(clear.trained, clear.lens)
        encoded = clear.trained.model.encode(clear.trained.history[:9], np.arange(9))
        change = coded.codes_of(coded.moved(encoded, coded.controls[1])) - coded.codes_of(encoded)
        assert change[:, 1] == pytest.approx(coded.deviations[1], rel=0.01)
    # All dimensions at once, since a facet of AMA that scores no item best moves nothing.
    push = dict.fromkeys(model.user_codes().columns, 3)
    assert not model.recommend(steer=push).equals(model.recommend())
    assert len(model.explain("7", k=2).because[0]) == 3


@pytest.mark.parametrize("unit_length", [False, True])
def test_the_code_of_ica_holds_the_whole_state(model, unit_length):
    clear = model.with_lens("ica", unit_length=unit_length)
    states = model.user_codes().to_numpy()
    states = states / np.linalg.norm(states, axis=1, keepdims=True) if unit_length else states
    back = clear.user_codes().to_numpy() @ clear.lens.decoder + clear.lens.mean
    np.testing.assert_allclose(back, states, atol=1e-5)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.exponential(size=shape),
        lambda rng, shape: rng.uniform(0, 2, shape),
        lambda rng, shape: (
            2 * (rng.random(shape) < 0.21) + rng.normal(0, 0.3, shape)
        ),  # no kurtosis
    ],
)
def test_ica_recovers_mixed_axes_in_an_audit(draw):
    rng = np.random.default_rng(0)
    causes = draw(rng, (1000, 4))
    codes, factors = causes @ rng.normal(size=(4, 4)), causes > 1
    assert recprism.audit(codes, factors, **NO_NULLS).mig < 0.45
    assert recprism.audit(codes, factors, lens="ica", **NO_NULLS).mig > 0.75


def test_ica_finds_scikit_learns_components():
    rng = np.random.default_rng(0)
    states = rng.laplace(size=(3000, 5)) @ rng.normal(size=(5, 5))
    ours = fit_lens(states, LensSettings(kind="ica"), 0).codes(states)
    theirs = FastICA(random_state=0).fit_transform(states)
    assert np.abs(np.corrcoef(ours.T, theirs.T)[:5, 5:]).max(axis=1).min() > 0.99


def test_the_descriptions_name_the_planted_tastes(mixed):
    described = mixed.with_lens("ica").describe()
    assert sorted(tags[0] for tags in described.high_tags) == sorted(TASTES)
    for row in described.itertuples():
        assert row.name.startswith(row.high_tags[0])
        assert {TASTES[int(item) % 4] for item in row.high_items} == {row.high_tags[0]}
    assert described.variance_share.sum() == pytest.approx(1, abs=1e-3)
    assert described.stability.min() > 0.95
    assert mixed.describe([mixed]).stability.tolist() == pytest.approx([1] * 4, abs=1e-4)


def test_a_dimension_that_follows_the_length_of_a_history_is_named_so(planted):
    assert recprism.fit("puresvd", planted, latent_dim=2).describe().name["z1"] == "history length"


def test_without_tags_items_alone_describe_a_dimension(ratings):
    model = recprism.fit("puresvd", recprism.Dataset(ratings).split(), latent_dim=3)
    row = model.describe().loc["z2"]
    assert (row["name"], row.high_tags) == (f"like {'; '.join(row.high_items[:2])}", [])
    with pytest.raises(recprism.InputError, match="needs tags"):
        model.with_lens("tags")


def test_a_name_takes_its_example_from_the_items_that_have_its_tag():
    ratings = planted_pairs().drop(columns="split")
    tags = pd.DataFrame({"item": range(200), "tag": TASTES * 50})
    is_rare = tags.item.map(ratings.item.value_counts()).rank(pct=True) < 0.7
    data = recprism.Dataset(ratings, tags=tags[is_rare], factors={"clusters": 4})
    names = recprism.fit("puresvd", data.split(), latent_dim=4).with_lens("ica").describe().name
    examples = names.str.extract(r"^(\w+).*\(like (\d+)\)").dropna()
    assert len(examples) >= 2
    for tag, item in examples.to_numpy():
        assert (is_rare[int(item)], tags.tag[int(item)]) == (True, tag)


def test_a_title_is_not_cut_within_its_year():
    assert shortened("Nightmare on Elm Street, A (1984)", 30) == "Nightmare on Elm Street, A…"


def test_a_tags_lens_gives_named_controls_and_is_measured_on_other_users(model, split):
    clear = model.with_lens("tags")
    described = clear.describe()
    assert set(described.name[described.supervised]) == set(GENRES)
    name = described.name["z1"]
    steered = clear.recommend(k=3, steer={name.upper(): 6})
    assert steered.equals(clear.recommend(k=3, steer={"z1": 6}))
    assert ((steered.item.astype(int) - 1) % 3 == GENRES.index(name)).mean() > 0.9
    result = recprism.audit(clear.user_codes(), split.factors(), **NO_NULLS)
    assert len(result.users) > 50
    assert not is_taught(result.users).any()
    assert "Supervised" in str(result)


def test_a_tag_that_the_others_determine_gets_an_axis_unless_the_size_is_fixed():
    shares = np.random.default_rng(0).dirichlet(np.ones(4), 400)
    targets = pd.DataFrame(shares, map(str, range(400)), TASTES).assign(unheard=0)
    states = shares @ np.random.default_rng(1).normal(size=(4, 3))
    lens = fit_lens(states, LensSettings(kind="tags"), 0, targets)
    assert lens.names == TASTES
    assert np.corrcoef(lens.codes(states).T, shares.T)[:4, 4:].diagonal().min() > 0.999
    fixed = fit_lens(states, LensSettings(kind="tags", dimensions=3), 0, targets)
    assert fixed.codes(states).shape == (400, 3)


def test_the_contributions_of_a_linear_model_add_up(mixed):
    at_mean = mixed.trained.model.decode(mixed.user_codes().mean().to_numpy()[None])[0]
    for row in mixed.explain("7", k=3, reasons=4).itertuples():
        total = sum(reason["contribution"] for reason in row.because)
        assert total == pytest.approx(row.score - at_mean[mixed.items.index(row.item)], abs=1e-3)


def test_steering_costs_at_most_a_tenth_of_the_ndcg_and_gains_from_a_lens(mixed, planted):
    own, clear = mixed.steering(planted), mixed.with_lens("ica").steering(planted)
    assert clear.steering > 1.1 * max(own.steering, clear.steering_rotated)
    assert clear.steering == pytest.approx(clear.steering_ceiling, rel=0.15)
    ndcg = clear.curve["ndcg@10"]
    assert ndcg[2] < ndcg[1] < ndcg[0] < ndcg[1] / 0.87
    control = clear.controls.loc["jazz"]
    steered = mixed.with_lens("ica").recommend(steer={control.dimension: control.strength})
    assert (steered.item.astype(int) % 4 == 1).mean() == pytest.approx(
        control.steered_share, abs=0.03
    )


def test_noise_dimensions_do_not_move_steering(mixed, planted):
    padded = recprism.fit(Padded, planted)
    first, second = (each.steering(planted, rotations=0).steering for each in (mixed, padded))
    assert second == pytest.approx(first, abs=0.01)


def test_test_interactions_affect_no_lens_name_dimension_or_strength(mixed, planted):
    pairs = planted_pairs()
    is_test = pairs.split == "test"
    pairs.loc[is_test, "item"] = np.random.default_rng(1).permutation(pairs.item[is_test])
    altered = planted_split(pairs)
    other = recprism.fit(Mixed, altered)
    assert mixed.evaluate(planted) != other.evaluate(altered)
    for kind in ("ica", "tags", "sae"):
        ours, theirs = (each.with_lens(kind) for each in (mixed, other))
        assert ours.user_codes().equals(theirs.user_codes())
        assert ours.describe([ours]).equals(theirs.describe([theirs]))
    assert ours.steering(planted, rotations=0).controls.equals(
        theirs.steering(altered, rotations=0).controls
    )


def test_a_sparse_autoencoder_has_the_gradients_of_its_formula():
    rng = np.random.default_rng(0)
    batch, *weights = (rng.normal(size=shape) for shape in [(9, 4), (4, 12), (12,), (12, 4)])
    encoder, bias, decoder = tensors = [torch.tensor(each, requires_grad=True) for each in weights]
    inputs = torch.tensor(batch)
    values, places = (inputs @ encoder + bias).relu().topk(3)
    loss = ((values[..., None] * decoder[places]).sum(1) - inputs).square().sum(1).mean()
    expected = torch.autograd.grad(loss, tensors)
    for found, wanted in zip(gradients(weights, batch, 3), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-9)
    assert keep_largest(np.array([[3.0, -1, 2, -2, -4, -5]]), 3).tolist() == [[3, 0, 2, 0, 0, 0]]


def test_an_untrained_sparse_autoencoder_is_not_above(model, split):
    codes = model.with_lens("sae", dimensions=12, active=2, steps=0).user_codes()
    result = recprism.audit(codes[::-1], split.factors(), rotations=3, shuffles=3)
    assert len(result.draws["mig"]["untrained"]) == 3
    assert [name for name, word in result.verdicts.items() if word == "above"] == [
        "informativeness"
    ]


def test_the_commands_describe_and_steer(model, tmp_path, capsys):
    clear = model.with_lens("ica")
    clear.save(path := tmp_path / "model.npz")
    main(["describe", str(path)])
    assert f"z2  {clear.describe().name['z2']}  [" in capsys.readouterr().out
    main(["recommend", str(path), "--user", "7", "--steer", "z1=2", "z2=-1", "--json"])
    printed = [row["item"] for row in json.loads(capsys.readouterr().out)]
    assert printed == clear.recommend("7", steer={"z1": 2, "z2": -1}).item.tolist()
    main(["recommend", str(path), "--user", "7", "--explain", "--lens", "tags"])
    assert " at +" in capsys.readouterr().out

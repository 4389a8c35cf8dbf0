from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score

import recprism
from recprism.errors import InputError
from recprism.factors.clusters import cluster_tags
from recprism.factors.kinds import kind_of
from recprism.factors.prediction import length_baseline
from recprism.factors.settings import FactorSettings
from recprism.factors.users import factors_from_table, factors_from_tags
from recprism.interactions.matrices import SplitMatrices
from tests.data.stages import prepare

ITEMS = [str(item) for item in range(12)]


def tagged(**items_of):
    rows = [{"item": str(item), "tag": tag} for tag, items in items_of.items() for item in items]
    return pa.Table.from_pylist(rows)


def clusters(tags, **settings):
    found = cluster_tags(tags, pa.array(ITEMS), FactorSettings(**settings), 0)
    return {tuple(cluster.tags): np.flatnonzero(cluster.members).tolist() for cluster in found}


def test_tags_on_the_same_items_form_a_cluster_of_their_union():
    tags = tagged(Bars=range(1, 5), Nightlife=range(5), Pizza=range(6, 9), Rare=[11])
    assert clusters(tags, clusters=2, top_tags=3) == {
        ("Nightlife", "Bars"): [0, 1, 2, 3, 4],
        ("Pizza",): [6, 7, 8],
    }


def test_tags_are_taken_until_the_items_are_covered():
    tags = tagged(a=range(6), b=range(5), c=range(6, 9), d=[9])
    assert list(clusters(tags, tag_coverage=0.9)) == [("a",), ("b",), ("c",)]


def test_the_genome_needs_a_mean_relevance_above_the_threshold():
    relevance = pa.array([0.9, 0.4, 0.7, 0.1, 0.4, 0.05], pa.float32())
    tags = tagged(a=range(3), b=range(3)).append_column("relevance", relevance)
    assert clusters(tags, clusters=1) == {("a", "b"): [0]}


def random_split(seed):
    parts = np.random.default_rng(seed).integers(6, size=(60, len(ITEMS)))
    parts[:, 9:] = 5  # in nobody's history
    matrices = (csr_array((parts == part).astype(np.float32)) for part in range(3))
    return SplitMatrices([str(user) for user in range(60)], ITEMS, *matrices)


def factors(split, tags, **settings):
    return factors_from_tags(
        split.history, split.users, split.items, tags, FactorSettings(**settings), 0
    )


def test_a_user_has_a_factor_from_half_of_their_history():
    split = random_split(0)
    found = factors(split, tagged(a=range(4), b=range(1, 4)), clusters=1)
    history = split.train.toarray() + split.validation.toarray()
    expected = {
        str(u): 2 * row[:4].sum() >= row.sum() for u, row in enumerate(history) if row.any()
    }
    assert found.to_frame().to_dict() == {"a, b": expected}
    assert found.report["factors"][0]["prevalence"] == np.mean([*expected.values()])


def test_test_interactions_change_no_factor():
    split, tags = random_split(1), tagged(a=range(3), b=[3, 4], c=[5, 9, 10, 11])
    other = replace(split, test=csr_array((split.history.toarray() == 0).astype(np.float32)))
    first, second = (factors(each, tags, top_tags=2) for each in (split, other))
    assert first == second
    assert sorted(first.table.column_names) == ["a", "b", "user"]


def test_rare_and_universal_factors_are_dropped_with_a_reason():
    found = factors(
        random_split(0), tagged(all=range(9), few=[0]), min_prevalence=0.4, max_prevalence=0.8
    )
    assert found.table.column_names == ["user"]
    assert [factor["reason"] for factor in found.report["factors"]] == [
        "held by at least 80% of users",
        "held by under 40% of users",
    ]
    assert found.report["reason"] == "every factor is too rare or too common"


def test_a_share_is_the_part_of_a_history_in_the_cluster():
    split = random_split(0)
    found = factors(split, tagged(a=range(4)), kind="share").to_frame()
    history = split.history.toarray()
    history = history[history.any(axis=1)]
    assert found["a"].tolist() == pytest.approx(history[:, :4].sum(axis=1) / history.sum(axis=1))


@pytest.mark.parametrize("drop", [True, False])
def test_the_cluster_of_unrelated_rare_tags_is_dropped(drop):
    tags = tagged(a=range(5), b=range(5), c=[5], d=[6], e=[7], f=[8])
    found = factors(random_split(0), tags, clusters=2, drop_remainder=drop)
    assert set(found.to_frame()) == ({"a, b"} if drop else {"a, b", "c, d, e +1"})


def test_the_baseline_is_what_the_length_of_a_history_predicts():
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 200, 4000)
    noisy = lengths + rng.normal(0, 60, 4000) > 100
    assert length_baseline(pd.Series(noisy), lengths) == pytest.approx(
        roc_auc_score(noisy, lengths), abs=0.01
    )
    assert length_baseline(pd.Series(abs(lengths - 100) < 30), lengths) > 0.98
    assert length_baseline(pd.Series(rng.permutation(noisy)), lengths) == pytest.approx(
        0.5, abs=0.03
    )


def test_own_classes_and_quantities_keep_their_kind():
    split = random_split(0)
    table = pd.DataFrame({"job": np.arange(60) % 4, "age": np.arange(60), "fan": np.arange(60) % 2})
    settings = FactorSettings(categorical=["job"])
    found = factors_from_table(table.set_axis(split.users), split.history, settings)
    kinds = {name: kind_of(column) for name, column in found.to_frame().items()}
    assert kinds == {"job": "categorical", "age": "continuous", "fan": "binary"}


def test_make_factors_takes_frames_and_paths(tmp_path):
    ratings = pd.DataFrame(
        {"userId": [1, 1, 2, 2], "movieId": [5, 6, 6, 5], "rating": [5, 1, 5, 1]}
    )
    tags = pd.DataFrame({"genres": [["War"], ["Noir"]]}, index=pd.Index([5, 6], name="movieId"))
    ratings.to_csv(tmp_path / "ratings.csv")
    for interactions in (ratings, tmp_path / "ratings.csv"):
        frame = recprism.make_factors(interactions, tags, min_rating=4, min_share=0.9)
        assert frame.to_dict() == {"War": {"1": True, "2": False}, "Noir": {"1": False, "2": True}}
    with pytest.raises(InputError, match=r"^the frame of interactions has no user column"):
        recprism.make_factors(ratings.drop(columns="userId"), tags)


def test_real_yelp_factors_have_readable_names(reference_folder):
    folder = reference_folder / "data/yelp-2019"
    data = prepare(interactions=folder / "interactions.csv.gz", tags=folder / "tags.csv.gz")
    names = data.factors().table.column_names
    assert "Nightlife, Bars" in names
    assert not [name for name in names if name.startswith("Sandwiches")]


def test_as_shares_all_genres_of_ml_1m_are_factors(reference_folder):
    path = reference_folder / "data/ml-1m.zip"
    assert prepare(
        source="ml-1m", path=path, factors={"kind": "share"}
    ).factors().to_frame().shape == (6040, 18)

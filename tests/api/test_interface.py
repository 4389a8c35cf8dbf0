import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import recprism
from recprism.models.base import Model


def test_the_import_is_light_and_every_export_is_there():
    program = "import sys, recprism; print({'torch', 'snakemake', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
    assert all(getattr(recprism, name).__doc__ for name in recprism.__all__)
    assert set(dir(recprism)) >= {"fit", "__version__"}
    assert recprism.__version__[0].isdigit()


def test_a_frame_a_file_and_a_matrix_give_one_dataset(data, ratings, tmp_path):
    ratings.to_csv(tmp_path / "ratings.csv")
    matrix = csr_array((ratings.rating, (ratings.userId, ratings.movieId)))
    expected = {(str(u), str(i)) for u, i, stars, _ in ratings.to_numpy() if stars >= 4}
    for source in (ratings, tmp_path / "ratings.csv", matrix):
        pairs = recprism.Dataset(source, min_rating=4).interactions
        assert set(zip(pairs.user, pairs.item, strict=True)) == expected
    assert f"{len(expected):,} interactions of 150 users" in repr(data)
    assert "60 of 60 items have tags" in repr(data)


def test_a_later_edit_of_the_frame_changes_no_split(data, ratings):
    edited = ratings.copy()
    dataset = recprism.Dataset(edited, min_rating=4)
    edited["rating"] = 5
    assert dataset.split("temporal").to_frame().equals(data.split("temporal").to_frame())


def test_a_split_by_time_reads_the_times(data, ratings):
    last = ratings.query("rating >= 4").sort_values("date").groupby("userId").tail(1)
    test = data.split("leave_one_out").to_frame().query("split == 'test'")
    assert sorted(test[["user", "item"]].astype(int).to_numpy().tolist()) == sorted(
        last.iloc[:, :2].to_numpy().tolist()
    )


def test_codes_and_factors_meet_by_id(model, split):
    codes, factors = model.user_codes(), split.factors()
    assert list(codes) == ["z1", "z2", "z3"]
    assert factors.loc["2"].to_dict() == {"noir": False, "jazz": True, "folk": False}
    result = recprism.audit(codes[::-1], factors, rotations=0, shuffles=0)
    assert result.informativeness > 0.95 > 0.7 > result.informativeness_baseline
    assert split.factors(kind="share").sum(axis=1).tolist() == pytest.approx([1] * 150)


def test_item_vectors_are_audited_against_their_tags(model, tags):
    result = recprism.audit_items(model.item_vectors()[::-1], tags, rotations=0, shuffles=0)
    assert str(result).startswith("items: 60, dimensions: 3, factors: 3")
    assert result.informativeness > 0.95


def test_a_batch_holds_each_users_own_list(model, split):
    batch = model.recommend(users=[8, "7"], k=4)
    assert list(batch) == ["user", "rank", "item", "title", "score"]
    for user in ("7", "8"):
        own = batch[batch.user == user].drop(columns="user").reset_index(drop=True)
        pd.testing.assert_frame_equal(own, model.recommend(user, k=4), atol=1e-5)
    assert (batch.title == "Film " + batch.item).all()
    everybody = model.recommend(k=5).merge(split.to_frame(), how="left")
    assert set(everybody.split.dropna()) == {"test"}
    precision = model.evaluate(split, "precision@5")["precision@5"]
    assert everybody.split.notna().mean() == pytest.approx(precision)


def test_a_saved_model_keeps_its_ids_titles_and_scores(model, split, tmp_path):
    model.save(tmp_path / "model.npz")
    loaded = recprism.load_model(tmp_path / "model.npz")
    assert type(loaded) is type(model)
    assert loaded.recommend().equals(model.recommend())
    assert loaded.evaluate(split) == model.evaluate(split)
    assert repr(loaded) == "PureSVD(latent_dim=3), fitted on 150 users and 60 items with seed 41"


def test_a_search_gives_its_trials_and_the_model_of_its_best(split):
    search = recprism.tune(
        "multivae", split, trials=3, max_epochs=10, hidden_layers=0, beta=[0.1, 0.5]
    )
    assert search.trials.score.max() == search.score
    assert set(search.trials.beta) <= {0.1, 0.5}
    again = recprism.fit("multivae", split, **search.settings)
    assert again.user_codes().equals(search.model.user_codes())


@pytest.mark.parametrize("name", ["puresvd", "ials"])
def test_held_out_users_are_folded_in(data, name):
    split = data.split("held_out_users", ratios=(3, 1, 1))
    tuned = recprism.tune(name, split, trials=1, latent_dim=3, max_epochs=10).model
    popular = recprism.fit("toppop", split)
    assert tuned.evaluate(split)["ndcg@10"] > 1.5 * popular.evaluate(split)["ndcg@10"]
    assert len(tuned.user_codes()) == 150


def test_a_class_of_ones_own_is_fitted(split):
    class Mirror(Model):
        def fit(self, interactions):
            self.weights = {"together": (interactions.T @ interactions).toarray()}

        def encode(self, histories, users):
            return histories.toarray()

        def decode(self, encoded):
            return encoded @ self.weights["together"]

    assert recprism.fit(Mirror, split).evaluate(split)["ndcg@10"] > 0.3


def test_a_rank_beyond_the_data_is_reported_as_used(split):
    model = recprism.fit("puresvd", split, latent_dim=500)
    rank = np.linalg.matrix_rank(split.matrices.history.toarray())
    assert model.settings["latent_dim"] == model.user_codes().shape[1] == rank


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data, split, model: data.split("leave-one-out"), "leave_one_out"),
        (
            lambda data, split, model: data.split("leave_one_out", ratios=(1, 1, 1)),
            "takes no `ratios",
        ),
        (lambda data, split, model: data.split(seed=-1), "seed must be"),
        (lambda data, split, model: split.factors(kinds="share"), "Did you mean 'kind'"),
        (lambda data, split, model: recprism.Dataset(source="demo", min_ratng=1), "'min_rating'"),
        (lambda data, split, model: recprism.fit("multvae", split), "Did you mean 'multivae'"),
        (lambda data, split, model: recprism.fit("puresvd", data), r"data\.split\(\)"),
        (
            lambda data, split, model: recprism.fit("puresvd", split, rank=3),
            "puresvd.rank: unknown",
        ),
        (lambda data, split, model: recprism.fit("ease", split, l2=[1, 2]), "use `recprism.tune`"),
        (lambda data, split, model: model.evaluate(data.split(seed=1)), "another split"),
        (lambda data, split, model: model.evaluate(split, ["ndgc@10"]), "Did you mean 'ndcg'"),
        (lambda data, split, model: model.recommend(["7", "8"]), "as `users=`"),
        (lambda data, split, model: model.recommend(users=["7", "x"]), "Unknown user id: 'x'"),
        (lambda data, split, model: recprism.fit("ease", split).user_codes(), "no user codes"),
        (lambda data, split, model: recprism.open_study("nowhere"), "has no metrics.csv"),
    ],
)
def test_a_mistake_is_named(call, message, data, split, model):
    with pytest.raises(recprism.InputError, match=message):
        call(data, split, model)

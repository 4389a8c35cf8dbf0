import json

import numpy as np
import pyarrow as pa
import pytest

import recprism
from recprism.cli import main
from recprism.effectiveness.ranking import top_items
from recprism.explanations.dataset import analyse_facets, characteristic_tags
from recprism.files import write_parquet
from recprism.models.base import as_array
from recprism.models.storage import TrainedModel
from tests.models.examples import build, clustered

TRAIN, TEST = clustered()
USERS = [f"{user:03}" for user in range(TRAIN.shape[0])]
ITEMS = [f"i{item}" for item in range(TRAIN.shape[1])]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    study = tmp_path_factory.mktemp("study")
    titles = pa.table({"item": ITEMS, "title": [f"Title of {item}" for item in ITEMS]})
    write_parquet(study / "data/shop/titles.parquet", titles)
    folders = {name: study / f"runs/shop/{name}/1" for name in ("ama", "puresvd")}
    for name, folder in folders.items():
        model = build(name)
        model.fit(TRAIN)
        TrainedModel(model, USERS, ITEMS, TRAIN).write(folder / "model.npz")
    return folders


@pytest.mark.parametrize("name", ["ama", "puresvd"])
def test_a_known_user_and_their_items_get_the_evaluated_list(name, runs):
    model = build(name)
    model.fit(TRAIN)
    expected = [ITEMS[item] for item in top_items(model, TRAIN, 5)[7]]
    recommender = recprism.load_model(runs[name])
    found = recommender.recommend("007", k=5)
    assert found["item"].tolist() == expected
    assert found["title"][0] == f"Title of {expected[0]}"
    own = [ITEMS[item] for item in TRAIN[[7]].indices]
    assert recommender.recommend(items=own[::-1] * 2, k=5)["item"].tolist() == expected


def test_a_long_list_ends_with_the_catalogue(runs):
    assert len(recprism.load_model(runs["ama"]).recommend(items=["i1", "i2"], k=10**9)) == 58


def test_an_explanation_adds_up_to_the_score(runs):
    recommender = recprism.load_model(runs["ama"])
    weights = {name: as_array(w) for name, w in recommender.trained.model.weights.items()}
    for row in recommender.explain("007", reasons=100).itertuples():
        attended = sum(
            reason["attention"] * weights["embeddings"][ITEMS.index(reason["item"])]
            for reason in row.because
        )
        facet = weights["value_map"] @ attended + weights["facet_bias"][row.facet - 1, 0]
        assert facet @ weights["output"][ITEMS.index(row.item)] == pytest.approx(
            row.score, abs=1e-5
        )


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("ama", ["--user", "7"], "Unknown user id: '7'"),
        ("ama", ["--items", "i1", "x", "y"], "Unknown item id: 'x', 'y'"),
        ("ama", ["--user", "007", "-k", "0"], "at least 1"),
        ("puresvd", ["--user", "007", "--steer", "z9=1"], "(?s)no dimension 'z9'.*\n  z4   like"),
    ],
)
def test_mistakes_get_a_message(name, arguments, message, runs):
    with pytest.raises(SystemExit, match=message):
        main(["recommend", str(runs[name]), *arguments])


def test_a_folder_above_the_runs_is_answered_with_them(runs):
    with pytest.raises(SystemExit, match=r"(?s)Name one run.*shop/ama/1\n.*shop/puresvd/1"):
        main(["describe", str(runs["ama"].parents[3])])


def test_the_command_marks_the_items_that_steering_brought_in(runs, capsys):
    model, command = recprism.load_model(runs["puresvd"]), ["recommend", str(runs["puresvd"])]
    own, steered = (set(model.recommend("007", steer={"z2": n})["item"]) for n in (0, -9))
    main([*command, "--user", "007", "--steer", "z2=-9"])
    heading, *lines = capsys.readouterr().out.splitlines()
    assert heading.split() == ["Rank", "Score", "Item", "Title"]
    assert {line.split()[2] for line in lines if line.endswith("(new)")} == steered - own != set()
    main([*command, "--user", "007", "--steer", "z2=0"])
    assert "no new item" in capsys.readouterr().err


def test_the_command_prints_what_python_returns(runs, capsys):
    expected = recprism.load_model(runs["ama"]).explain("007", k=3)
    arguments = ["recommend", str(runs["ama"]), "--user", "007", "-k", "3", "--explain"]
    main([*arguments, "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert [row["item"] for row in printed] == expected["item"].tolist()
    main(arguments)
    first = expected.iloc[0]
    assert f"facet {first.facet}, from {first.because[0]['title']}" in capsys.readouterr().out


def test_a_damaged_model_is_refused(runs, tmp_path):
    content = bytearray((runs["ama"] / "model.npz").read_bytes())
    content[400] ^= 1
    (tmp_path / "model.npz").write_bytes(content)
    with pytest.raises(recprism.InputError, match="damaged"):
        recprism.load_model(tmp_path)


def test_facet_analyses_agree_with_single_explanations(runs):
    recommender = recprism.load_model(runs["ama"])
    analysis = analyse_facets(recommender.trained, TEST, recommender.titles, [])
    used = [recommender.explain(user)["facet"].nunique() for user in USERS if user != "005"]
    assert analysis["users_by_facets_used"] == {str(n): used.count(n) for n in (1, 2, 3)}
    top = analysis["facets"][0]["items"][0]
    assert top["count"] == TRAIN[:, [ITEMS.index(top["item"])]].sum()
    assert analysis["cases"]
    for case in analysis["cases"]:
        listed = [ITEMS.index(item) for item in recommender.recommend(case["user"])["item"]]
        hits = TEST.toarray()[USERS.index(case["user"]), listed] > 0
        assert [row["hit"] for row in case["recommendations"]] == hits.tolist()


def test_a_tag_on_everything_characterises_nothing():
    item_tags = [["film", "horror"]] * 3 + [["film"]] * 7
    assert characteristic_tags(np.arange(4), item_tags) == ["horror"]

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.errors import InputError
from recprism.items.metadata import read_item_tags
from tests.data.stages import prepare, read, rows_of

FRAME = pd.DataFrame({"user": [1, 1, 2], "item": ["a", "7", "a"]})
PAIRS = [("1", "a"), ("1", "7"), ("2", "a")]
TAGS = {"a": ["Drama", "War"], 7: "Noir"}


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.astype({"user": float}),
        FRAME.astype("category"),
        FRAME.assign(item=pd.Series(["a", 7.0, "a"], dtype=object), unused=[{}, 1, b"\xff"]),
        FRAME.set_index("user"),
        FRAME.set_index(["user", "item"]),
        FRAME.set_index("user", drop=False),
        FRAME.set_axis([0, 1], axis=1),
        FRAME.set_axis([5, 3, 4]),
        FRAME.groupby("user").agg(list),
        FRAME.to_dict("list"),
        {1: ["a", 7], 2: ["a"]},
        pa.Table.from_pandas(FRAME),
        {"path": FRAME.set_axis(["b", "c"], axis=1), "columns": {"user": "b", "item": "c"}},
    ],
)
def test_interactions_in_memory_give_the_same_rows(frame):
    assert rows_of(read(interactions=frame)) == PAIRS


def test_a_series_of_ratings_has_its_ids_in_the_index():
    ratings = FRAME.assign(rating=[3, 4, 5]).set_index(["user", "item"])["rating"]
    assert rows_of(read(interactions=ratings)) == [("1", "a", 3), ("1", "7", 4), ("2", "a", 5)]


def test_ids_too_long_for_their_floats_are_refused():
    with pytest.raises(InputError, match=r"row 1.*rounded"):
        read(interactions=FRAME.assign(user=[2.0**60, 2.0**60 + 1, 1]))


def test_datetimes_are_timestamps():
    times = pd.to_datetime([0, 60, 30], unit="s", utc=True).tz_convert("Asia/Tokyo")
    rows = read(interactions=FRAME.assign(date=times), split="temporal")
    assert rows["timestamp"].to_pylist() == [0, 60, 30]


def test_a_sparse_matrix_holds_ratings_and_its_stored_zeros_are_none():
    matrix = csr_array((np.array([4, 0, 2]), ([0, 0, 2], [1, 2, 0])))
    assert rows_of(read(interactions=matrix)) == [("0", "1", 4), ("2", "0", 2)]
    assert matrix.nnz == 3


def test_frames_in_parts_are_a_given_split():
    rows = read(interactions={"train": FRAME[:2], "test": FRAME[2:]})
    assert rows["split"].to_pylist() == ["train", "train", "test"]


@pytest.mark.parametrize(
    "tags",
    [
        TAGS,
        pd.Series(TAGS),
        pd.Series({"a": {"Drama", "War"}, "7": np.array(["Noir"]), "8": None}),
        pd.Series(TAGS).rename_axis("item").to_frame("genres"),
        pd.Series(TAGS).explode().reset_index().set_axis(["item", "tag"], axis=1),
    ],
)
def test_tags_in_memory_give_the_same_pairs(tags):
    expected = [("7", "Noir"), ("a", "Drama"), ("a", "War")]
    assert sorted(rows_of(prepare(interactions=FRAME, tags=tags).metadata.tags)) == expected
    assert sorted(rows_of(read_item_tags(tags, ["a", "7"]).tags)) == expected


def test_a_message_names_the_frame_and_the_row():
    with pytest.raises(InputError, match="the frame of interactions, row 2: user '1' has no item"):
        read(interactions=FRAME.assign(item=["a", None, "a"]))


def test_a_plan_with_a_frame_cannot_be_handed_to_a_job():
    with pytest.raises(InputError, match="must be a path"):
        DatasetPlan(DatasetSettings(interactions=FRAME)).to_json()

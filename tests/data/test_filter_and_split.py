import csv
import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recprism.errors import InputError
from recprism.interactions.filtering import filter_interactions, k_core
from recprism.interactions.matrices import PARTS, SplitMatrices
from recprism.interactions.splitting import split_interactions
from tests.data.stages import prepare, rows_of

PAIRS = st.sets(st.tuples(st.integers(0, 7), st.integers(0, 9)), min_size=1)
SIZES = st.lists(st.integers(1, 25), max_size=6).map(lambda sizes: [10, *sizes])


def filtered(rows, third="timestamp", **options):
    table = pa.table(list(map(list, zip(*rows, strict=True))), names=["user", "item", third])
    return filter_interactions(table, {"rows": len(rows), "reading": ""}, **options)


def histories(sizes):
    """Times fall as item ids rise, two items to a time."""
    return [(str(u), str(i), -float(i // 2)) for u, size in enumerate(sizes) for i in range(size)]


@given(PAIRS, st.integers(1, 4), st.integers(1, 4))
def test_k_core_equals_removal_until_nothing_changes(pairs, min_user, min_item):
    left, before = pairs, None
    while left != before:
        users, items = Counter(u for u, _ in left), Counter(i for _, i in left)
        before, left = (
            left,
            {(u, i) for u, i in left if users[u] >= min_user and items[i] >= min_item},
        )
    cells = np.array(sorted(pairs))
    assert set(map(tuple, cells[k_core(*cells.T, min_user, min_item)].tolist())) == left


def test_k_core_follows_a_long_cascade():
    chain = [(n, n + step) for n in range(2, 300) for step in (-1, 0)]
    cells = np.array([(0, 0), (0, 1), (1, 0), (1, 1), *chain])
    assert np.flatnonzero(k_core(*cells.T, 2, 2)).tolist() == [0, 1, 2, 3]


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz"), st.floats(0, 9)), min_size=1)
)
def test_a_repeated_pair_keeps_its_earliest_time_and_is_counted(rows):
    earliest = {(user, item): time for user, item, time in sorted(rows, reverse=True)}
    pairs, statistics = filtered(rows)
    assert rows_of(pairs) == sorted((*pair, time) for pair, time in earliest.items())
    assert sum(step["removed"] for step in statistics["steps"]) == len(rows) - len(earliest)


def test_repeats_do_not_count_towards_the_k_core():
    rows = [("a", "x", 1.0), ("a", "x", 2.0), ("b", "x", 1.0), ("b", "y", 1.0)]
    assert filtered(rows, min_user_interactions=2)[0]["user"].to_pylist() == ["b", "b"]


def test_low_and_missing_ratings_are_counted_apart():
    rows = [("a", "x", 4.0), ("a", "y", 3.5), ("a", "z", 1.0), ("b", "x", None)]
    pairs, statistics = filtered(rows, "rating", min_rating=4)
    assert rows_of(pairs) == [("a", "x")]
    assert [step["removed"] for step in statistics["steps"]] == [0, 1, 2, 0, 0]


@given(SIZES, st.integers(0, 99))
def test_a_random_split_is_3_1_1_whatever_the_row_order(sizes, seed):
    rows = histories(sizes)
    split, shuffled = (
        split_interactions(filtered(order)[0], "random", seed)
        for order in (rows, random.Random(seed).sample(rows, len(rows)))
    )
    assert split.equals(shuffled)
    assert sorted(row[:2] for row in rows_of(split)) == sorted(row[:2] for row in rows)
    counts = Counter((int(user), part) for user, _, part in rows_of(split))
    for user, size in enumerate(sizes):
        assert counts[user, "test"] == counts[user, "validation"] == round(size / 5)


def test_each_item_is_as_likely_to_be_held_out():
    pairs = filtered(histories([5] * 2000))[0]
    first, second = (split_interactions(pairs, "random", seed) for seed in (1, 2))
    assert not first.equals(second)
    held_out = Counter(item for _, item, part in rows_of(first) if part == "test")
    assert [held_out[item] for item in "01234"] == pytest.approx([400] * 5, abs=60)


@given(SIZES)
def test_a_temporal_split_holds_out_the_latest(sizes):
    expected = {}
    for user, size in enumerate(sizes):
        for from_end, item in enumerate(sorted(range(size), key=lambda i: (i // 2, -i))):
            part = 2 if from_end < size * 3 // 10 else 1 if from_end < size // 2 else 0
            expected[str(user), str(item)] = PARTS[part]
    split = split_interactions(filtered(histories(sizes))[0], "temporal", 0)
    assert {(user, item): part for user, item, part in rows_of(split)} == expected


def test_row_order_can_stand_for_time():
    pairs = filtered([("a", item, 1.0) for item in "zyxw"], "rating", time_ordered=True)[0]
    parts = split_interactions(pairs, "temporal", 0)["split"].to_pylist()
    assert parts == ["test", "validation", "train", "train"]


def test_a_given_split_keeps_no_pair_in_two_parts():
    rows = [("a", "x", "test"), ("a", "x", "train"), ("a", "y", "validation"), ("a", "z", "test")]
    assert rows_of(split_interactions(filtered(rows, "split")[0], "given", 0)) == rows[1:]


def test_a_given_split_without_validation_draws_it_from_train():
    rows = [("a", str(item), "train" if item < 8 else "test") for item in range(10)]
    parts = split_interactions(filtered(rows, "split")[0], "given", 0)["split"].to_pylist()
    assert Counter(parts[:8]) == {"train": 6, "validation": 2}
    assert parts[8:] == ["test", "test"]


def test_a_split_with_an_empty_part_is_refused():
    with pytest.raises(InputError, match="too few items"):
        split_interactions(filtered(histories([2, 1]))[0], "random", 0)


@settings(max_examples=15)
@given(
    st.sets(st.text("07NAé,;\"'\\# \n", min_size=1).filter(lambda s: s == s.strip()), max_size=8)
)
def test_ids_survive_from_the_file_to_the_matrices(tmp_path_factory, more):
    ids = sorted(more | {"007", "7", "10", "NA"}, key=lambda id_: (len(id_), id_))
    folder = tmp_path_factory.mktemp("ids")
    cells = [(user, item) for user in ids for item in ids if user != item]
    with (folder / "pairs.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("user", "item"), *reversed(cells)])
    table = split_interactions(prepare(interactions=folder / "pairs.csv").pairs, "random", 0)
    SplitMatrices.from_table(table).write(folder / "split.parquet")
    split = SplitMatrices.read(folder / "split.parquet")
    assert split.users == split.items == ids
    stored = {
        (ids[row], ids[column], part)
        for part in PARTS
        for row, column in zip(*getattr(split, part).nonzero(), strict=True)
    }
    assert stored == set(rows_of(table))
    assert {cell[:2] for cell in stored} == set(cells)

import csv
import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recprism.errors import InputError
from recprism.files import write_parquet
from recprism.interactions.filtering import filter_interactions, k_core
from recprism.interactions.matrices import PARTS, SplitMatrices
from recprism.interactions.split_settings import SplitSettings
from recprism.interactions.splitting import split_interactions
from tests.data.stages import prepare, rows_of

PAIRS = st.sets(st.tuples(st.integers(0, 7), st.integers(0, 9)), min_size=1)
SIZES = st.lists(st.integers(1, 25), max_size=6).map(lambda sizes: [10, *sizes])


def filtered(rows, third="timestamp", **options):
    table = pa.table(list(map(list, zip(*rows, strict=True))), names=["user", "item", third])
    return filter_interactions(table, {"rows": len(rows), "reading": ""}, **options)


def divided(pairs, method, seed, ratios=None):
    return split_interactions(pairs, SplitSettings(method=method, ratios=ratios), seed)[0]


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
        divided(filtered(order)[0], "random", seed)
        for order in (rows, random.Random(seed).sample(rows, len(rows)))
    )
    assert split.equals(shuffled)
    assert sorted(row[:2] for row in rows_of(split)) == sorted(row[:2] for row in rows)
    counts = Counter((int(user), part) for user, _, part in rows_of(split))
    for user, size in enumerate(sizes):
        assert counts[user, "test"] == counts[user, "validation"] == round(size / 5)


def test_each_item_is_as_likely_to_be_held_out():
    pairs = filtered(histories([5] * 2000))[0]
    first, second = (divided(pairs, "random", seed) for seed in (1, 2))
    assert not first.equals(second)
    held_out = Counter(item for _, item, part in rows_of(first) if part == "test")
    assert [held_out[item] for item in "01234"] == pytest.approx([400] * 5, abs=60)


@given(SIZES)
def test_a_temporal_split_holds_out_the_latest(sizes):
    rows = [(str(u), str(i), -float(i)) for u, size in enumerate(sizes) for i in range(size)]
    for user, item, part in rows_of(divided(filtered(rows)[0], "temporal", 0)):
        from_end, size = int(item), sizes[int(user)]
        assert part == PARTS[(from_end < size * 3 // 10) + (from_end < size // 2)]


def test_equal_times_favour_no_item_and_are_counted():
    rows = [(str(u), str(i), float(i > 0)) for u in range(3000) for i in range(4)]
    pairs, settings = filtered(rows)[0], SplitSettings(method="temporal")
    split, summary = split_interactions(pairs, settings, 1)
    held_out = Counter(item for _, item, part in rows_of(split) if part == "test")
    assert [held_out[item] for item in "0123"] == pytest.approx([0, 1000, 1000, 1000], abs=80)
    assert summary["tied_cuts"] == 1
    assert split.equals(divided(pairs, "temporal", 1))
    # Of ten items in five pairs of equal times, the cuts come after the fifth and the seventh.
    for ratios, share in (([5, 2, 3], 1), ([5, 3, 2], 0.5), ([6, 2, 2], 0)):
        settings = SplitSettings(method="temporal", ratios=ratios)
        assert (
            split_interactions(filtered(histories([10]))[0], settings, 0)[1]["tied_cuts"] == share
        )


@pytest.mark.parametrize("method", ["temporal", "leave_one_out", "global_time"])
def test_times_without_order_are_refused(method):
    rows = [(str(u), str(i), 7.0) for u in range(5) for i in range(10)]
    with pytest.raises(InputError, match="needs times that order the rows, but 100%"):
        divided(filtered(rows)[0], method, 0)


def test_leave_one_out_tests_the_last_item_of_users_who_have_another():
    rows = [(str(size), str(i), float(i)) for size in (1, 2, 5) for i in range(size)]
    parts = divided(filtered(rows)[0], "leave_one_out", 0)["split"].to_pylist()
    assert parts == ["train", "train", "test", *["train"] * 3, "validation", "test"]


def test_a_global_split_trains_on_the_past_and_counts_users_without_one():
    rows = [(str(i % 3 if i < 95 else i), str(i), float(i)) for i in range(100)]
    settings = SplitSettings(method="global_time", ratios=[0.7, 0.2, 0.1])
    split, summary = split_interactions(filtered(rows)[0], settings, 0)
    assert all(part == PARTS[(int(i) >= 70) + (int(i) >= 90)] for _, i, part in rows_of(split))
    assert (summary["test_users"], summary["users_without_history"]) == (8, 5)


def test_held_out_users_are_never_trained_on_and_hide_a_fifth_of_their_items():
    pairs = filtered(histories([10] * 100))[0]
    split = SplitMatrices.from_table(divided(pairs, "held_out_users", 0))
    for task, trained in ((split.validation_task, 80), (split.test_task, 90)):
        tested = np.flatnonzero(task.targets.sum(axis=1))
        assert (len(tested), task.training.shape[0], task.training.nnz) == (
            10,
            trained,
            10 * trained,
        )
        assert not set(tested) & set(task.training_users)
        assert (task.histories[tested].nnz, task.targets.nnz) == (80, 20)
        assert not task.histories.multiply(task.targets).nnz


def test_ratios_set_the_sizes():
    parts = divided(filtered(histories([20] * 3))[0], "random", 0, [8, 1, 1])["split"]
    assert Counter(parts.to_pylist()) == {"train": 48, "validation": 6, "test": 6}


def test_row_order_can_stand_for_time():
    pairs = filtered([("a", item, 1.0) for item in "zyxw"], "rating", time_ordered=True)[0]
    parts = divided(pairs, "temporal", 0)["split"].to_pylist()
    assert parts == ["test", "validation", "train", "train"]


def test_a_given_split_keeps_no_pair_in_two_parts():
    rows = [("a", "x", "test"), ("a", "x", "train"), ("a", "y", "validation"), ("a", "z", "test")]
    assert rows_of(divided(filtered(rows, "split")[0], "given", 0)) == rows[1:]


def test_a_given_split_without_validation_draws_it_from_train():
    rows = [("a", str(item), "train" if item < 8 else "test") for item in range(10)]
    parts = divided(filtered(rows, "split")[0], "given", 0)["split"].to_pylist()
    assert Counter(parts[:8]) == {"train": 6, "validation": 2}
    assert parts[8:] == ["test", "test"]


def test_a_split_with_an_empty_part_is_refused():
    with pytest.raises(InputError, match="too few items"):
        divided(filtered(histories([2, 1]))[0], "random", 0)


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
    # Without `quoting`, a backslash that could be an escape is refused.
    source = {"path": folder / "pairs.csv", "quoting": "double"}
    table = divided(prepare(interactions=source).pairs, "random", 0)
    write_parquet(folder / "split.parquet", table)
    split = SplitMatrices.read(folder / "split.parquet")
    assert split.users == split.items == ids
    stored = {
        (ids[row], ids[column], part)
        for part in PARTS
        for row, column in zip(*getattr(split, part).nonzero(), strict=True)
    }
    assert stored == set(rows_of(table))
    assert {cell[:2] for cell in stored} == set(cells)

"""Quotes and separators inside cells give the rows that were written, or a refusal."""

import csv
import random
from contextlib import suppress

import pandas as pd
import pytest

from recprism.errors import InputError
from tests.data.stages import read, rows_of

PAIRS = [(f"u{n // 2}", f"i{n}") for n in range(8)]
QUOTINGS = {
    "minimal": {},
    "all": {"quoting": csv.QUOTE_ALL},
    "nonnumeric": {"quoting": csv.QUOTE_NONNUMERIC},
    "backslash": {"quoting": csv.QUOTE_ALL, "doublequote": False, "escapechar": "\\"},
    "escaped": {"quoting": csv.QUOTE_NONE, "escapechar": "\\"},
}


def random_rows(rng):
    marks = rng.sample('""",;\t| \n\\\'', rng.randint(1, 4))

    def cell():
        pieces = [rng.choice("abc"), *rng.choices([*marks, "x", "7"], k=rng.randint(0, 4))]
        rng.shuffle(pieces)
        return "".join(pieces).strip()

    width = rng.randint(2, 4)
    rows = [(cell(), cell(), rng.randint(1, 5), cell())[:width] for _ in range(rng.randint(1, 12))]
    return ["user", "item", "rating", "note"][:width], rows


@pytest.mark.parametrize("quoting", QUOTINGS)
@pytest.mark.parametrize("delimiter", ",;\t| ")
def test_a_random_table_gives_its_rows_or_a_refusal(delimiter, quoting, tmp_path, tables=4):
    rng, path = random.Random(delimiter + quoting), tmp_path / "table.txt"
    for number in range(tables):
        header, rows = random_rows(rng)
        if number % 2:
            frame = pd.DataFrame(rows, columns=header)
            frame.to_csv(path, sep=delimiter, index=False, **QUOTINGS[quoting])
        else:
            with path.open("w", newline="") as file:
                csv.writer(file, delimiter=delimiter, **QUOTINGS[quoting]).writerows(
                    [header, *rows]
                )
        expected = [row[:3] for row in rows]
        with suppress(InputError):
            assert rows_of(read(interactions=path)) == expected, path.read_text()
        stated = "backslash" if "escapechar" in QUOTINGS[quoting] else "double"
        settings = {"path": path, "delimiter": delimiter, "quoting": stated}
        assert rows_of(read(interactions=settings)) == expected, path.read_text()


def with_notes(folder, delimiter, notes):
    rows = [("user", "item", "note"), *((*pair, notes.get(n, "x")) for n, pair in enumerate(PAIRS))]
    (folder / "r.txt").write_text("".join(delimiter.join(row) + "\n" for row in rows))
    return folder / "r.txt"


STRAYS = [{1: '"Open', 6: 'Mix 12"'}, {3: '"Weird" Al'}, {3: '"a" or "b"'}, {7: '"Open'}]


@pytest.mark.parametrize("notes", STRAYS)
@pytest.mark.parametrize("delimiter", "\t|")
def test_stray_quotes_are_text_between_tabs_or_bars(delimiter, notes, tmp_path):
    assert rows_of(read(interactions=with_notes(tmp_path, delimiter, notes))) == PAIRS


@pytest.mark.parametrize(
    ("delimiter", "notes"),
    [*((mark, notes) for mark in ",;" for notes in STRAYS), ("\t", {1: '"Open', 2: 'Mix 12"'})],
)
def test_quotes_that_could_mean_two_things_ask_for_the_setting(delimiter, notes, tmp_path):
    path = with_notes(tmp_path, delimiter, notes)
    with pytest.raises(InputError, match=rf"line {min(notes) + 2}: .*quoting: none"):
        read(interactions=path)
    assert rows_of(read(interactions={"path": path, "quoting": "none"})) == PAIRS


def test_stray_quotes_are_noticed_beside_proper_ones(tmp_path):
    path = with_notes(tmp_path, ",", {0: '"a, b"', 1: '"Open', 6: 'Mix 12"'})
    with pytest.raises(InputError, match="line 3: a quoted cell runs to line 8"):
        read(interactions=path)


def test_a_backslash_before_a_quote_is_named(tmp_path):
    path = with_notes(tmp_path, ";", {2: r'"the \"Blue\" one"'})
    with pytest.raises(InputError, match=r"line 4: a backslash.*quoting: backslash"):
        read(interactions=path)


def test_a_long_review_over_many_lines_is_one_cell(tmp_path):
    review = '"' + "Good, really.\n" * 200_000 + '"'
    assert rows_of(read(interactions=with_notes(tmp_path, ",", {0: review}))) == PAIRS


@pytest.mark.parametrize("fault", [",i0,x", "u0,i0,x,y"])
def test_lines_are_counted_through_cells_that_span_them(fault, tmp_path):
    (tmp_path / "r.csv").write_text(f'Title\n\nuser,item,note\nu0,i0,"a\nb\nc"\n\n,\n{fault}\n')
    with pytest.raises(InputError, match="line 9: "):
        read(interactions=tmp_path / "r.csv")

import ast
import csv
import gzip
import json

import pandas as pd
import pyarrow as pa
import pytest

from recprism.datasets.sources import find_source
from recprism.errors import InputError
from recprism.items.metadata import read_metadata
from recprism.items.spelling import TagList, key, merge_spellings, read_tag_list
from recprism.reading.table_file import TableFile
from tests.data.stages import prepare, rows_of


@pytest.mark.parametrize(
    "spellings",
    [
        ("picture-books", "Picture Book", "picturebooks", "picture_book"),
        ("children-s", "Children's", "childrens", "children", "CHILDREN’S"),
        ("mysteries", "mystery"),
        ("movies", "movie"),
        ("witches", "witch"),
        ("classes", "class"),
        ("poesía", "Poesia"),
        ("R&amp;B", "R&B", "r and b"),
    ],
)
def test_spellings_of_one_tag_meet(spellings):
    assert len(set(map(key, spellings))) == 1


@pytest.mark.parametrize(
    "pair",
    [("C", "C++"), ("news", "new"), ("Blues", "blue"), ("ages 1-2", "ages 12"), ("詩", "歌")],
)
def test_different_tags_stay_apart(pair):
    assert key(pair[0]) != key(pair[1])


def test_a_pattern_drops_whole_words():
    merged = merge_spellings(["own", "i-own-it", "clowns", "owner"], TagList(drop=["* own *"]))
    assert [spelling for spelling, tags in merged.items() if tags] == ["clowns", "owner"]


def test_the_shelf_list_does_what_the_study_did():
    listed = read_tag_list("shelves", find_source("goodreads-children").drop_tags)
    gone = "kids childhood children-s-books picturebooks to-read books-i-own favourites library"
    gone += " e-books read-in-2016 read-alouds chapter-books currently-reading"
    expected = {shelf: [] for shelf in gone.split()} | {
        "young-adult": ["youth"],
        "pre-school": ["school"],
        "realistic-fiction": ["fiction"],
        "children-s-fiction": ["fiction"],
        "juvenile-fiction": ["fiction", "juvenile"],
        "dragons": ["dragons"],
        "20th-century": ["20th-century"],
    }
    assert merge_spellings(expected, listed) == expected


def test_a_list_in_the_working_folder_replaces_the_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "resources").mkdir()
    (tmp_path / "resources/shelves.yaml").write_text("drop: [dragons, 1984]")
    assert read_tag_list("shelves").drop == ["dragons", "1984"]


PAIRS = [("007", "Drama"), ("007", "War"), ("7", "Drama")]
LISTS = pd.DataFrame({"item": ["007", "7"], "tags": [["Drama", "War"], ["Drama"]]})
LAYOUTS = {
    "rows.csv": "item,tag\n007,Drama\n007,War\n7,drama\n7,Drama\n8,Western\n",
    "no-header.csv": "007,Drama\n007,War\n7,Drama\n",
    "bars.csv": "movieId,genres\n007,Drama|War\n7,Drama\n",
    "commas.csv": 'id,Categories\n007,"Drama, War"\n7,Drama\n',
    "semicolons.csv": "item,tag\n007,Drama;War\n7,Drama\n",
    "atomic.item": "item_id:token\tclass:token_seq\n007\tDrama War\n7\tDrama\n",
    "python.csv": LISTS.to_csv(index=False),
    "lists.jsonl": LISTS.to_json(orient="records", lines=True),
    "lists.parquet": LISTS.to_parquet(),
}


def metadata(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_metadata(pa.array(["007", "7"]), [TableFile(str(path), **options)])


@pytest.mark.parametrize("name", LAYOUTS)
def test_tags_come_in_rows_or_in_lists(name, tmp_path):
    assert sorted(rows_of(metadata(tmp_path / name, LAYOUTS[name]).tags)) == PAIRS


def test_a_comma_within_one_tag_of_many_rows_stays(tmp_path):
    tags = metadata(tmp_path / "tags.csv", 'item,tag\n7,"Beer, Wine"\n7,Bars\n').tags
    assert sorted(tags["tag"].to_pylist()) == ["Bars", "Beer, Wine"]


@pytest.mark.parametrize("cell", ["", "---"])
def test_a_file_may_leave_no_tag(cell, tmp_path):
    assert not len(metadata(tmp_path / "tags.csv", f"item,tag\n7,{cell}\n").tags)


def test_tags_that_match_no_item_show_both_kinds_of_id(tmp_path):
    with pytest.raises(InputError, match=r"tags.csv matches no item.*'i7'.*'007'"):
        metadata(tmp_path / "tags.csv", "item,tag\ni7,Drama\n")


def test_own_columns_titles_and_the_fate_of_each_spelling(tmp_path):
    (tmp_path / "pairs.csv").write_text("user,thing\na,1\na,2\n")
    (tmp_path / "tags.csv").write_text("thing,about\n1,Cats\n2,Cats\n1,cat\n2,junk\n")
    (tmp_path / "titles.csv").write_text("thing,name\n1,One\n")
    known = prepare(
        interactions=tmp_path / "pairs.csv",
        tags=tmp_path / "tags.csv",
        titles=tmp_path / "titles.csv",
        columns={"item": "thing", "tag": "about"},
        drop_tags=["Junk"],
    ).metadata
    assert rows_of(known.titles) == [("1", "One")]
    assert rows_of(known.spellings) == [
        ("Cats", 2, "kept", "Cats"),
        ("cat", 1, "merged", "Cats"),
        ("junk", 1, "dropped", ""),
    ]


def test_a_tag_like_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    metadata(tmp_path / "tags.csv", "item,tag\n007,=1+1\n").write_spellings(tmp_path / "s.csv")
    assert (tmp_path / "s.csv").read_text().splitlines()[1] == "'=1+1,1,kept,'=1+1"


@pytest.mark.parametrize(
    ("source", "name", "parse", "tags_of"),
    [
        (
            "amazon-2014/Books",
            "amazon2014/meta_Amazon_Instant_Video.json.gz",
            ast.literal_eval,
            lambda row: [tag for path in row.get("categories", []) for tag in path[1:]],
        ),
        (
            "amazon-cd",
            "amazon2018/meta_Gift_Cards.json.gz",
            json.loads,
            lambda row: row["category"][1:],
        ),
        (
            "amazon-2023/Books",
            "amazon2023/meta_Gift_Cards.jsonl.gz",
            json.loads,
            lambda row: row["categories"][1:],
        ),
        (
            "yelp",
            "yelp/yelp_academic_dataset_business.json",
            json.loads,
            lambda row: (row["categories"] or "").split(","),
        ),
    ],
)
def test_real_metadata_agrees_with_the_standard_library(
    source, name, parse, tags_of, reference_folder
):
    path, declared = reference_folder / "data/formats" / name, find_source(source).tags[0]
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = [parse(line) for line in lines]
    item = declared.columns["item"]
    expected = {(row[item], tag.strip()) for row in rows for tag in tags_of(row) if tag.strip()}
    file = TableFile(**vars(declared) | {"path": str(path)})
    known = read_metadata(pa.array({row[item] for row in rows}), [file])
    assert sum(known.spellings["items"].to_pylist()) == len(expected)


def test_the_real_genome_is_read_whole(reference_folder):
    folder = reference_folder / "data/formats/genome"
    with (folder / "genome-scores.csv").open() as lines:
        rows = [row for row in csv.DictReader(lines) if row["movieId"] in ("1", "2")]
    files = [TableFile(str(folder / f"genome-{name}.csv")) for name in ("scores", "tags")]
    relevance = read_metadata(pa.array(["1", "2"]), [], genome=files).relevance
    assert len(relevance) == len(rows) == 2 * 1128
    assert min(rows_of(relevance)) == ("1", "007", pytest.approx(float(rows[0]["relevance"])))
    assert sum(relevance["relevance"].to_pylist()) == pytest.approx(
        sum(float(row["relevance"]) for row in rows)
    )

import ast
import csv
import gzip
import json

import pandas as pd
import pyarrow as pa
import pytest

from recprism.datasets.sources import find_source
from recprism.errors import InputError
from recprism.items.metadata import read_item_tags, read_metadata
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


@pytest.mark.parametrize(
    "gap", ["NA", "\\N", "null", "None", "nan", "#N/A", "[]", "[nan]", "set()"]
)
def test_a_word_for_no_value_is_no_tag(gap, tmp_path):
    known = metadata(tmp_path / "tags.tsv", f"item\tgenres\n007\t{gap}\n7\tDrama|nan\n")
    assert rows_of(known.tags) == [("7", "Drama")]


@pytest.mark.parametrize(
    ("first", "second", "tags"),
    [
        ("EU|NA", "None|EU", ["EU", "NA", "None"]),
        ("['EU', 'NA']", "['None']", ["EU", "NA", "None"]),
        ("EU|NA", "NA", ["EU"]),
        ("{EU,NULL}", "[nan]", ["EU"]),
    ],
)
def test_na_and_none_are_tags_unless_they_fill_a_cell(first, second, tags, tmp_path):
    known = metadata(tmp_path / "tags.tsv", f"item\ttags\n007\t{first}\n7\t{second}\n")
    assert sorted(known.tags["tag"].unique().to_pylist()) == tags
    assert ("'NA' taken for no tag" in known.readings[0]) == (second == "NA")


@pytest.mark.parametrize("cell", ["['a' 'b' ... 'z']", "['a', 'b", "{'Action': 5, 'RPG': 3}"])
def test_a_damaged_list_gives_no_tags_in_quotes(cell, tmp_path):
    with pytest.raises(InputError, match="no whole list of tags"):
        metadata(tmp_path / "tags.tsv", f"item\ttags\n7\t{cell}\n")


@pytest.mark.parametrize(
    "cell",
    [
        "['Drama' 'War']",
        "array(['Drama', 'War'], dtype='<U5')",
        "[np.str_('Drama'), np.str_('War')]",
        "('Drama', 'War')",
        "{'Drama', 'War'}",
        "{Drama,War}",
        'c("Drama", "War")',
        "[Drama, War]",
        "[{'id': 18, 'name': 'Drama'}, {'id': 9, 'name': 'War'}]",
        "[['Drama'], ['War']]",
    ],
)
def test_a_list_as_any_language_prints_it_beside_a_bare_tag(cell, tmp_path):
    tags = metadata(tmp_path / "tags.tsv", f"item\ttags\n007\t{cell}\n7\tDrama\n").tags
    assert sorted(rows_of(tags)) == PAIRS


@pytest.mark.parametrize(
    ("name", "odd_rows"),
    [("genres", "0\tR;B, War\n"), ("genres", "0\tAC|DC\n"), ("genre", "1\tJazz\n")],
)
def test_one_odd_cell_does_not_change_how_the_others_are_divided(name, odd_rows, tmp_path):
    path, items = tmp_path / "tags.tsv", [str(n) for n in range(20)]
    path.write_text(f"item\t{name}\n{odd_rows}" + "".join(f"{n}\tDrama, War\n" for n in items[1:]))
    with pytest.raises(InputError, match="tag_separator"):
        read_item_tags(path, items)
    tags = read_item_tags({"path": path, "tag_separator": ","}, items).tags
    assert tags["tag"].to_pylist().count("Drama") == 19


def test_the_semicolon_of_an_entity_separates_nothing(tmp_path):
    tags = metadata(tmp_path / "tags.tsv", "item\ttags\n007\tR&amp;B;Caf&eacute;\n").tags
    assert sorted(tags["tag"].to_pylist()) == ["Café", "R&B"]


def test_tags_that_differ_by_symbols_stay_apart():
    tags = "<18 >18 18 18+ $ $$$ €€ * *** ★ ★★ 👍 👎 A A- A+ -1 1 50% 50 + ++".split()  # noqa: SIM905
    assert merge_spellings(tags, read_tag_list("movie-tags")) == {tag: [tag] for tag in tags}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("07,War", "'007' of the interactions is spelt '07'"),
        ("7.0,War", "'007' of the interactions is spelt '7.0'"),
        ("9.78044E+12,War", "line 3: .* has been rounded"),
        (",War", "line 3: this row has tags, but no item"),
    ],
)
def test_tags_are_not_lost_with_their_ids(row, message, tmp_path):
    with pytest.raises(InputError, match=message):
        metadata(tmp_path / "tags.csv", f"item,tag\n7,Drama\n{row}\n")


def test_a_tag_of_two_words_stays_whole_in_a_line_of_tags(tmp_path):
    tags = metadata(tmp_path / "tags.txt", "7 Film Noir, War\n", layout="lists").tags
    assert sorted(tags["tag"].to_pylist()) == ["Film Noir", "War"]


def test_a_json_mapping_of_item_to_tags(tmp_path):
    content = json.dumps({"007": ["Drama", "War"], "7": "Drama", "8": []}, indent=1)
    assert sorted(rows_of(metadata(tmp_path / "tags.json", content).tags)) == PAIRS


@pytest.mark.parametrize("header", ["tagID\ttagValue\n", "id\tvalue\n", ""])
def test_ids_of_tags_take_their_names_from_a_table(header, tmp_path):
    tagged, names = tmp_path / "user_taggedartists.dat", tmp_path / "tags.dat"
    tagged.write_text("userID\tartistID\ttagID\tday\n2\t007\t1\t1\n2\t007\t2\t1\n3\t7\t1\t9\n")
    names.write_text(f"{header}1\tDrama\n2\tWar\n3\tCafé\n", encoding="latin-1")
    files = {"tags": tagged, "tag_names": {"path": names, "encoding": "latin-1"}}
    assert sorted(rows_of(prepare(interactions=tagged, **files).metadata.tags)) == PAIRS
    names.write_text(f"{header}1\tDrama\n")
    with pytest.raises(InputError, match=r"no name for 1 tags.*'2'"):
        prepare(interactions=tagged, **files)

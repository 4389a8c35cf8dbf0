import bz2
import csv
import gzip
import json
import lzma
from datetime import UTC, datetime

import pandas as pd
import pytest

from recprism.errors import InputError
from recprism.reading import unpack
from recprism.reading.table_file import TableFile
from recprism.reading.tables import open_table
from tests.data.raw_formats import zipped
from tests.data.stages import prepare, read, rows_of

DAY = 86_400
ROWS = [
    ("007", "a", 4.5, 19_000 * DAY),
    ("7", "#b", 3.0, 19_005 * DAY),
    ("NA", "é", 1.0, 19_010 * DAY),
    ("7", "'c", 2.5, 19_020 * DAY),
]
NAMES = ["user", "item", "rating", "timestamp"]


def text(header="user,item,rating,timestamp", mark=",", rating=str, time=str):
    lines = [mark.join([u, i, rating(r), time(t)]) for u, i, r, t in ROWS]
    return "\n".join([header.replace(",", mark), *lines] if header else lines) + "\n"


def dated(spelling):
    return text(time=lambda seconds: datetime.fromtimestamp(seconds, UTC).strftime(spelling))


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


FRAME = pd.DataFrame(ROWS, columns=NAMES)
VARIANTS = {
    "clean.csv": text(),
    "tabs.tsv": text(mark="\t"),
    "r-table.txt": FRAME.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "spaces.txt": text(mark=" "),
    "spaced.csv": text(mark=", "),
    "european.csv": text(mark=";", rating=lambda rating: str(rating).replace(".", ",")),
    "excel.csv": "\ufeffsep=;\r\n" + text(mark=";").replace("\n", "\r\n"),
    "bom.csv": "\ufeff" + text(),
    "mixed-ends.csv": text().replace("\n", "\r\n", 2),
    "blank-rows.csv": "\n" + text().replace("\n", "\n\n,,,\n  \n"),
    "title.csv": "Ratings, exported in May\n\n" + text(mark=";"),
    "padded-title.csv": "Ratings,,,\n,,,\n" + text(),
    "no-header.csv": text(header=None),
    "no-header-title.csv": "Ratings\n" + text(header=None),
    "joined.csv": text().replace("NA,", "user,item,rating,timestamp\nNA,"),
    "names.csv": text("User ID,movieId,Stars,Date"),
    "atomic.inter": text("user_id:token,item_id:token,rating:float,timestamp:float", "\t"),
    "milliseconds.csv": text(time=lambda seconds: f"{seconds}000"),
    "iso.csv": dated("%Y-%m-%dT02:00:00+02:00"),
    "day-first.csv": dated("%d/%m/%Y"),
    "month-first.csv": dated("%m/%d/%y 12:00 AM"),
    "month-name.csv": dated("%d %b %Y"),
    "indexed.csv": FRAME.to_csv(),
    "table.parquet": FRAME.assign(timestamp=pd.to_datetime(FRAME.timestamp, unit="s")).to_parquet(),
    "lines.jsonl": "".join(json.dumps(dict(zip(NAMES, row, strict=True))) + "\n" for row in ROWS),
    "array.json": FRAME.to_json(orient="records"),
    "packed.csv.gz": gzip.compress(text().encode()),
    "packed.csv.bz2": bz2.compress(text().encode()),
    "packed.csv.xz": lzma.compress(text().encode()),
    "packed.zip": zipped({"export/ratings.csv": text()}),
    "it's [a] *?.CSV": text(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_everyday_variants_give_the_clean_result(name, tmp_path):
    path = saved(tmp_path, name, VARIANTS[name])
    assert rows_of(read(interactions=path, split="temporal")) == ROWS


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (text().encode("cp1252"), {"encoding": "cp1252"}, "encoding:"),
        (text().encode("utf-16"), {"encoding": "UTF-16"}, "encoding:"),
        (text("who,what,rating,date"), {"columns": {"user": "Who", "item": "what"}}, "no user"),
        (text(mark="~"), {"delimiter": "~"}, "delimiter:"),
        (dated("%Y %j"), {"date_format": "%Y %j"}, "line 2.*date_format:"),
    ],
)
def test_a_message_names_the_setting_that_helps(content, settings, message, tmp_path):
    path = saved(tmp_path, "ratings.csv", content)
    with pytest.raises(InputError, match=message):
        read(interactions=path, split="temporal")
    assert rows_of(read(interactions=path, split="temporal", **settings)) == ROWS


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("", {}, "is empty"),
        ("user,item\n", {}, "no rows"),
        ("user,rating\na,1\n", {}, "no item column"),
        ("user,user_id,item\na,1,b\n", {}, "could be in 'user', 'user_id'"),
        ("user,item\na,b\n\nc,\n", {}, "line 4: user 'c' has no item"),
        ("user,item\na,b\nc,d,e\nf,g\n", {}, "line 3: too many columns"),
        ("user,item,rating\na,b,1\nc,d,2\ne,3\n", {}, "line 4: missing columns"),
        ('user,item\na,b\nc,"d\ne,f\n', {}, "line 3"),
        ("Title\n\nuser,item,rating\na,b,1\nc,d,good\n", {}, "line 5: the rating 'good' is not"),
        ('user,item,rating\na,b,"1,234"\n', {"min_rating": 2}, "decimals or thousands"),
        ("user,item\na,b\n", {"min_rating": 4}, "no rating column"),
        ("user,item\na,b\n", {"split": "temporal"}, "needs timestamps"),
        ("user,item,date\na,b,01/02/2024\n", {"split": "temporal"}, "line 2.*day or the month"),
        ("user,item,split\na,b,trian\n", {"split": "given"}, "line 2: the split 'trian'"),
        ("user,item,rating\na,b,3\n", {"min_rating": 4}, "Nothing is left.*min_rating 4"),
        ("user,item\na,b\n", {"min_user_interactions": 2}, "Nothing is left.*interactions 2"),
    ],
)
def test_errors_name_the_file_and_the_place(content, settings, message, tmp_path):
    with pytest.raises(InputError, match=message) as caught:
        prepare(interactions=saved(tmp_path, "ratings.csv", content), **settings)
    assert "ratings.csv" in str(caught.value)


def test_a_bad_line_far_below_the_sniffed_ones_is_found(tmp_path):
    path = saved(tmp_path, "ratings.csv", "user,item\n" + "a,b\n" * 30_000 + "c,d,e\n")
    with pytest.raises(InputError, match="line 30002"):
        read(interactions=path)


@pytest.mark.parametrize("first", ["1,2", "u1,i1", "ann,dune"])
def test_the_first_row_of_a_file_without_header_is_kept(first, tmp_path):
    path = saved(
        tmp_path, "pairs.csv", f"{first}\nann,i2\n" if "ann" in first else f"{first}\n{first}3\n"
    )
    assert rows_of(read(interactions=path))[0] == tuple(first.split(","))


def test_a_first_row_with_a_gap_is_no_title(tmp_path):
    path = saved(tmp_path, "pairs.csv", "1,2,\n1,3,4\n2,2,3\n")
    assert rows_of(read(interactions=path))[0] == ("1", "2", None)


def test_commas_in_cells_do_not_hide_the_delimiter(tmp_path):
    path = saved(tmp_path, "pairs.csv", "buyer;ean;note\n1;2;a, b, c, d\n3;4;e, f, g, h\n")
    rows = read(interactions=path, columns={"user": "buyer", "item": "ean"})
    assert rows_of(rows) == [("1", "2"), ("3", "4")]


def test_positions_settle_a_file_without_header(tmp_path):
    path = saved(tmp_path, "pairs.csv", "dune,ann\nemma,bob\n")
    rows = read(interactions=path, columns={"user": 2, "item": 1})
    assert rows_of(rows) == [("ann", "dune"), ("bob", "emma")]


@pytest.mark.parametrize("name", ["clean.csv", "packed.csv.gz", "table.parquet", "lines.jsonl"])
def test_a_table_past_the_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="the limit is 2"):
        read(interactions=saved(tmp_path, name, VARIANTS[name]))


def read_table(path):
    with open_table(TableFile(str(path))) as table:
        return table.fetch_all()


@pytest.mark.parametrize("header", ["user,0,1", ",0,1", "id,z1,z2"])
def test_any_table_keeps_its_header_and_its_cells(header, tmp_path):
    table = read_table(saved(tmp_path, "codes.csv", f"{header}\n007,0.10,-2\n\nNA,3,\n"))
    assert table.column_names[1:] == header.split(",")[1:]
    assert rows_of(table) == [("007", "0.10", "-2"), ("NA", "3", None)]


def test_decimal_commas_are_not_taken_for_the_delimiter(tmp_path):
    table = read_table(saved(tmp_path, "codes.csv", "z1;z2\n0,5;0,3\n0,1;0,2\n"))
    assert table.to_pydict() == {"z1": ["0,5", "0,1"], "z2": ["0,3", "0,2"]}

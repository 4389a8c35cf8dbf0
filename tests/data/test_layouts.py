"""Layouts that the field publishes, and files that could be taken for something else."""

import json

import pandas as pd
import pytest

from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.datasets.stages import load_rows
from recprism.errors import InputError
from recprism.study.config_file import read_config
from tests.data.stages import prepare, read, rows_of

PAIRS = [("1", "10"), ("1", "11"), ("1", "12"), ("2", "10")]
FRAME = pd.DataFrame(PAIRS, columns=["user", "item"])
DAY = 86_400


@pytest.fixture
def saved(tmp_path):
    def save(content, name="r.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        *(FRAME.to_json(orient=way) for way in ("columns", "index", "split", "table")),
        FRAME.to_json(orient="records", indent=1),
        FRAME.to_json(indent=1),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"data": FRAME.to_dict("records")}),
        '{"1": [10, 11, 12], "2": [10], "3": []}',
        '{"user": 1, "items": [10, 11, 12]}\n{"user": 2, "items": [10]}\n',
        FRAME.assign(text="half").to_json(orient="records", lines=True).replace("half", r"\ud83d"),
        "\ufeff" + FRAME.to_json(orient="records", lines=True),
    ],
)
def test_json_in_any_layout(content, saved):
    assert rows_of(read(interactions=saved(content, "r.json"))) == PAIRS


def test_a_json_key_may_first_appear_late(saved):
    lines = '{"user": 1, "item": 1}\n' * 70_000 + '{"user": 1, "item": 2, "stars": 5}\n'
    assert rows_of(prepare(interactions=saved(lines, "r.jsonl"), min_rating=4).pairs) == [
        ("1", "2")
    ]


def test_a_folder_named_like_a_partition_changes_no_id(saved, monkeypatch):
    path = saved(FRAME.to_csv(index=False), "user=bob/r.csv")
    monkeypatch.setattr("tempfile.tempdir", str(path.parent))
    FRAME.to_parquet(path.with_suffix(".parquet"))
    FRAME.to_json(path.with_suffix(".jsonl"), orient="records", lines=True)
    for file in list(path.parent.iterdir()):
        assert rows_of(read(interactions=file)) == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        'user,items\n1,"10,11,12"\n2,10\n',
        "1 10 11 12\n2 10\n3\n",
        "1 10 11 12 \n\n2 10 \n",
        "1\t10,11,12\n2\t10\n",
    ],
)
def test_a_user_and_their_items_on_each_line(content, saved):
    path = saved(content, "train.txt")
    assert rows_of(read(interactions={"path": path, "layout": "lists"})) == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        "1 10 11\n2 10 12\n",
        "1 10\n2 10 11 12\n1 11\n",
        "1\t10 11\n2\t10 12\n",
        "1,2,3,4\n2,3\n3,4,5\n",
    ],
)
def test_lists_without_their_setting_are_refused(content, saved):
    with pytest.raises(InputError, match="layout: lists"):
        read(interactions=saved(content, "train.txt"))


def test_a_split_in_files_shares_settings_and_needs_no_split_key(saved):
    parts = {"train": saved("1 10 11\n2 10\n", "a.txt"), "test": saved("1 12\n", "b.txt")}
    validation = {"path": saved("item;user\n11;2\n"), "layout": "table"}
    files = parts | {"validation": validation, "layout": "lists"}
    plan = DatasetPlan.from_json(DatasetPlan(DatasetSettings(interactions=files)).to_json())
    assert [file.part for file in plan.files_of("load")] == ["train", "validation", "test"]
    assert rows_of(load_rows(plan)[0])[2:] == [
        ("2", "10", "train"),
        ("2", "11", "validation"),
        ("1", "12", "test"),
    ]


def test_ids_spelt_differently_in_two_parts_are_refused(saved):
    parts = {"train": saved("user,item\n1,010\n"), "test": saved("user,item\n2,10\n", "b.csv")}
    with pytest.raises(InputError, match=r"'10' of .*b.csv is spelt '010'"):
        read(interactions=parts)


def numbered(row, header=""):
    return header + "".join(row.format(n=n, m=n % 3) + "\n" for n in range(1, 8))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (numbered("{m},2020-01-0{n},5{n}"), "no item id.*columns:"),
        (numbered("{m},160000000{n},5{n}"), "no item id.*columns:"),
        (numbered("{m},{n}.5,5{n}"), "no item id.*columns:"),
        (numbered("p{n},c{m}", "isbn13,md5\n"), "no user column.*columns:"),
        ("0,u0,i0\n" + numbered("{n},u{m},i{n}"), "first column repeats.*columns:"),
        ("u9,i9,x\n" + numbered("u{m},i{n}"), "line 2: missing columns"),
        (numbered("{n},{m}", "id1,id2\n"), "no user column.*columns:"),
        (numbered("p{n},c{m},{n}", "ean,who,2023\n"), "header: true"),
        (numbered("{n},a{n};b{n}"), "delimiter:"),
        (numbered("{n},{n},{m}", "user,item,clicked\n"), "line 4: column 'clicked' is 0"),
        ("user,item,viewed,Label\n1,2,1,1\n1,3,1,-1\n", "line 3: column 'Label' is -1"),
        ("ann,\n" + numbered("u{m},i{n}"), "line 1: user 'ann' has no item"),
        ("ann,dune\n" + numbered("u{m},i{n},4,5"), "line 2: too many columns"),
        ("%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 1 5\n", "mmread"),
        (numbered("0,1," * 15 + "{m}"), "matrix of users × items"),
        ("user,item\na,x,5\nb,y,4\n", "line 2: too many columns"),
        ("user,items\n1,a|b\n2,c|d\n", "layout: lists.*layout: table"),
        ("user,item\n1,9.78044E+12\n", "line 2.*rounded by a spreadsheet"),
        ("<!DOCTYPE html><p>user,item</p>", "is a web page"),
    ],
)
def test_what_could_be_misread_is_refused(content, message, saved):
    with pytest.raises(InputError, match=message):
        read(interactions=saved(content))


@pytest.mark.parametrize("name", ["label", "clicks"])
def test_beside_a_rating_every_row_counts(name, saved):
    path = saved(f"user,item,rating,{name}\n1,2,5,0\n1,3,4,1\n")
    assert rows_of(read(interactions=path)) == [("1", "2", 5), ("1", "3", 4)]


@pytest.mark.parametrize("name", ["name", "data", "Time"])
def test_an_id_may_be_a_usual_column_name(name, saved):
    path = saved(json.dumps({"ann": [1], name: [2]}), "r.json")
    assert rows_of(read(interactions=path)) == [("ann", "1"), (name, "2")]
    assert rows_of(read(interactions=saved(f"7,{name},5\n8,Up,4\n")))[0] == ("7", name, 5)


def test_lists_keep_quoted_entries_whole_and_take_no_second_list_for_items(saved):
    lists = {"path": saved('1,"Me, Myself",b\n2,c\n'), "layout": "lists"}
    assert rows_of(read(interactions=lists)) == [("1", "Me, Myself"), ("1", "b"), ("2", "c")]
    with pytest.raises(InputError, match="delimiter:"):
        read(interactions=lists | {"path": saved("1\t10,11\t4,5\n")})
    with pytest.raises(InputError, match="no lists of item ids"):
        read(interactions=saved('{"1": [[10, 4], [11, 5]]}', "r.json"))


def test_positions_do_not_turn_a_header_into_a_row(saved):
    path = saved(numbered("p{n},c{m}", "ean13,sha1\n"))
    assert rows_of(read(interactions=path, columns={"user": 2, "item": 1}))[0] == ("c1", "p1")


def test_a_label_is_the_rating_if_there_is_no_other(saved):
    path = saved("user,item,label\n1,2,0\n1,3,1\n")
    assert rows_of(prepare(interactions=path, min_rating=1).pairs) == [("1", "3")]


def test_the_reading_shows_ids_beside_each_role(saved):
    summary = load_rows(DatasetPlan(DatasetSettings(interactions=saved("B01,A7\nB02,A7\n"))))[1]
    assert "user = 'column1' ('B01', 'B02'), item = 'column2' ('A7')" in summary["reading"]


@pytest.mark.parametrize(
    ("header", "first", "second", "settings"),
    [
        ("date", "19700102", "19700103", {}),
        ("date", "2011970", "03011970", {"date_format": "%d%m%Y"}),
        ("time,date", "0:00,1970-01-02", "00:00:00,1970-01-03", {}),
        ("d,t", "02.01.1970,00:00", "03.01.1970,00:00", {"columns": {"timestamp": ["d", "t"]}}),
    ],
)
def test_dates_in_digits_or_in_two_columns(header, first, second, settings, saved):
    path = saved(f"user,item,{header}\n1,2,{first}\n1,3,{second}\n")
    rows = read(interactions=path, split="temporal", **settings)
    assert rows["timestamp"].to_pylist() == [DAY, 2 * DAY]


@pytest.mark.parametrize("header", ["user,item,date,time\n", ""])
def test_the_time_beside_a_date_orders_a_day(header, saved):
    path = saved(f"{header}1,2,1970-01-01,10:00\n1,3,1970-01-01,9:30 AM\n")
    assert read(interactions=path, split="temporal")["timestamp"].to_pylist() == [36_000, 34_200]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (("25062023", "2012023"), "date_format"),
        (("25062023.0", "2012023.0"), "date_format"),
        (("062523", "123122"), "date_format"),
        (("10:15", "09:00:01"), "time of day.*no order"),
    ],
)
def test_times_that_give_no_sure_order_are_refused(times, message, saved):
    with pytest.raises(InputError, match=message):
        read(
            interactions=saved("user,item,time\n1,2,{}\n1,3,{}\n".format(*times)), split="temporal"
        )


def test_names_in_a_config_stay_as_typed(saved):
    text = "name: 1.50\ndatasets: {1.1: {drop_tags: [no, 007]}, 1.10: {}, 2023_01: {}, on: {}}"
    config = read_config(saved(text, "study.yaml"))
    assert list(config["datasets"]) == ["1.1", "1.10", "2023_01", "on"]
    assert (config["name"], config["datasets"]["1.1"]["drop_tags"]) == ("1.50", ["no", "007"])

import json

import numpy as np
import pandas as pd
import pytest

from recprism.errors import InputError
from recprism.measures.alignment import pair
from recprism.measures.inputs import read_codes, read_factors

CODES = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=list("abc"))
FACTORS = (CODES[["a", "b"]] > 0).set_axis(["jazz", "folk"], axis=1)
IDS = pd.Index(np.arange(60) * 3 + 100, name="user")
NAMED = CODES.set_axis(IDS), FACTORS.set_axis(IDS)


def mixed(frame):
    return frame.sample(frac=1, random_state=0)


def assert_paired(codes, factors, users=60):
    codes, factors = read_codes(codes), read_factors(factors)
    pairs = pair(codes, factors)
    assert codes.values[pairs.code_rows].shape == (users, 3)
    np.testing.assert_array_equal(
        codes.values[pairs.code_rows, :2] > 0, factors.values[pairs.factor_rows]
    )
    return pairs


@pytest.mark.parametrize(
    ("codes", "factors"),
    [
        (CODES.to_numpy(), FACTORS.to_numpy()),
        (CODES.to_numpy().tolist(), FACTORS.astype(float)),
        (CODES, mixed(FACTORS)),
        (mixed(CODES).to_numpy(), mixed(FACTORS)),
        (CODES, NAMED[1]),
        (NAMED[0], mixed(NAMED[1].reset_index())),
        (NAMED[0].rename(index=float), mixed(NAMED[1].rename(index=str))),
        (NAMED[0].reset_index().to_numpy(), mixed(NAMED[1])),
        (NAMED[0].reset_index(names="person").reset_index(), mixed(NAMED[1])),
        (pd.DataFrame({"id": IDS, "embedding": list(CODES.to_numpy())}), mixed(NAMED[1])),
        ((CODES * 1e6).astype(int), FACTORS),
        (NAMED[0], mixed(NAMED[1]).reset_index().astype(int).to_numpy()),
        (CODES * 1e30, FACTORS.rename(columns={"jazz": "member"})),
    ],
)
def test_rows_are_paired(codes, factors):
    assert_paired(codes, factors)


@pytest.mark.parametrize(
    "options", [{}, {"header": False}, {"index_label": ""}, {"sep": ";", "decimal": ","}]
)
@pytest.mark.parametrize("words", [(0, 1), ("FALSE", "TRUE"), ("no", "Yes")])
def test_text_files_are_paired_by_id(tmp_path, options, words):
    NAMED[0].to_csv(tmp_path / "codes.csv", **options)
    mixed(NAMED[1]).map(lambda held: words[held]).to_csv(tmp_path / "factors.csv", **options)
    assert_paired(tmp_path / "codes.csv", tmp_path / "factors.csv")
    np.testing.assert_allclose(read_codes(tmp_path / "codes.csv").values, CODES)


def test_formats_mix(tmp_path):
    np.save(tmp_path / "codes.npy", CODES.to_numpy())
    np.savetxt(tmp_path / "bare.csv", CODES, delimiter=",")
    pd.DataFrame(CODES.to_numpy()).to_csv(tmp_path / "pandas.csv")
    NAMED[1].to_parquet(tmp_path / "factors.parquet")
    mixed(FACTORS).to_parquet(tmp_path / "mixed.parquet")
    for name in ("codes.npy", "bare.csv", "pandas.csv"):
        pairs = assert_paired(str(tmp_path / name), tmp_path / "factors.parquet")
        assert "by position, as only" in pairs.note
    assert_paired(tmp_path / "pandas.csv", tmp_path / "mixed.parquet")


def test_tensors_are_read():
    import torch

    codes = torch.tensor(CODES.to_numpy(), dtype=torch.bfloat16, requires_grad=True)
    assert_paired(codes, torch.tensor(FACTORS.to_numpy()))


def test_users_in_one_table_only_are_counted():
    pairs = assert_paired(NAMED[0].iloc[5:], mixed(NAMED[1].iloc[:-2]), users=53)
    assert "2 found only in codes" in pairs.note
    assert "5 found only in factors" in pairs.note


@pytest.mark.parametrize(
    ("codes", "factors", "message"),
    [
        (NAMED[0].mask(NAMED[0] > 1.9), FACTORS, r"codes, column '.', user '\d+' is empty or NaN"),
        (CODES.assign(b=np.inf), FACTORS, "column 'b', row 1 is 'inf'"),
        (CODES, FACTORS.assign(folk=["maybe", *["yes"] * 59]), "column 'folk', row 1 is 'maybe'"),
        (CODES, FACTORS.assign(age=[*range(59), "old"]), "column 'age', row 60 is 'old'"),
        (CODES, FACTORS.assign(job=["cook", "", *["vet"] * 58]), "column 'job', row 2 is empty"),
        (NAMED[0], mixed(NAMED[1]).reset_index(names="who"), "'who' of factors holds the ids"),
        (NAMED[0], NAMED[1].rename(index="{:04}".format), "'100' of codes is spelt '0100'"),
        (CODES, FACTORS.iloc[1:].reset_index(drop=True), "60 rows and factors has 59"),
        (NAMED[0], NAMED[1].rename(index="u{}".format), "share only 0 of"),
        (CODES, FACTORS.set_axis(range(1, 61)), "share only 59 of"),
        (NAMED[0].iloc[[0, *range(60)]], NAMED[1], "two rows for user '100'"),
        (CODES.to_numpy(), mixed(FACTORS.rename_axis("user")), "row numbers in another order"),
        (CODES.assign(user=[None, *IDS[1:]]), FACTORS, "row 1 has no id"),
        (CODES.assign(user=IDS, id=IDS), FACTORS, "could be in user or id"),
        (np.zeros((60, 2, 2)), FACTORS, r"shape \(60, 2, 2\)"),
        ([[1, 2], [3]], FACTORS, "differ in length"),
        (CODES.iloc[:0], FACTORS, "no rows"),
        ("absent.npy", FACTORS, "absent.npy cannot be read"),
        ("model.pkl", FACTORS, "save it as .npy"),
    ],
)
def test_bad_input_names_its_cause(codes, factors, message):
    with pytest.raises(InputError, match=message):
        pair(read_codes(codes), read_factors(factors))


def lines(row):
    return "".join(
        row(user, vector) + "\n" for user, vector in zip(IDS, CODES.to_numpy(), strict=True)
    )


def spaced(vector):
    return " ".join(map(str, vector))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("word2vec.txt", "60 3\n" + lines(lambda user, vector: f"{user} {spaced(vector)} ")),
        ("glove.txt", lines(lambda user, vector: f"{user} {spaced(vector)}")),
        ("numpy.csv", "user,emb\n" + lines(lambda user, vector: f"{user},{vector}")),
        ("list.csv", "user,emb\n" + lines(lambda user, vector: f'{user},"{vector.tolist()}"')),
        ("scalars.csv", "user,emb\n" + lines(lambda user, vector: f'{user},"{list(vector)}"')),
        ("bare.tsv", lines(lambda user, vector: f"{user}\t{spaced(vector)}")),
        ("r.txt", '"a" "b" "c"\n' + lines(lambda user, vector: f'"{user}" {spaced(vector)}')),
        ("titled.csv", "Codes, run 3, May\n" + NAMED[0].to_csv()),
        ("split.json", NAMED[0].to_json(orient="split")),
        (
            "mapping.json",
            json.dumps(dict(zip(map(str, IDS), CODES.to_numpy().tolist(), strict=True))),
        ),
    ],
    ids=lambda value: value[:14],
)
def test_vectors_in_text_are_paired_by_id(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    assert not assert_paired(tmp_path / name, mixed(NAMED[1])).one_side_has_ids


@pytest.mark.parametrize(
    "options", [{}, {"fmt": "%9.4f"}, {"header": "a b c"}, {"header": "codes of run 3 of 5"}]
)
def test_what_savetxt_writes(options, tmp_path):
    np.savetxt(tmp_path / "codes.txt", CODES, **options)
    np.savetxt(tmp_path / "factors.txt", FACTORS)
    assert_paired(tmp_path / "codes.txt", tmp_path / "factors.txt")


def test_files_of_arrays(tmp_path):
    import torch
    from safetensors.torch import save_file

    tensor = torch.tensor(CODES.to_numpy()).contiguous()
    np.savez(tmp_path / "codes.npz", codes=CODES, user_ids=IDS)
    assert_paired(tmp_path / "codes.npz", mixed(NAMED[1]))
    save_file({"users": tensor.bfloat16()}, tmp_path / "codes.safetensors")
    assert assert_paired(tmp_path / "codes.safetensors", NAMED[1]).one_side_has_ids
    torch.save({"state": {"users": tensor, "items": tensor[:9]}, "epoch": 3}, tmp_path / "model.pt")
    with pytest.raises(InputError, match=r"state.users, state.items.*member:"):
        read_codes(tmp_path / "model.pt")
    assert_paired({"path": tmp_path / "model.pt", "member": "state.users"}, FACTORS)
    torch.save(torch.nn.Linear(2, 2), tmp_path / "object.pt")
    with pytest.raises(InputError, match="more than plain arrays"):
        read_codes(tmp_path / "object.pt")


def test_factors_keep_their_kinds_and_are_not_taken_for_ids(tmp_path):
    given = pd.DataFrame(
        {"income": IDS * 100, "sex": ["F", "M"] * 30, "fan": ["y", "N"] * 30, "age": CODES["a"]}
    )
    given.to_csv(tmp_path / "factors.csv", index=False)
    for source in (given, tmp_path / "factors.csv"):
        frame = read_factors(source).frame
        assert list(map(str, frame.dtypes)) == ["float64", "category", "bool", "float64"]
    bins = given.assign(age=pd.cut(given["age"], 3), job=pd.Categorical([3, 7] * 30))
    assert list(read_factors(bins).frame.select_dtypes("category")) == ["sex", "age", "job"]


def test_values_are_no_ids_for_their_name_or_for_being_distinct():
    given = FACTORS.assign(song=CODES["a"], customer=CODES["b"], age=range(18, 78))
    assert read_factors(given).names == list(given)
    assert read_factors(given.assign(user=IDS)).names == list(given)
    assert len(read_codes(CODES.assign(b=range(-30, 30))).names) == 3


@pytest.mark.parametrize("place", [0, 64])
def test_numbered_dimensions_beside_a_named_column_are_a_header(place, tmp_path):
    codes = pd.DataFrame(np.eye(60, 64))
    codes.insert(place, "user", IDS)
    codes.to_csv(tmp_path / "codes.csv")
    assert list(read_codes(tmp_path / "codes.csv").ids) == list(map(str, IDS))


def test_one_column_of_phrases_is_not_divided_at_its_spaces(tmp_path):
    (tmp_path / "factors.csv").write_text("job\n" + "head cook\nvet nurse\n" * 30)
    assert read_factors(tmp_path / "factors.csv").frame["job"][0] == "head cook"


@pytest.mark.parametrize(
    "cells",
    [("1,234.5", "2,000"), ("1.234,5", "2.000"), ("1 234,5", "2\u00a0000"), ("1234,5", "2000")],
)
def test_thousands_separators_do_not_make_classes(cells):
    assert read_factors(pd.DataFrame({"spend": cells})).values.tolist() == [[1234.5], [2000]]

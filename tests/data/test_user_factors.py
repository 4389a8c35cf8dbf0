import pandas as pd
import pytest

from recprism.errors import InputError
from recprism.factors.given import read_user_factors
from recprism.reading.settings import as_table
from tests.data.stages import prepare


def own_factors(path, content):
    path.write_text(content)
    return read_user_factors(as_table(path, "user_factors"), ["7", "007"])


def test_an_own_table_is_typed_and_aligned_by_id(tmp_path):
    content = "User ID;jazz;age;sex;zip\n007;TRUE;31,5;M;10115\n8;;;;\n7;no;40;F;80331\n"
    frame = own_factors(tmp_path / "f.csv", content)
    assert list(frame.index) == ["7", "007"]
    assert list(map(str, frame.dtypes)) == ["bool", "float64", "category", "float64"]
    assert frame.to_numpy().tolist() == [[False, 40, "F", 80331], [True, 31.5, "M", 10115]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("user,jazz\n7,1\n", "no row for 1 of the 2 users"),
        ("user,jazz\n7,1\n07,1\n", "'007' of the interactions is spelt '07'"),
        ("user,age\n7,30\n\n007,old\n", "line 4, column 'age', user '007' is 'old'"),
        ("user,job\n7,cook\n007,\n", "line 3, column 'job', user '007' is empty"),
        ("user,jazz\n7,1\n7,0\n007,0\n", "two different rows for user '7'"),
        ("age,jazz\n7,1\n007,0\n", "no user column"),
    ],
)
def test_a_faulty_own_table_is_refused(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        own_factors(tmp_path / "f.csv", content)


def test_a_frame_keeps_its_categories_through_the_stages():
    users = pd.RangeIndex(30, name="user")
    pairs = pd.DataFrame([(user, item) for user in users for item in range(5)])
    own = pd.DataFrame({"job": pd.Categorical(users % 3), "age": 20 + users}, users)
    table = prepare(interactions=pairs, user_factors=own).factors().table.to_pandas()
    assert table["job"].dtype == "category"
    assert table["age"].tolist() == [20 + int(user) for user in table["user"]]

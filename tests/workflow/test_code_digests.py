import ast

import pytest

from recprism.files import digest
from recprism.jobs.syntax import essence

SOURCE = '''
class Model(Base):
    """Prose."""

    width: int = 3

    def fit(self, rows, *, rate=0.1):
        log.info("fitting %d rows", len(rows))
        log.debug("loss %f", self.step())
        print(rows, file=self.file)
        if not rows:
            raise InputError(f"No rows in {self.name!r}.")
        return {f"layer{n:>{self.width}}" f"{rate=} é": [b"x", None, ...][n:] for n in (1, 2.0)}
'''


def digest_of(source):
    return digest(essence(ast.parse(source)))


def test_every_version_of_python_gives_the_same_digest():
    assert digest_of(SOURCE) == "dc7f9d37ad9bb6f5"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Prose.", "Other prose."),
        ('"fitting %d rows", len(rows)', 'f"{rate} is the rate"'),
        ("loss %f", "the loss is %f"),
        ("if not rows:", 'warnings.warn("slow")\n        if not (rows):  # none'),
        ('f"No rows in {self.name!r}."', '"Give some rows. " + advice'),
    ],
)
def test_wording_does_not_count(old, new):
    assert old in SOURCE
    assert digest_of(SOURCE.replace(old, new)) == digest_of(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 3", "= 3.0"),
        ("= 3", '= "3"'),
        ("self.step()", "self.step(2)"),
        ("print(rows,", "print(rate,"),
        ("InputError", "DivergedError"),
        ("layer{n", "level{n"),
        ("[n:]", "[:n]"),
        ("None, ...", "..., None"),
    ],
)
def test_all_that_can_change_a_result_counts(old, new):
    assert old in SOURCE
    assert digest_of(SOURCE.replace(old, new)) != digest_of(SOURCE)

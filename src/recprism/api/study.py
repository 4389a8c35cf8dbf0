"""A study's results, opened from their folder."""

import os
from functools import cached_property
from pathlib import Path

import pandas as pd

from recprism.api.recommender import Recommender, load_model
from recprism.errors import InputError, suggestion
from recprism.factors.users import Factors
from recprism.files import reading

_TEXT_COLUMNS = ("dataset", "model", "other", "group", "factor", "tag", "tags", "name")


class Study:
    """Each CSV file of the study is a data frame, and each of its models can be loaded."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """A row for each run and metric."""
        return self._read("metrics")

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """A row for each dataset, model and measure, over all seeds."""
        return self._read("verdicts")

    @cached_property
    def correlations(self) -> pd.DataFrame:
        return self._read("correlations")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return self._read("comparisons")

    @cached_property
    def datasets(self) -> pd.DataFrame:
        return self._read("datasets")

    @cached_property
    def factors(self) -> pd.DataFrame:
        return self._read("factors")

    @cached_property
    def dimensions(self) -> pd.DataFrame:
        """What each dimension of each model means, with the lowest seed."""
        return self._read("dimensions")

    @cached_property
    def controls(self) -> pd.DataFrame:
        """For each run and tag, the dimension that steers towards it best."""
        return self._read("controls")

    @cached_property
    def hyperparameters(self) -> pd.DataFrame:
        return self._read("hyperparameters")

    @cached_property
    def trials(self) -> pd.DataFrame:
        return self._read("trials")

    def model(self, dataset: str, model: str, seed: int, device: str = "cpu") -> Recommender:
        """The fitted model of one run."""
        self._check(dataset=dataset, model=model, seed=seed)
        return load_model(self.folder / "runs" / dataset / model / str(seed), device)

    def user_factors(self, dataset: str, seed: int) -> pd.DataFrame:
        """The factors that a seed's codes were measured against, indexed by user id."""
        self._check(dataset=dataset, seed=seed)
        home = self.folder / "data" / dataset / str(seed)
        return Factors.read(home / "factors.parquet", home / "factors.json").to_frame()

    def __repr__(self) -> str:
        lists = (
            f"  {key}s: {', '.join(map(str, self.metrics[key].unique()))}"
            for key in ("dataset", "model", "seed")
        )
        return "\n".join([f"Study in {self.folder}", *lists])

    def _check(self, **keys: str | int) -> None:
        """Files of runs that the config no longer lists stay on disk, and may be outdated."""
        for key, value in keys.items():
            if str(value) not in (known := set(self.metrics[key].astype(str))):
                raise InputError(
                    f"The study has no {key} {value!r}. {suggestion(str(value), known)}"
                )

    def _read(self, name: str) -> pd.DataFrame:
        path = self.folder / f"{name}.csv"
        if not path.exists():
            raise InputError(f"{path} does not exist. Run the study to its end to write it.")
        with reading(path):
            return pd.read_csv(
                path,
                dtype=dict.fromkeys(_TEXT_COLUMNS, str),
                keep_default_na=False,
                na_values=[""],
            )


def open_study(folder: str | os.PathLike[str]) -> Study:
    """The results in a folder such as `results/demo`."""
    study = Study(Path(folder).expanduser().absolute())
    if not (study.folder / "metrics.csv").exists():
        raise InputError(
            f"{folder} has no metrics.csv. Name a folder such as results/demo. For a study that "
            "is still running, `recprism status --tables` writes that file."
        )
    return study

"""A study's config, checked whole before any job is planned."""

import re
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from recprism.datasets.plan import DatasetPlan
from recprism.datasets.settings import DatasetSettings
from recprism.dimensions.names import STEERING_NAMES
from recprism.dimensions.settings import SteeringSettings
from recprism.effectiveness.names import FORMULAS, spell_metric
from recprism.errors import InputError, suggestion
from recprism.items.spelling import read_tag_list
from recprism.measures.names import NAMES as MEASURE_NAMES
from recprism.measures.settings import MeasureSettings
from recprism.messages import describe
from recprism.settings import Settings
from recprism.study.config_file import read_config
from recprism.study.model_entries import ModelEntry, Recipe, make_recipe
from recprism.study.sweeps import expand_sweeps
from recprism.tuning.settings import TuningSettings
from recprism.tuning.table import read_settings_table

STUDY_METRICS = [
    *(
        f"{name}@{k}"
        for k in (10, 50, 100)
        for name in ("ndcg", "capped_recall", "mrr", "coverage")
    ),
    *MEASURE_NAMES,
    *STEERING_NAMES,
]


def _folder_name(name: Any) -> str:
    if not re.fullmatch(r"\w[\w.+-]*", str(name)):
        raise ValueError(f"{name!r} names a folder: use letters, digits and . _ + - only.")
    return str(name)


def _metric(name: str) -> str:
    name = name.strip().lower()
    if name in (*MEASURE_NAMES, *STEERING_NAMES):
        return name
    if "@" not in name and name not in FORMULAS:
        known = [*MEASURE_NAMES, *STEERING_NAMES, *(f"{formula}@10" for formula in FORMULAS)]
        raise ValueError(f"unknown metric {name!r}. {suggestion(name, known)}")
    return spell_metric(name)


def _with_its_files(dataset: DatasetSettings) -> DatasetSettings:
    read_tag_list(DatasetPlan(dataset).tag_list)
    return dataset


Name = Annotated[str, BeforeValidator(_folder_name)]
CheckedDataset = Annotated[DatasetSettings, AfterValidator(_with_its_files)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
AsList = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
Distinct = AfterValidator(lambda values: list(dict.fromkeys(values)))
OrEmpty = BeforeValidator(lambda given: {} if given is None else given)
ByName = BeforeValidator(
    lambda given: {str(name): {} for name in given} if isinstance(given, list) else given
)


class StudyMeasures(MeasureSettings):
    per_dataset: dict[str, MeasureSettings] = {}
    """Settings that differ for the named datasets."""


class ClusterSettings(Settings):
    max_hours: PositiveFloat = 24
    """The longest that a job asks for. A longer search or fit continues in further submissions."""
    gpu_model: str | None = None
    """The type of GPU, such as `a100`, for the jobs that use one."""
    gpu_partition: str | None = None
    """The SLURM partition of the jobs that use a GPU."""
    partition: str | None = None
    """The SLURM partition of the other jobs."""


class StudySettings(Settings):
    name: Name
    """Results go to `results/<name>`. Defaults to the config file's stem."""
    datasets: dict[Name, CheckedDataset] = Field(min_length=1)
    """The datasets, by a name of your choice."""
    models: Annotated[dict[Name, Annotated[ModelEntry, OrEmpty]], ByName] = Field(min_length=1)
    """The models, by their own name or, with `model` or `class`, by one of your choice."""
    seeds: Annotated[list[Seed], AsList, Distinct] = Field([41, 53, 61, 67, 71], min_length=1)
    """Each drives a split, a clustering, a search and a model."""
    tuning: Annotated[TuningSettings, OrEmpty] = TuningSettings()
    """How hyperparameters are searched."""
    metrics: Annotated[list[Annotated[str, AfterValidator(_metric)]], AsList, Distinct] = Field(
        STUDY_METRICS, min_length=1
    )
    """What `metrics.csv` holds. Defaults to the study's measures, their nulls and steering."""
    measures: Annotated[StudyMeasures, OrEmpty] = StudyMeasures()
    """Probes, LIME, SHAP and nulls."""
    steering: Annotated[SteeringSettings, OrEmpty] = SteeringSettings()
    """How steering is measured."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where models train and rank; `auto` takes CUDA when there is one."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of the large products in training; `auto` takes bfloat16 on processors built for it."""
    threads: PositiveInt = 1
    """Threads of each training or probing job."""
    checkpoint_minutes: float = Field(5, ge=0)
    """How often a long trial or fit saves its state, from which it continues if interrupted."""
    cluster: Annotated[ClusterSettings, OrEmpty] = ClusterSettings()
    """What jobs may ask of a SLURM cluster."""

    @property
    def ranking_metrics(self) -> list[str]:
        return [name for name in self.metrics if "@" in name]

    @property
    def representation_measures(self) -> list[str]:
        return [name for name in self.metrics if name in MEASURE_NAMES]

    @property
    def measures_steering(self) -> bool:
        return any(name in STEERING_NAMES for name in self.metrics)

    def fitted_entry(self, model: str) -> str:
        """The entry that trains a model: its own, or for a lens the one that it is `of`."""
        return self.models[model].of or model

    def measures_for(self, dataset: str) -> MeasureSettings:
        own = self.measures.per_dataset.get(dataset, MeasureSettings())
        common = self.measures.model_dump(exclude={"per_dataset"})
        return MeasureSettings(**common | own.model_dump(exclude_unset=True))

    @cached_property
    def recipes(self) -> dict[tuple[str, str, int], Recipe]:
        """Every run of the study, by dataset, model and seed. A lens has its model's recipe."""
        rows = read_settings_table(self.tuning.table) if self.tuning.table else {}
        row_of = {
            (dataset, model, seed): rows.get((dataset.lower(), model.lower(), seed), {})
            for dataset in self.datasets
            for model in self.models
            if not self.models[model].lens
            for seed in self.seeds
        }
        if self.tuning.table and not any(row_of.values()):
            raise InputError(
                f"tuning.table: no row of {self.tuning.table.path} has this study's dataset, "
                f"model and seed. Its datasets are: {', '.join(sorted({key[0] for key in rows}))}."
            )
        fitted = {
            (dataset, model, seed): make_recipe(model, self.models[model], dataset, row)
            for (dataset, model, seed), row in row_of.items()
        }
        return {
            (dataset, model, seed): fitted[dataset, self.fitted_entry(model), seed]
            for dataset, model, seed in product(self.datasets, self.models, self.seeds)
        }


def check_study(config: Any, source: Path) -> StudySettings:
    """The study that the content of the config file `source` describes."""
    try:
        if not isinstance(config, dict):
            raise InputError("expected the keys `datasets` and `models`.")
        try:
            study = StudySettings.model_validate(
                {"name": re.sub(r"[^\w.+-]", "_", source.stem)} | config
            )
        except ValidationError as error:
            raise InputError(describe(error, StudySettings)) from None
        _check_names(study)  # first under the names that the config has
        entries = expand_sweeps(study.models, next(iter(study.datasets)))
        study = study.model_copy(update={"models": entries})
        _check_names(study)
        for name, entry in study.models.items():
            _check_lens(name, entry, study.models)
        for (_, name, _), recipe in study.recipes.items():
            if study.models[name].lens and not recipe.model.has_codes:
                raise InputError(
                    f"models.{name}.of: {recipe.model.display_name()} has no user codes."
                )
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return study


def load_study(path: Path) -> StudySettings:
    return check_study(read_config(Path(path)), Path(path))


def _check_names(study: StudySettings) -> None:
    for key, names in (("datasets", [*study.datasets]), ("models", [*study.models])):
        if len({name.lower() for name in names}) < len(names):
            raise InputError(f"{key}: two names differ only in case, and could share a folder.")
    blocks: dict[str, Any] = {f"models.{name}": entry for name, entry in study.models.items()}
    for key, block in (blocks | {"measures": study.measures}).items():
        for name in block.per_dataset.keys() - study.datasets.keys():
            advice = suggestion(name, study.datasets)
            raise InputError(f"{key}.per_dataset.{name}: not a dataset of this study. {advice}")


def _check_lens(name: str, entry: ModelEntry, entries: dict[str, ModelEntry]) -> None:
    if not (entry.of or entry.lens):
        return
    if not (entry.of and entry.lens):
        raise InputError(
            f"models.{name}: a lens is an entry of its own with both `of` and `lens`, such as "
            "`elsa-ica: {of: elsa, lens: ica}`."
        )
    fitted = [other for other, each in entries.items() if not each.lens]
    if entry.of not in fitted:
        advice = suggestion(entry.of, fitted) if fitted else ""
        raise InputError(f"models.{name}.of: no entry {entry.of!r} fits a model. {advice}".strip())
    for key in entry.model_dump(exclude_defaults=True, by_alias=True).keys() - {
        "of",
        "lens",
        "title",
    }:
        raise InputError(
            f"models.{name}.{key}: a lens reuses the fit of {entry.of!r}; set it there."
        )

"""Fitting a model, and tuning it first."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
from pydantic import PositiveInt
from tqdm import tqdm

from recprism.api.recommender import Recommender
from recprism.api.split import Split
from recprism.api.threads import limited_threads
from recprism.errors import InputError, suggestion
from recprism.items.labels import ItemLabels
from recprism.messages import checked
from recprism.models.base import Model, class_path
from recprism.models.checks import check_storable
from recprism.models.fitting import fit_model
from recprism.models.table import MODELS
from recprism.settings import Settings, checked_seed
from recprism.study.model_entries import ModelEntry, Recipe, make_recipe
from recprism.tuning.search import Search
from recprism.tuning.settings import TuningSettings
from recprism.tuning.trial import Trial

Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "float32", "bfloat16"]

_QUIET_SECONDS = 2  # work that is done by then shows no bar
_TRIAL_COLUMNS = ("proposed_by", "status", "score", "epochs", "seconds")


class _Hardware(Settings):
    device: Device
    precision: Precision
    threads: PositiveInt


@dataclass(frozen=True, repr=False)
class SearchResult:
    """What `tune` found."""

    settings: dict[str, Any]
    """Of the best trial, with its number of epochs. `fit` takes them as keywords."""
    metric: str
    score: float
    """The best trial's, on the validation set."""
    trials: pd.DataFrame
    """A row for each trial, numbered from 1."""
    model: Recommender
    """Fitted with `settings` on the training and validation sets together."""

    def __repr__(self) -> str:
        return (
            f"Search of {len(self.trials)} trials, with a best validation {self.metric} of "
            f"{self.score:.4f}\n{self.model!r}"
        )


def fit(
    model: str | type[Model],
    split: Split,
    seed: int | None = None,
    *,
    device: Device = "auto",
    precision: Precision = "auto",
    threads: int = 1,
    progress: bool = True,
    **settings: Any,
) -> Recommender:
    """Train a model, by name or class, on the training and validation sets together.

    Every setting has a default. The seed defaults to the split's.
    """
    checked(_Hardware, {"device": device, "precision": precision, "threads": threads})
    recipe, seed = _recipe(model, split, settings), _seed(seed, split)
    for name in settings.keys() & recipe.space.keys():
        raise InputError(f"{name}: `fit` takes one value. To try several, use `recprism.tune`.")
    learner = recipe.model(recipe.fixed, seed, device, precision)
    epochs = getattr(learner.settings, "epochs", None)
    with (
        _bar(f"Fitting {learner.display_name()}", epochs, "epoch", progress) as bar,
        limited_threads(threads, recipe.model),
    ):
        check_storable(recipe.model, recipe.fixed, split.matrices.test_task.training, device)
        trained = fit_model(learner, split.matrices, after_epoch=lambda _: bar.update())
    metadata = split.metadata
    labels = ItemLabels.of(split.items, metadata.titles, metadata.tags, split.item_factors)
    return Recommender(trained, labels, threads=threads)


def tune(
    model: str | type[Model],
    split: Split,
    seed: int | None = None,
    *,
    trials: int = 50,
    metric: str = "ndcg@100",
    device: Device = "auto",
    precision: Precision = "auto",
    threads: int = 1,
    progress: bool = True,
    **settings: Any,
) -> SearchResult:
    """Search a model's settings on the validation set, and fit the best.

    A keyword is a key of a config's `tuning`, such as `max_epochs`, or a setting of the model: a
    value fixes it, and a list or `{"low": …, "high": …}` replaces its search range.
    """
    checked(_Hardware, {"device": device, "precision": precision, "threads": threads})
    keys = (TuningSettings.model_fields.keys() - {"table"}) & settings.keys()
    own = {key: settings.pop(key) for key in keys}
    tuning = checked(TuningSettings, {"trials": trials, "metric": metric} | own)
    recipe, seed = _recipe(model, split, settings), _seed(seed, split)
    search = Search(recipe.model, recipe.fixed, recipe.space, tuning, seed, device, precision)
    task = split.matrices.validation_task
    with (
        _bar(f"Tuning {recipe.model.display_name()}", trials, "trial", progress) as bar,
        limited_threads(threads, recipe.model),
    ):

        def show(done: list[Trial]) -> None:
            best = max(trial.score or 0 for trial in done)
            bar.set_postfix_str(f"best {tuning.metric} {best:.4f}", refresh=False)
            bar.update(len(done) - bar.n)

        outcome = search.outcome(search.run(task, after_trial=show))
    best = fit(
        model,
        split,
        seed,
        progress=progress,
        device=device,
        precision=precision,
        threads=threads,
        **outcome["settings"],
    )
    rows = [t["settings"] | {name: t[name] for name in _TRIAL_COLUMNS} for t in outcome["trials"]]
    frame = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="trial"))
    return SearchResult(best.settings, tuning.metric, outcome["score"], frame, best)


def _recipe(model: str | type[Model], split: Split, settings: dict[str, Any]) -> Recipe:
    """Checked as an entry of a config is."""
    if not isinstance(split, Split):
        raise InputError(
            f"A model needs a split, as `data.split()` gives, and not a {type(split).__name__}."
        )
    if isinstance(model, str):
        if model.lower() not in MODELS:
            raise InputError(f"Unknown model {model!r}. {suggestion(model, MODELS)}")
        name, path = model, MODELS[model.lower()]
    elif isinstance(model, type) and issubclass(model, Model):
        name, path = model.__name__, class_path(model)
    else:
        raise InputError(
            f"A model is a name or a subclass of recprism.models.base.Model, not {model!r}."
        )
    for key in settings.keys() & {"of", "lens", "title", "per_dataset"}:
        raise InputError(f"{key} is a key of a study's config. For a lens, use `model.with_lens`.")
    try:
        return make_recipe(name, ModelEntry.model_validate({"class": path} | settings), "", {})
    except InputError as error:
        raise InputError(str(error).removeprefix("models.")) from None


def _seed(seed: int | None, split: Split) -> int:
    return split.seed if seed is None else checked_seed(seed)


def _bar(title: str, total: int | None, unit: str, is_shown: bool) -> tqdm:
    return tqdm(desc=title, total=total, unit=unit, delay=_QUIET_SECONDS, disable=not is_shown)

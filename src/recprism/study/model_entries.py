"""An entry under `models:`: which model it is, what it fixes and what is left to tune."""

from dataclasses import asdict, dataclass, replace
from inspect import isabstract
from typing import Annotated, Any, get_origin

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from recprism.errors import InputError, suggestion
from recprism.lenses.settings import LensSettings
from recprism.messages import describe
from recprism.models.base import IterativeModel, Model, model_class, stops_early
from recprism.models.space import Choice, Range, Space, search_space, untuned_defaults
from recprism.models.table import MODELS
from recprism.settings import Settings


class ModelEntry(Settings):
    """Every other key is a hyperparameter: a value fixes it; a list or a range is searched."""

    model_config = ConfigDict(extra="allow")

    model: str | None = None
    """The built-in model, when the entry's name is not one: lists a model several times."""
    class_: str | None = Field(None, alias="class")
    """Your own model, as `package.module.Class`."""
    of: str | None = None
    """With `lens`: the entry whose fitted model this one reuses."""
    lens: LensSettings | None = None
    """New axes for that model's code: ica, tags or sae, or a block of a lens's settings."""
    sweep: dict[str, list[Any]] | None = None
    """One hyperparameter and its values, as in `{beta: [1, 2, 4]}`: runs for each, and curves."""
    title: str | None = Field(None, min_length=1)
    """The name in tables and figures."""
    per_dataset: dict[str, dict[str, Any]] = {}
    """Hyperparameters that differ for the named datasets."""


class RangeEntry(Settings):
    low: float
    high: float
    log: bool = False
    step: float | None = Field(None, gt=0)


@dataclass(frozen=True)
class Recipe:
    """A model's class with its settings: fixed (defaults included) or to be searched."""

    path: str
    fixed: dict[str, Any]
    space: Space

    @property
    def model(self) -> type[Model]:
        return model_class(self.path)

    @property
    def needs_search(self) -> bool:
        return bool(self.space) or stops_early(self.model, self.fixed)

    def updated(self, values: dict[str, Any], *location: str) -> Recipe:
        """With these values fixed, or these lists and ranges searched."""
        fixed, space = dict(self.fixed), dict(self.space)
        for name, value in values.items():
            key = ".".join([*location, name])
            fields = self.model.Settings.model_fields
            if name not in fields:
                advice = suggestion(name, fields) if fields else "This model has no settings."
                raise InputError(f"{key}: unknown key. {advice}")
            fixed.pop(name, None)
            space.pop(name, None)
            is_container = get_origin(fields[name].annotation) or fields[name].annotation
            if isinstance(value, list | dict) and is_container not in (list, tuple, dict):
                space[name] = self._search(name, value, key)
            else:
                fixed[name] = self._checked(name, value, key)
        return replace(self, fixed=fixed, space=space)

    def to_json(self) -> dict[str, Any]:
        space = {name: asdict(values) for name, values in self.space.items()}
        return {"model": self.path, "fixed": self.fixed, "space": space}

    def _checked(self, name: str, value: Any, key: str) -> Any:
        field = self.model.Settings.model_fields[name]
        if isinstance(value, bool) and field.annotation in (int, float):
            raise InputError(f"{key}: should be a number, not {value!r}.")
        kind: Any = Annotated[field.annotation, *field.metadata, None]
        adapter = TypeAdapter[Any](kind, config={"allow_inf_nan": False})
        try:
            return adapter.dump_python(adapter.validate_python(value), mode="json")
        except ValidationError as error:
            raise InputError(describe(error, Settings, key)) from None

    def _search(self, name: str, value: list | dict, key: str) -> Range | Choice:
        if name == "epochs":
            raise InputError(f"{key}: give one number, or leave it to early stopping.")
        if isinstance(value, list):
            if not value:
                raise InputError(f"{key}: the list of values to try is empty.")
            return Choice(tuple(dict.fromkeys(self._checked(name, each, key) for each in value)))
        try:
            entry = RangeEntry.model_validate(value)
        except ValidationError as error:
            raise InputError(describe(error, RangeEntry, key)) from None
        low, high = (self._checked(name, end, key) for end in (entry.low, entry.high))
        if low >= high or (entry.log and low <= 0):
            raise InputError(f"{key}: low must be below high, and above 0 for a log range.")
        return Range(low, high, entry.log, entry.step or (1 if isinstance(low, int) else None))


def make_recipe(name: str, entry: ModelEntry, dataset: str, row: dict[str, Any]) -> Recipe:
    """An entry's recipe on one dataset. `row` of a settings table fills what it leaves open."""
    path = _class_path(name, entry)
    try:
        model = model_class(path)
    except InputError as error:
        raise InputError(f"models.{name}.class: {error}") from None
    if isabstract(model):
        lacking = ", ".join(sorted(model.__abstractmethods__))
        raise InputError(f"models.{name}.class: {path} lacks the methods {lacking}.")
    fields = model.Settings.model_fields
    recipe = Recipe(path, {}, search_space(model.Settings))
    recipe = recipe.updated(untuned_defaults(model.Settings), "models", name)
    given = (entry.model_extra or {}) | entry.per_dataset.get(dataset, {})
    recipe = recipe.updated(given, "models", name)
    filled = {
        key: value
        for key, value in row.items()
        if key in fields and not (key in given and key in recipe.fixed)
    }
    recipe = recipe.updated(filled, "tuning.table", dataset, name)
    by_stopping = {"epochs"} if issubclass(model, IterativeModel) else set()
    for key in fields.keys() - recipe.fixed.keys() - recipe.space.keys() - by_stopping:
        raise InputError(f"models.{name}.{key}: this key is required.")
    return recipe


def _class_path(name: str, entry: ModelEntry) -> str:
    if entry.class_ and entry.model:
        raise InputError(f"models.{name}: give `model` or `class`, not both.")
    kind = (entry.model or name).lower()
    if not entry.class_ and kind not in MODELS:
        raise InputError(f"models.{name}: unknown model {kind!r}. {suggestion(kind, MODELS)}")
    return entry.class_ or MODELS[kind]

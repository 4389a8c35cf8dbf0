"""A trained model in use, in the user's own ids."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from recprism.api.model_files import labels_of_run, model_path
from recprism.api.steering_result import Steering
from recprism.api.threads import on_own_threads
from recprism.dimensions.attribution import leading_dimensions
from recprism.dimensions.coded_model import CodedModel
from recprism.dimensions.controls import offset_of
from recprism.dimensions.description import describe_model
from recprism.dimensions.lensing import put_lens
from recprism.dimensions.settings import SteeringSettings
from recprism.dimensions.steering import measure_steering
from recprism.dimensions.stored import write_parts
from recprism.effectiveness.evaluation import evaluate_model
from recprism.effectiveness.names import USUAL_METRICS, spell_metric
from recprism.effectiveness.ranking import NO_ITEM, rank_encoded
from recprism.errors import InputError
from recprism.explanations.user import trace
from recprism.factors.kinds import factor_frame
from recprism.interactions.matrices import SplitMatrices, indicator
from recprism.items.labels import ItemLabels
from recprism.lenses.lens import Lens
from recprism.lenses.marks import mark
from recprism.lenses.settings import LensKind, LensSettings
from recprism.messages import checked, dimension_names
from recprism.models.ama import AMA
from recprism.models.base import as_array
from recprism.models.inference import encoded_chunks
from recprism.models.storage import TrainedModel, read_model_file
from recprism.settings import checked_seed

if TYPE_CHECKING:
    from recprism.api.split import Split

Id = str | int
Chunks = Iterable[tuple[slice, Any]]


class Recommender:
    """What `fit`, `tune` and `load_model` give. Ids are text; a number stands for its digits."""

    def __init__(
        self, trained: TrainedModel, labels: ItemLabels, lens: Lens | None = None, threads: int = 1
    ) -> None:
        self.trained = trained
        self.labels = labels
        self.lens = lens
        self.threads = threads

    @property
    def users(self) -> list[str]:
        return self.trained.users

    @property
    def items(self) -> list[str]:
        return self.trained.items

    @property
    def titles(self) -> dict[str, str]:
        return {
            item: title for item, title in zip(self.items, self.labels.titles, strict=True) if title
        }

    @property
    def settings(self) -> dict[str, Any]:
        """Those that the model was fitted with, defaults included."""
        return self.trained.model.settings.model_dump(mode="json")

    @on_own_threads
    def evaluate(
        self, split: Split, metrics: str | Iterable[str] = USUAL_METRICS
    ) -> dict[str, float]:
        """Ranking metrics on the test set of the split that the model was fitted on."""
        names = [metrics] if isinstance(metrics, str) else list(metrics)
        task = self._own(split).test_task
        means = evaluate_model(self.trained.model, task, list(map(spell_metric, names)))[1].means
        return {name: means[spell_metric(name)] for name in names}

    @on_own_threads
    def user_codes(self) -> pd.DataFrame:
        """Every user's code, indexed by user id, with the columns z1, z2, …"""
        codes = _by_id(self._coded.codes, self.users, "user")
        return mark(codes, self.lens.settings.kind, self._coded.twin) if self.lens else codes

    def item_vectors(self) -> pd.DataFrame:
        """Every item's vector, indexed by item id. A lens does not change them."""
        return _by_id(as_array(self.trained.model.item_vectors()), self.items, "item")

    @on_own_threads
    def with_lens(
        self,
        kind: LensKind,
        seed: int | None = None,
        *,
        factors: pd.DataFrame | None = None,
        **settings: Any,
    ) -> Recommender:
        """The same recommendations from a code on new axes: "ica", "tags" or "sae".

        The tags lens learns from the items' tags, or from `factors` indexed by user id. Keywords
        are the lens's settings, such as `dimensions`. The seed defaults to the model's.
        """
        chosen = checked(LensSettings, {"kind": kind} | settings)
        seed = self.trained.model.seed if seed is None else checked_seed(seed)
        own = None if factors is None else factor_frame(factors.rename(index=str, columns=str))
        lens = put_lens(self.trained, chosen, seed, self.labels.factors, own).lens
        return Recommender(self.trained, self.labels, lens, self.threads)

    @on_own_threads
    def describe(self, others: Iterable[Recommender | pd.DataFrame] = ()) -> pd.DataFrame:
        """A row for each dimension: its name, and the tags and items at its two ends.

        `stability` says how well it is found again in `others`: models, or their codes, from other
        seeds. Without them, an unsupervised lens is fitted again from two other starts.
        """
        codes = [each if isinstance(each, pd.DataFrame) else each.user_codes() for each in others]
        rows = describe_model(self._coded, self.labels, codes)
        return pd.DataFrame(rows).astype({"stability": float}).set_index("dimension")

    @on_own_threads
    def steering(self, split: Split, **settings: Any) -> Steering:
        """How well the dimensions steer towards each tag. Keywords are `users` and `rotations`."""
        chosen, seed = checked(SteeringSettings, settings), self.trained.model.seed
        groups = self.labels.factors
        return Steering.of(measure_steering(self._coded, self._own(split), groups, chosen, seed))

    @on_own_threads
    def recommend(
        self,
        user: Id | None = None,
        *,
        users: Iterable[Id] | None = None,
        items: Iterable[Id] | None = None,
        k: int = 10,
        steer: Mapping[str, float] | None = None,
    ) -> pd.DataFrame:
        """Rank, item, title and score of the best k items outside a history.

        The history is that of a `user`, or a new user's `items`. For a list of `users`, or for
        everybody if nothing is named, the frame also has the column `user`, and leaves out those
        who have no history. `steer` moves dimensions by standard deviations, as `{"z3": 2}` does;
        a dimension also answers to its name in `describe`.
        """
        if user is None and items is None:
            rows = self._rows_with_history(users)
            histories = self.trained.history[rows]
            chunks = encoded_chunks(self.trained.model, histories, rows)
            return self._frame(*self._rank(self._steered(chunks, steer), histories, k), rows)
        if users is not None:
            raise InputError("Give `users` alone, without `user` or `items`.")
        history, encoded = self._encode_one(user, items)
        return self._frame(*self._rank(self._steered([(slice(0, 1), encoded)], steer), history, k))

    @on_own_threads
    def explain(
        self,
        user: Id | None = None,
        *,
        items: Iterable[Id] | None = None,
        k: int = 10,
        reasons: int = 3,
        steer: Mapping[str, float] | None = None,
    ) -> pd.DataFrame:
        """Recommendations with, in `because`, the dimensions that raise each score most.

        Those are dicts of dimension, name, the user's value in deviations, and contribution.
        Without a lens, AMA gives the `facet` that scored each item instead, and the history items
        that this facet attends to most: dicts of item, title and attention.
        """
        coded = self._coded
        history, encoded = self._encode_one(user, items)
        [(rows, encoded)] = self._steered([(slice(0, 1), encoded)], steer)
        lists, scores = self._rank([(rows, encoded)], history, k)
        frame, best = self._frame(lists, scores), lists[lists != NO_ITEM]
        if isinstance(model := self.trained.model, AMA) and not (self.lens or steer):
            traced = trace(model, history, best)
            because = traced.reasons(self.items, self.labels.titles, reasons)
            return frame.assign(facet=traced.facets + 1, because=because)
        return frame.assign(because=leading_dimensions(coded, encoded, best, self._names, reasons))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, with the items' titles and tags, that `recprism.load_model` reads."""
        if (target := Path(path).expanduser()).is_dir():
            raise InputError(f"{path} is a folder. Name a file, such as {target / 'model.npz'}.")
        write_parts(target, self.trained, self.labels, self.lens)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        sizes = f"{len(self.users):,} users and {len(self.items):,} items"
        model = self.trained.model
        text = f"{model.display_name()}({settings}), fitted on {sizes} with seed {model.seed}"
        if not self.lens:
            return text
        kind, size = self.lens.settings.kind, len(self.lens.decoder)
        supervised = ", supervised" if kind == "tags" else ""
        return f"{text}; {kind} lens of {size} dimensions{supervised}"

    def _own(self, split: Split) -> SplitMatrices:
        has_same_ids = (split.users, split.items) == (self.users, self.items)
        if not has_same_ids or (split.matrices.history != self.trained.history).nnz:
            raise InputError(
                "The model was fitted on another split, so it may have seen this one's test set. "
                "Evaluate it on its own split, or fit it on this one."
            )
        return split.matrices

    def _steered(self, chunks: Chunks, steer: Mapping[str, float] | None) -> Chunks:
        if not steer:
            return chunks
        offset = offset_of(steer, self._coded.controls, lambda: self._names)
        return ((rows, self._coded.moved(encoded, offset)) for rows, encoded in chunks)

    def _rows_with_history(self, users: Iterable[Id] | None) -> np.ndarray:
        rows = np.arange(len(self.users)) if users is None else _find("user", users, self._user_ids)
        return rows[np.diff(self.trained.history.indptr)[rows] > 0]

    def _encode_one(self, user: Id | None, items: Iterable[Id] | None) -> tuple[csr_array, Any]:
        model = self.trained.model
        if user is not None and items is None:
            if not isinstance(user, str) and isinstance(user, Iterable):
                raise InputError("`user` is one id. Give a list as `users=`.")
            if not len(row := self._rows_with_history([user])):
                raise InputError(f"User {user!r} has only test interactions, and so no history.")
            history = self.trained.history[row]
            return history, model.encode(history, None if model.folds_in else row)
        if user is not None or items is None:
            raise InputError("Give either a user or a list of items.")
        columns = np.unique(_find("item", items, self._item_ids))
        if not len(columns):
            raise InputError("The list of items is empty.")
        history = indicator(np.zeros_like(columns), columns, (1, len(self.items)))
        return history, model.encode(history, None)

    def _rank(self, chunks: Chunks, histories: csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        return rank_encoded(self.trained.model.decode, chunks, histories, min(k, len(self.items)))

    def _frame(
        self, lists: np.ndarray, scores: np.ndarray, rows: np.ndarray | None = None
    ) -> pd.DataFrame:
        is_item = lists != NO_ITEM
        owners, places = np.nonzero(is_item)
        columns = {
            "rank": places + 1,
            "item": self._item_ids.array.take(lists[is_item]),
            "title": self._titles.array.take(lists[is_item]),
            "score": scores[is_item],
        }
        whose = {} if rows is None else {"user": self._user_ids.array.take(rows[owners])}
        return pd.DataFrame(whose | columns, copy=False)

    @cached_property
    def _coded(self) -> CodedModel:
        return CodedModel(self.trained, self.lens)

    @cached_property
    def _names(self) -> list[str]:
        return [row["name"] for row in describe_model(self._coded, self.labels, others=None)]

    @cached_property
    def _user_ids(self) -> pd.Index:
        return pd.Index(self.users)

    @cached_property
    def _item_ids(self) -> pd.Index:
        return pd.Index(self.items)

    @cached_property
    def _titles(self) -> pd.Index:
        return pd.Index(self.labels.titles)


def load_model(run: str | os.PathLike[str], device: str = "cpu") -> Recommender:
    """A saved model, or that of a folder `results/<study>/runs/<dataset>/<model>/<seed>`."""
    path = model_path(run)
    header, arrays = read_model_file(path)
    trained = TrainedModel.from_contents(header, arrays, device)
    is_labelled = "labels" in header
    labels = (
        ItemLabels.from_contents(header, arrays) if is_labelled else labels_of_run(path, trained)
    )
    return Recommender(trained, labels, Lens.from_contents(header, arrays))


def _by_id(values: np.ndarray, ids: list[str], kind: str) -> pd.DataFrame:
    return pd.DataFrame(
        values, pd.Index(ids, name=kind), dimension_names(values.shape[1]), copy=True
    )


def _find(kind: str, ids: Id | Iterable[Id], known: pd.Index) -> np.ndarray:
    wanted = [
        str(each)
        for each in (ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids])
    ]
    places = known.get_indexer(wanted)
    if unknown := [each for each, place in zip(wanted, places, strict=True) if place < 0]:
        raise InputError(
            f"Unknown {kind} id: {', '.join(map(repr, unknown[:10]))}. It is not in the data or "
            f"was filtered out. The model knows {len(known):,} {kind}s, such as "
            f"{', '.join(map(repr, known[:3]))}."
        )
    return places

"""A trained model in use, in the user's own ids."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from recprism.api.model_files import labels_of_run, model_path
from recprism.effectiveness.evaluation import evaluate_model
from recprism.effectiveness.names import USUAL_METRICS, spell_metric
from recprism.effectiveness.ranking import NO_ITEM, rank_encoded
from recprism.errors import InputError
from recprism.explanations.user import trace
from recprism.interactions.matrices import indicator
from recprism.items.labels import ItemLabels
from recprism.models.ama import AMA
from recprism.models.base import as_array
from recprism.models.inference import dimension_names, encoded_chunks, user_codes
from recprism.models.storage import TrainedModel, read_model_file, write_model_file

if TYPE_CHECKING:
    from recprism.api.split import Split

Id = str | int


class Recommender:
    """What `fit`, `tune` and `load_model` give. Ids are text; a number stands for its digits."""

    def __init__(self, trained: TrainedModel, labels: ItemLabels) -> None:
        self.trained = trained
        self.labels = labels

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

    def evaluate(
        self, split: "Split", metrics: str | Iterable[str] = USUAL_METRICS
    ) -> dict[str, float]:
        """Ranking metrics on the test set of the split that the model was fitted on."""
        names = [metrics] if isinstance(metrics, str) else list(metrics)
        task = split.matrices.test_task
        has_same_ids = (split.users, split.items) == (self.users, self.items)
        if not has_same_ids or (task.histories != self.trained.history).nnz:
            raise InputError(
                "The model was fitted on another split, so it may have seen this one's test set. "
                "Evaluate it on its own split, or fit it on this one."
            )
        means = evaluate_model(self.trained.model, task, list(map(spell_metric, names)))[1].means
        return {name: means[spell_metric(name)] for name in names}

    def user_codes(self) -> pd.DataFrame:
        """Every user's code, indexed by user id, with the columns z1, z2, …"""
        model = self.trained.model
        if not model.has_codes:
            raise InputError(f"{model.display_name()} has no user codes.")
        return _by_id(user_codes(model, self.trained.history), self.users, "user")

    def item_vectors(self) -> pd.DataFrame:
        """Every item's vector, indexed by item id."""
        return _by_id(as_array(self.trained.model.item_vectors()), self.items, "item")

    def recommend(
        self,
        user: Id | None = None,
        *,
        users: Iterable[Id] | None = None,
        items: Iterable[Id] | None = None,
        k: int = 10,
    ) -> pd.DataFrame:
        """Rank, item, title and score of the best k items outside a history.

        The history is that of a `user`, or a new user's `items`. For a list of `users`, or for
        everybody if nothing is named, the frame also has the column `user`, and leaves out those
        who have no history.
        """
        if user is None and items is None:
            rows = self._rows_with_history(users)
            histories = self.trained.history[rows]
            chunks = encoded_chunks(self.trained.model, histories, rows)
            return self._frame(*self._rank(chunks, histories, k), rows)
        if users is not None:
            raise InputError("Give `users` alone, without `user` or `items`.")
        history, encoded = self._encode_one(user, items)
        return self._frame(*self._rank([(slice(0, 1), encoded)], history, k))

    def explain(
        self,
        user: Id | None = None,
        *,
        items: Iterable[Id] | None = None,
        k: int = 10,
        reasons: int = 3,
    ) -> pd.DataFrame:
        """AMA's recommendations, with the `facet` that scored each and, in `because`, the
        history items that this facet attends to most: dicts of item, title and attention."""
        model = self.trained.model
        if not isinstance(model, AMA):
            raise InputError(
                f"Only AMA explains its recommendations, and this is {model.display_name()}."
            )
        history, encoded = self._encode_one(user, items)
        lists, scores = self._rank([(slice(0, 1), encoded)], history, k)
        traced = trace(model, history, lists[lists != NO_ITEM])
        because = [
            [
                {"item": self.items[item], "title": self.labels.titles[item], "attention": share}
                for item, share in traced.behind(facet, reasons)
            ]
            for facet in traced.facets
        ]
        return self._frame(lists, scores).assign(facet=traced.facets + 1, because=because)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, with the items' titles and tags, that `recprism.load_model` reads."""
        if (target := Path(path).expanduser()).is_dir():
            raise InputError(f"{path} is a folder. Name a file, such as {target / 'model.npz'}.")
        header, arrays = self.trained.to_contents()
        own_header, own_arrays = self.labels.to_contents()
        write_model_file(target, header | own_header, arrays | own_arrays)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        sizes = f"{len(self.users):,} users and {len(self.items):,} items"
        model = self.trained.model
        return f"{model.display_name()}({settings}), fitted on {sizes} with seed {model.seed}"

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

    def _rank(
        self, chunks: Iterable[tuple[slice, Any]], histories: csr_array, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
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
    if "labels" in header:
        return Recommender(trained, ItemLabels.from_contents(header, arrays))
    return Recommender(trained, labels_of_run(path, trained))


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

"""A trained model in use: recommendations and their explanations, in the user's own ids."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from recprism.effectiveness.ranking import NO_ITEM, best_unseen
from recprism.errors import InputError
from recprism.explanations.user import trace
from recprism.files import read_pairs
from recprism.interactions.matrices import indicator
from recprism.models.ama import AMA
from recprism.models.storage import TrainedModel

Id = str | int


class Recommender:
    """Recommends for a `user` whom the model was trained on, or for a new list of `items`."""

    def __init__(self, trained: TrainedModel, titles: dict[str, str]) -> None:
        self.trained = trained
        self.titles = titles

    def recommend(
        self, user: Id | None = None, *, items: Iterable[Id] | None = None, k: int = 10
    ) -> pd.DataFrame:
        """Rank, item, title and score of the best k items outside the history."""
        return self._frame(*self._rank(*self._history(user, items), k))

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
            name = model.title or type(model).__name__
            raise InputError(f"Only AMA explains its recommendations, and this is {name}.")
        history, row = self._history(user, items)
        best, scores = self._rank(history, row, k)
        traced = trace(model, history, best)
        because = [
            [self._named(item) | {"attention": share} for item, share in traced.behind(f, reasons)]
            for f in traced.facets
        ]
        return self._frame(best, scores).assign(facet=traced.facets + 1, because=because)

    def _history(
        self, user: Id | None, items: Iterable[Id] | None
    ) -> tuple[csr_array, np.ndarray | None]:
        if (user is None) == (items is None):
            raise InputError("Give either a user or a list of items.")
        if user is not None:
            row = _find("user", [user], self._user_rows)
            return self.trained.history[row], row
        listed = [items] if isinstance(items, Id) else list(items if items is not None else ())
        if not listed:
            raise InputError("The list of items is empty.")
        columns = np.unique(_find("item", listed, self._item_columns))
        return indicator(np.zeros_like(columns), columns, (1, len(self.trained.items))), None

    def _rank(
        self, history: csr_array, row: np.ndarray | None, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}.")
        model = self.trained.model
        scores = model.decode(model.encode(history, None if model.folds_in else row))
        best, values = best_unseen(scores, history, slice(0, 1), min(k, history.shape[1]))
        return best[best != NO_ITEM], values[best != NO_ITEM]

    def _frame(self, best: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
        frame = pd.DataFrame(map(self._named, best), columns=["item", "title"])
        frame.insert(0, "rank", frame.index + 1)
        return frame.assign(score=scores)

    def _named(self, column: int) -> dict[str, str | float]:
        item = self.trained.items[column]
        return {"item": item, "title": self.titles.get(item, "")}

    @cached_property
    def _user_rows(self) -> dict[str, int]:
        return {user: row for row, user in enumerate(self.trained.users)}

    @cached_property
    def _item_columns(self) -> dict[str, int]:
        return {item: column for column, item in enumerate(self.trained.items)}


def load_model(run: str | Path, device: str = "cpu") -> Recommender:
    """The model of `results/<study>/runs/<dataset>/<model>/<seed>`, or of a copied model.npz."""
    path = Path(run) / "model.npz" if Path(run).is_dir() else Path(run)
    if not path.exists():
        raise InputError(
            f"{path} does not exist. Give a folder such as results/demo/runs/films/ama/41."
        )
    dataset = path.resolve().parent.parent.parent
    titles = dataset.parent.parent / "data" / dataset.name / "titles.parquet"
    named = dict(read_pairs(titles, "item", "title")) if titles.exists() else {}
    return Recommender(TrainedModel.read(path, device), named)


def _find(kind: str, ids: Sequence[Id], places: dict[str, int]) -> np.ndarray:
    if unknown := [str(each) for each in ids if str(each) not in places]:
        examples = ", ".join(repr(known) for known, _ in zip(places, range(3), strict=False))
        raise InputError(
            f"Unknown {kind} id: {', '.join(map(repr, unknown[:10]))}. It is not in the data or "
            f"was filtered out. The model knows {len(places):,} {kind}s, such as {examples}."
        )
    return np.array([places[str(each)] for each in ids])

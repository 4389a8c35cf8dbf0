"""Where a search keeps its trials: `<search, data and seed>/<code>.json` among the journals."""

import logging
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from recprism.effectiveness.metrics import evaluate, longest_cutoff
from recprism.effectiveness.ranking import NO_ITEM
from recprism.errors import InputError
from recprism.files import digest
from recprism.interactions.matrices import Task
from recprism.models.base import class_path, matrix_digest
from recprism.tuning.journal import is_of_this_release
from recprism.tuning.migration import adopt_earlier_journal
from recprism.tuning.search import Search

log = logging.getLogger(__name__)
_JOURNALS = "[!.]*.json"


def find_journal(folder: Path, search: Search, task: Task, code: str, earlier: Path) -> Path:
    """The journal that this search continues, or begins. It says why if trials are repeated.

    `code` is a digest of the search's code, and `earlier` the run's folder of format 1 journals.
    """
    home = folder / _search_name(search, task)
    journal = home / f"{digest([code, _metric_on_fixed_lists(search.tuning.metric, task)])}.json"
    if journal.exists():
        return journal
    others = sorted(home.glob(_JOURNALS))
    if any(map(_is_known_to_be_of_this_release, others)):
        log.warning(
            "The search starts again, because the code of the model, of the search or of %s has "
            "changed since its trials ran. They are kept in case that code comes back.",
            search.tuning.metric,
        )
    else:
        adopt_earlier_journal(others or sorted(earlier.glob(_JOURNALS)), journal, search, task)
    return journal


def _is_known_to_be_of_this_release(journal: Path) -> bool:
    with suppress(InputError):  # the migration reports a damaged one
        return is_of_this_release(journal)
    return False


def _search_name(search: Search, task: Task) -> str:
    """The budget is left out, since a larger one continues the same journal."""
    fixed = dict(search.fixed)
    # Where the setting changes nothing, a search keeps the name that release 0.3.0 gave it.
    is_averaged = fixed.get("average_weights")
    if is_averaged is None or not (is_averaged or search.tuning.prune):
        fixed.pop("average_weights", None)
    return digest(
        {
            "model": class_path(search.model),
            "fixed": fixed,
            "space": {name: asdict(values) for name, values in search.space.items()},
            "tuning": search.tuning.model_dump(exclude={"trials", "table"}),
            "seed": search.seed,
            "precision": search.precision,
            "data": [matrix_digest(m) for m in (task.training, task.histories, task.targets)],
            "folds_in": task.folds_in,
        }
    )


def _metric_on_fixed_lists(metric: str, task: Task) -> str:
    """Stands for the metric's code, so that adding other metrics beside it loses no trial.

    Each user's list is a run of consecutive items that passes one of the user's targets.
    """
    targets, k = task.targets, longest_cutoff([metric])
    n_users, n_items = targets.shape
    first_target = np.concatenate([targets.indices, [0]])[targets.indptr[:-1]]
    lists = ((first_target - np.arange(n_users) % (k + 1))[:, None] + np.arange(k)) % n_items
    lists[:, n_items:] = NO_ITEM
    return f"{evaluate(lists, targets, [metric]).means.get(metric, 0):.9g}"

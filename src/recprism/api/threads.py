"""How many threads a call from Python computes on.

One is the default, as in a study: the last digits of a sum depend on how it is divided, and threads
that wait for each other on a busy machine are many times slower than one.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from importlib import import_module
from typing import Concatenate, Protocol

from threadpoolctl import ThreadpoolController

from recprism.models.base import Model
from recprism.training.trainer import GradientModel


class _HasThreads(Protocol):
    threads: int


@contextmanager
def limited_threads(count: int, model: type[Model] | None = None) -> Iterator[None]:
    """For BLAS, and for torch if it is loaded or `model` is about to load it."""
    if model and issubclass(model, GradientModel):
        import_module("torch")
    with ExitStack() as undo:
        if torch := sys.modules.get("torch"):
            undo.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(count)
        undo.enter_context(_blas().limit(limits=count))
        yield


def on_own_threads[Owner: _HasThreads, **Arguments, Result](
    method: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Runs a method on as many threads as its object's `threads`."""

    @wraps(method)
    def limited(self: Owner, /, *args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with limited_threads(self.threads):
            return method(self, *args, **keywords)

    return limited


@cache  # finding the libraries takes longer than one recommendation
def _blas() -> ThreadpoolController:
    import_module("scipy.linalg")  # which brings a BLAS of its own
    return ThreadpoolController().select(user_api="blas")

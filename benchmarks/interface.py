"""Each call of the Python interface on real data, in processor seconds and allocated memory."""

import tempfile
import tracemalloc
from pathlib import Path

import recprism
from benchmarks import timing
from benchmarks.shapes import real_dataset
from benchmarks.timing import print_header, print_row
from recprism.effectiveness.ranking import top_items

NAMES = ("ml-1m", "citeulike-a")


def allocated_mb(work):
    """The peak of what Python and NumPy allocate. The models here use no torch."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def measure(name):
    data = real_dataset(name)
    split = data.split()
    model, factors = recprism.fit("ials", split, latent_dim=20, epochs=3), split.factors()
    trained = model.trained
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.npz"
        calls = {
            "Dataset": lambda: real_dataset(name),
            "split": data.split,
            "factors": split.factors,
            "fit, 3 epochs": lambda: recprism.fit("ials", split, latent_dim=20, epochs=3),
            "tune PureSVD, 5 trials": lambda: recprism.tune(
                "puresvd", split, trials=5, progress=False
            ),
            "evaluate": lambda: model.evaluate(split),
            "user_codes": lambda: recprism.Recommender(trained, model.labels).user_codes(),
            "item_vectors": model.item_vectors,
            "recommend, one user": lambda: model.recommend(model.users[0]),
            "recommend, all users": model.recommend,
            "the workflow's ranking": lambda: top_items(trained.model, trained.history, 10),
            "save": lambda: model.save(path),
            "load_model": lambda: recprism.load_model(path),
            "audit without nulls": lambda: recprism.audit(
                model.user_codes(), factors, rotations=0, shuffles=0
            ),
        }
        found = {
            call: (timing.seconds(work, 5), allocated_mb(work)) for call, work in calls.items()
        }
    return found, 4 * len(model.users) * len(model.items) / 2**20


def main():
    results = [timing.apart(measure, name)[0] for name in NAMES]
    print_header("Call", *(f"{name}: {unit}" for name in NAMES for unit in ("s", "MB")))
    for call in results[0][0]:
        print_row(call, *(value for found, _ in results for value in found[call]))
    print_row("users × items in float32", *(cell for _, dense in results for cell in ("", dense)))


if __name__ == "__main__":
    main()

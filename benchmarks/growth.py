"""Peak memory of the largest settings at GoodReads-Children's size, and time as users grow.

All users' rows are loaded, and the first batches trained and ranked: later ones reuse the memory.
"""

import numpy as np

from benchmarks.shapes import label, matrices
from benchmarks.timing import apart, print_header, print_row, seconds
from benchmarks.training import build
from recprism.effectiveness.ranking import top_items
from recprism.models.base import IterativeModel

SHAPE = "goodreads-children"
DEEPEST = {"hidden_layers": 4, "latent_dim": 20, "batch_size": 1024}
LARGEST = dict.fromkeys(
    ("toppop", "puresvd", "multidae", "multivae", "betavae", "macridvae"), DEEPEST
)


def work(name, train):
    model = build(name, LARGEST[name])
    if isinstance(model, IterativeModel):
        model.start(train)
        model.count_examples = lambda: 2048
        model.run_epoch()
    else:
        model.fit(train)
    top_items(model, train[:2048], 100)
    # A job also holds every user's list.
    return np.ones((train.shape[0], 100), np.int32).size


def epoch(train):
    model = build("multivae", {"hidden_layers": 0})
    model.start(train)
    return seconds(model.run_epoch, repeats=2)


def main():
    train = matrices(SHAPE)[0]
    print_header(label(SHAPE), "Peak MB")
    for name in LARGEST:
        print_row(name, round(apart(work, name, train)[1]))
    print_header("Users", "MultiVAE, s / epoch", "µs / user")
    for users in (train.shape[0] // share for share in (8, 4, 2, 1)):
        taken = apart(epoch, train[:users])[0]
        print_row(users, taken, round(1e6 * taken / users))


if __name__ == "__main__":
    main()

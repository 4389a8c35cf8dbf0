"""The default search with 15 trials beside the exhaustive one with 30, on validation ndcg@100.

    RECPRISM_REFERENCE=FOLDER python -m benchmarks.tuning

Time is the processor time of the trials. With --journals, an interrupted run continues.
"""

import argparse
import os
from itertools import product
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

import recprism
from benchmarks.timing import print_header, print_row
from recprism.study.model_entries import ModelEntry, make_recipe
from recprism.tuning.search import Search
from recprism.tuning.settings import TuningSettings

SEARCHES = {
    "default": TuningSettings(trials=15),
    "exhaustive": TuningSettings(trials=30, prune=False),
}


def dense_part(name):
    """Filtered until an exhaustive search takes minutes."""
    folder = Path(os.environ["RECPRISM_REFERENCE"]) / "data"
    if name == "ml-latest-small":
        path = folder / f"{name}.zip"
        return recprism.Dataset(
            source=name, path=path, min_item_interactions=20, min_user_interactions=10
        )
    path = folder / name / "interactions.csv.gz"
    return recprism.Dataset(path, min_item_interactions=30, min_user_interactions=5)


def score_and_seconds(model, task, tuning, seed, journal):
    recipe = make_recipe(model, ModelEntry(), "", {})
    search = Search(recipe.model, recipe.fixed, recipe.space, tuning, seed)
    trials = search.run(task, journal)
    return search.outcome(trials)["score"], sum(trial.seconds for trial in trials)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", nargs="+", default=["ml-latest-small", "citeulike-a"])
    parser.add_argument("--models", nargs="+", default=["multidae", "multivae", "betavae"])
    parser.add_argument("--searches", nargs="+", choices=SEARCHES, default=list(SEARCHES))
    parser.add_argument("--seed", type=int, default=53)
    parser.add_argument("--journals", type=Path)
    args = parser.parse_args()

    torch.set_num_threads(1)
    threadpool_limits(1)
    print_header("Data", "Model", "Search", "Validation", "Seconds")
    for dataset in args.datasets:
        task = dense_part(dataset).split(seed=args.seed).matrices.validation_task
        for model, name in product(args.models, args.searches):
            journal = args.journals and args.journals / f"{dataset}-{model}-{args.seed}-{name}.json"
            score, seconds = score_and_seconds(model, task, SEARCHES[name], args.seed, journal)
            print_row(dataset, model, name, f"{score:.4f}", round(seconds))


if __name__ == "__main__":
    main()

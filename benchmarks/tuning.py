"""Default tuning beside the exhaustive search, with the same number of trials.

    python -m benchmarks.tuning results/ml-1m/data/ml-1m/41/split.parquet multivae --seed 41

Time is the processor time of the trials. With --journals, an interrupted run continues: give
each dataset and --entry a folder of its own.
"""

import argparse
from collections import Counter
from pathlib import Path

import yaml
from threadpoolctl import threadpool_limits

from recprism.effectiveness.metrics import evaluate
from recprism.effectiveness.ranking import top_items
from recprism.interactions.matrices import SplitMatrices
from recprism.study.model_entries import ModelEntry, make_recipe
from recprism.tuning.search import Search
from recprism.tuning.settings import TuningSettings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path, help="a split.parquet that the workflow wrote")
    parser.add_argument("model")
    parser.add_argument("--seed", type=int, default=41)
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--max-epochs", type=int, default=500)
    parser.add_argument("--entry", type=yaml.safe_load, default={}, help="as under `models:`")
    parser.add_argument("--journals", type=Path)
    parser.add_argument("--searches", nargs="+", default=["exhaustive", "default"])
    args = parser.parse_args()

    import torch

    torch.set_num_threads(1)
    threadpool_limits(1)
    split = SplitMatrices.read(args.split)
    recipe = make_recipe(args.model, ModelEntry(**args.entry), "", {})
    for name in args.searches:
        tuning = TuningSettings(
            trials=args.trials, max_epochs=args.max_epochs, prune=name == "default"
        )
        search = Search(recipe.model, recipe.fixed, recipe.space, tuning, args.seed)
        journal = args.journals and args.journals / f"{args.model}-{args.seed}-{name}.json"
        trials = search.run(split.validation_task, journal)
        outcome = search.outcome(trials)
        settings, validation = outcome["settings"], outcome["score"]
        model = recipe.model(settings, args.seed)
        model.fit(split.history)
        test = evaluate(top_items(model, split.history, 100), split.test, ["ndcg@100"]).means
        print(
            f"{args.model} seed {args.seed} {name}: {sum(t.seconds for t in trials):.0f} s, "
            f"{sum(t.curve[-1][0] for t in trials if t.curve)} epochs, "
            f"{dict(Counter(t.status for t in trials))}, validation {validation:.4f}, "
            f"test ndcg@100 {test['ndcg@100']:.4f}, {settings}",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""How often the correlation tests reject at 5%: the paper's, and the permutation of seeds."""

import argparse
import os
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import print_header, print_row
from recprism.summary.correlations import Correlation

SPREADS = np.array([[1], [1], [2], [4], [10]])
SEEDS = 5


def correlated(*grids, by="dataset"):
    """The correlation of two grids of subjects × seeds, with a third held constant if given."""
    subjects, seeds = np.indices(grids[0].shape).reshape(2, -1)
    found = Correlation(by, "", "x", "y")
    found.estimate(list(map(str, subjects)), seeds, np.column_stack([g.ravel() for g in grids]))
    return found


def rejections(draw, trials, by="dataset"):
    """The shares of trials in which the paper's p and the permutation's are under 0.05."""
    rng = np.random.default_rng(0)
    found = [correlated(*draw(rng), by=by) for _ in range(trials)]
    return np.mean([(each.p < 0.05, each.p_permutation < 0.05) for each in found], axis=0)


def noise(rng):
    return SPREADS * rng.normal(size=(len(SPREADS), SEEDS))


def seed_effect(rng):
    return 4 * rng.normal(size=SEEDS)


def unequal_spreads(rng):
    return noise(rng), noise(rng)


def seed_effect_on_each(rng):
    return noise(rng) + seed_effect(rng), noise(rng) + seed_effect(rng)


def one_seed_effect_on_both(rng):
    effect = seed_effect(rng)
    return noise(rng) + effect, noise(rng) + effect


def code_size_behind_both(rng):
    size = noise(rng)
    return *(size + each for each in seed_effect_on_each(rng)), size


def true_link(rng, r=0.8):
    x, other = seed_effect_on_each(rng)
    return x, r * x + (1 - r * r) ** 0.5 * other


NULLS = (unequal_spreads, seed_effect_on_each, one_seed_effect_on_both, code_size_behind_both)


def published_grids(reference):
    """For each dataset and measure, disentanglement and that measure as models × seeds."""
    runs = pd.read_csv(Path(reference) / "reference/study-runs.csv")
    grids = runs.pivot(index=["dataset", "model"], columns="seed")
    return {
        (dataset, measure): [grids[n].loc[dataset].to_numpy() for n in ("disentanglement", measure)]
        for dataset in runs.dataset.unique()
        for measure in ("lime_global", "shap_global")
    }


def permuted(x, y):
    """Two ways to make a true null of real runs."""
    return {
        "within models": lambda rng: (x, rng.permuted(y, axis=1)),
        "whole seeds": lambda rng: (x, rng.permutation(y, axis=1)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    draws = {draw.__name__: draw for draw in (*NULLS, true_link)}
    if reference := os.environ.get("RECPRISM_REFERENCE"):
        for key, grids in published_grids(reference).items():
            draws |= {", ".join([*key, way]): draw for way, draw in permuted(*grids).items()}
    print_header("Runs", "The paper's test", "Permutation")
    for name, draw in draws.items():
        print_row(name, *(f"{share:.1%}" for share in rejections(draw, trials)))
    shares = rejections(unequal_spreads, trials, by="model")
    print_row("unequal_spreads, datasets as subjects", *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    main()

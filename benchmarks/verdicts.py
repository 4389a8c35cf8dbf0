"""How often the verdict is "above" when it should be, and when it should not.

codes   whole measurements of generated codes, with the default settings
seeds   the rule alone, on five seeds that share none, some or all of their luck
"""

import argparse
from collections import Counter

import numpy as np
import pandas as pd
from scipy.stats import ortho_group

from benchmarks.timing import print_header, print_row
from recprism.measures.measure import measure
from recprism.measures.names import MEASURES
from recprism.measures.settings import MeasureSettings
from recprism.measures.verdicts import judge

USERS, DIMENSIONS = 400, 6
THRESHOLDS = [0, 0.4, 0.8]
OF_AXES = [name for name in MEASURES if name != "informativeness"]


def sparse_noise(causes, rng):
    """64 Gaussian numbers with the largest 4 kept."""
    codes = rng.normal(size=(USERS, 64))
    return np.where(codes >= np.sort(codes)[:, [-4]], codes, 0)


def dense_noise(causes, rng):
    return rng.normal(size=causes.shape)


def noisy_aligned(causes, rng):
    """Each dimension is one cause, under noise as strong as it is."""
    return causes + rng.normal(size=causes.shape)


def rotated_informative(causes, rng):
    return noisy_aligned(causes, rng) @ ortho_group.rvs(DIMENSIONS, random_state=rng)


CODES = (sparse_noise, dense_noise, rotated_informative, noisy_aligned)


def measures_above(make_codes, trial):
    """The measures that are above their nulls in one trial."""
    rng = np.random.default_rng([CODES.index(make_codes), trial])
    causes = rng.normal(size=(USERS, DIMENSIONS))
    factors = pd.DataFrame(causes[:, : len(THRESHOLDS)] > THRESHOLDS).add_prefix("f")
    codes = make_codes(causes, rng)
    dimensions = [f"z{number}" for number in range(codes.shape[1])]

    def above(names):
        asked = [f"{name}_p" for name in names]
        verdicts = measure(codes, dimensions, factors, MeasureSettings(), trial, asked).verdicts
        return [name for name, word in verdicts.items() if word == "above"]

    # Uninformative codes are above on nothing, which spares noise most of its cost.
    if make_codes in (sparse_noise, dense_noise):
        settings = MeasureSettings(rotations=0)
        gate = measure(codes, dimensions, factors, settings, trial, ["informativeness_p"])
        if gate.verdicts["informativeness"] != "above":
            return []
    return above(MEASURES)


def share_above(seeds, shared, excess, trials, rotations=8):
    """For an excess in deviations, where this share of a seed's luck is common to all seeds."""
    rng, found = np.random.default_rng(0), 0
    for _ in range(trials):
        luck = shared**0.5 * rng.normal() + (1 - shared) ** 0.5 * rng.normal(size=seeds)
        runs = [
            {
                "informativeness": {"score": 0.9, "shuffled": rng.normal(0.5, 0.01, 4)},
                "mig": {
                    "score": 0.3 + 0.02 * (own + excess),
                    "rotated": rng.normal(0.3, 0.02, rotations),
                    "shuffled": rng.normal(0.02, 0.002, 4),
                },
            }
            for own in luck
        ]
        found += judge("mig", runs).word == "above"
    return found / trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["codes", "seeds"])
    parser.add_argument("--trials", type=int, default=200)
    args = parser.parse_args()
    if args.part == "codes":
        print_header("Codes", *MEASURES)
        for make_codes in CODES:
            counts = Counter(n for t in range(args.trials) for n in measures_above(make_codes, t))
            print_row(make_codes.__name__, *(f"{counts[n] / args.trials:.1%}" for n in MEASURES))
        return
    print_header("Seeds", "Shared luck", "No excess", "2 deviations", "3 deviations")
    for seeds, shared in ((1, 1), (5, 0), (5, 0.5), (5, 1)):
        shares = (share_above(seeds, shared, excess, args.trials) for excess in (0, 2, 3))
        print_row(seeds, f"{shared:.0%}", *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    main()

"""Candidate lenses by how well they steer, on validation data alone; and what lenses cost.

steering   ELSA's code through each candidate, on the real datasets of RECPRISM_REFERENCE
speed      a lens, its description and steering, beside an audit of the same code
memory     the same at GoodReads-Children's size, on generated data
"""

import argparse

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import recprism
from benchmarks import shapes, timing
from benchmarks.timing import print_header, print_row

CANDIDATES = {
    "ica": {"kind": "ica"},
    "ica, 32": {"kind": "ica", "dimensions": 32},
    "sae": {"kind": "sae"},
    "sae, 2 active": {"kind": "sae", "active": 2},
    "sae, 32, 1 active": {"kind": "sae", "dimensions": 32, "active": 1},
    "sae, 16, 1 active": {"kind": "sae", "dimensions": 16, "active": 1},
    "sae, untrained": {"kind": "sae", "steps": 0},
    "tags": {"kind": "tags"},
}


def steering(names):
    """No value here uses the test set: `steering` counts tags in the lists, and no hits."""
    print_header("Data", "Ceiling", "No lens", *CANDIDATES)
    for name in names:
        split = shapes.real_dataset(name).split()
        model = recprism.fit("elsa", split, progress=False)
        models = [model, *(model.with_lens(**lens) for lens in CANDIDATES.values())]
        found = [each.steering(split, users=500, rotations=0) for each in models]
        print_row(name, found[0].steering_ceiling, *(each.steering for each in found))


def speed(name, settings):
    split = shapes.real_dataset("ml-1m").split()
    model = recprism.fit(name, split, progress=False, **settings)
    clear, factors = model.with_lens("ica"), split.factors()
    works = (
        lambda: model.with_lens("ica").describe(),
        lambda: clear.steering(split),
        lambda: recprism.audit(clear.user_codes(), factors),
    )
    return [timing.seconds(work, repeats=1) for work in works]


def memory(kind):
    train, rest = shapes.matrices("goodreads-children")
    tags = pd.DataFrame({"item": range(train.shape[1]), "tag": np.arange(train.shape[1]) % 18})
    split = recprism.Dataset(
        csr_array(train + rest), tags.assign(tag="tag " + tags.tag.astype(str))
    ).split()
    clear = recprism.fit("elsa", split, epochs=1, progress=False).with_lens(kind)
    return len(clear.describe()), clear.steering(split, rotations=0).steering


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["steering", "speed", "memory"])
    parser.add_argument("--data", nargs="+", default=["ml-1m", "citeulike-a", "yelp-2019"])
    parser.add_argument("--lenses", nargs="+", default=["ica", "tags", "sae"])
    args = parser.parse_args()
    if args.part == "steering":
        steering(args.data)
    elif args.part == "speed":
        print_header("Model", "ica and describe: s", "Steering: s", "Audit: s")
        for name, settings in (("multivae", {"latent_dim": 20}), ("elsa", {})):
            print_row(name, *timing.apart(speed, name, settings)[0])
    else:
        print_header("Lens", "Dimensions", "Peak MB")
        for kind in args.lenses:
            (dimensions, _), peak = timing.apart(memory, kind)
            print_row(kind, dimensions, round(peak))


if __name__ == "__main__":
    main()

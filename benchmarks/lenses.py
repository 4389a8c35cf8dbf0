"""What lenses gain on the real datasets of RECPRISM_REFERENCE, and what they cost.

steering   ELSA's code through each candidate lens, without test data
gains      ELSA's measures and steering with and without `ica`, beside their nulls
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
MEASURES = ["disentanglement", "completeness", "mig"]
ELSA = {"latent_dim": 128, "batch_size": 512, "learning_rate": 0.02, "epochs": 20}


def steering(names):
    """No value here uses the test set: `steering` counts tags in the lists, and no hits."""
    print_header("Data", "Ceiling", "No lens", *CANDIDATES)
    for name in names:
        split = shapes.real_dataset(name).split()
        model = recprism.fit("elsa", split, progress=False)
        models = [model, *(model.with_lens(**lens) for lens in CANDIDATES.values())]
        found = [each.steering(split, users=500, rotations=0) for each in models]
        print_row(name, found[0].steering_ceiling, *(each.steering for each in found))


def gains(names):
    print_header("Code", "ndcg@10", *MEASURES, "Steering", "Ceiling", "Test NDCG kept")
    for name in names:
        split = shapes.real_dataset(name).split()
        model = recprism.fit("elsa", split, progress=False, **ELSA)
        print_row(name, *scores_beside_nulls(model, split))
        print_row("+ ICA", *scores_beside_nulls(model.with_lens("ica"), split))


def scores_beside_nulls(model, split):
    audit = recprism.audit(model.user_codes(), split.factors(), rotations=5, shuffles=2)
    steered = model.steering(split)
    ndcg = steered.curve["ndcg@10"]
    return [
        model.evaluate(split, "ndcg@10")["ndcg@10"],
        *(
            f"{audit.values[m]:.3f} ({audit.values[f'{m}_rotated']:.3f}) {audit.verdicts[m]}"
            for m in MEASURES
        ),
        f"{steered.steering:.3f} ({steered.steering_rotated:.3f})",
        steered.steering_ceiling,
        f"{ndcg[1] / ndcg[0]:.0%}",
    ]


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
    parser.add_argument("part", choices=["steering", "gains", "speed", "memory"])
    parser.add_argument("--data", nargs="+", default=["ml-1m", "citeulike-a", "yelp-2019"])
    parser.add_argument("--lenses", nargs="+", default=["ica", "tags", "sae"])
    args = parser.parse_args()
    if args.part == "steering":
        steering(args.data)
    elif args.part == "gains":
        gains(args.data)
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

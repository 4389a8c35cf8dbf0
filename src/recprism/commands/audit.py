"""Measure embeddings made anywhere against binary factors, beside two nulls."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from recprism.errors import InputError
from recprism.files import atomic

_SETTINGS = {
    "rotations": (int, "N", "random rotations in the rotation null; 0 turns it off"),
    "shuffles": (int, "N", "shuffles among users in the shuffle null; 0 turns it off"),
    "probe": (str, "NAME", "boosted_trees (default), random_forest or logistic_regression"),
    "lime_samples": (int, "N", "neighbours per user, in place of the noise-free limit"),
    "shap": (str, "KIND", "path_dependent (default) or interventional"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("codes", type=Path, help="users × dimensions: .npy, CSV or Parquet")
    parser.add_argument("factors", type=Path, help="users × factors, each 0 or 1: the same formats")
    parser.add_argument("--json", action="store_true", help="print values and matrices as JSON")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="heat maps: .png, .pdf or .svg")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")
    for name, (kind, metavar, text) in _SETTINGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=text)


def run(args: Namespace) -> None:
    from recprism.measures.audit import audit

    if args.plot and args.plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"--plot needs a .png, .pdf or .svg file, not {args.plot}.")
    given = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    result = audit(args.codes, args.factors, args.seed, threads=args.threads, **given)
    print(json.dumps(result.to_dict(), indent=1) if args.json else result)
    if args.plot:
        with atomic(args.plot) as scratch:
            result.plot().savefig(scratch)

"""Measure embeddings made anywhere against factors, beside two nulls."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

import yaml

from recprism.errors import InputError
from recprism.files import atomic

_SETTINGS = {
    "lens": (str, "KIND", "give the codes new axes first: ica, tags or sae"),
    "rotations": (int, "N", "random rotations in the rotation null; 0 turns it off"),
    "shuffles": (int, "N", "shuffles among users in the shuffle null; 0 turns it off"),
    "probe": (str, "NAME", "boosted_trees (default), random_forest or logistic_regression"),
    "lime_samples": (int, "N", "neighbours per user, in place of the noise-free limit"),
    "shap": (str, "KIND", "path_dependent (default) or interventional"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("codes", type=_file, help="users × dimensions: an array or a table")
    parser.add_argument("factors", type=_file, help="users × factors: 0/1, classes or quantities")
    parser.add_argument(
        "--items",
        action="store_true",
        help="the codes are items' vectors, and the factors their tags",
    )
    parser.add_argument(
        "--categorical",
        nargs="+",
        default=[],
        metavar="NAME",
        help="factors whose numbers are classes",
    )
    parser.add_argument("--json", action="store_true", help="print values and matrices as JSON")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="heat maps: .png, .pdf or .svg")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")
    for name, (kind, metavar, text) in _SETTINGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=text)


def run(args: Namespace) -> None:
    from recprism.api.item_audit import audit_items
    from recprism.measures.audit import audit

    if args.plot and args.plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"--plot needs a .png, .pdf or .svg file, not {args.plot}.")
    given = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    if args.categorical:
        given["categorical"] = args.categorical
    measure = audit_items if args.items else audit
    result = measure(args.codes, args.factors, args.seed, threads=args.threads, **given)
    print(json.dumps(result.to_dict(), indent=1) if args.json else result)
    if args.plot:
        with atomic(args.plot) as scratch:
            result.plot().savefig(scratch)


def _file(argument: str) -> Any:
    """A path, or a path with reading settings as in `{path: model.pt, member: users}`."""
    if not argument.startswith("{") or Path(argument).exists():
        return Path(argument)
    try:
        return yaml.safe_load(argument)
    except yaml.YAMLError:
        raise ArgumentTypeError(f"{argument} is neither a file nor YAML.") from None

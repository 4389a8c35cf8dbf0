"""Write a commented config to start a study from."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from recprism.bundle import BUNDLE
from recprism.errors import InputError
from recprism.files import write_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "config", type=Path, nargs="?", default=Path("study.yaml"), help="default: study.yaml"
    )


def run(args: Namespace) -> None:
    if args.config.exists():
        raise InputError(f"{args.config} exists. Name another file.")
    write_text(args.config, (BUNDLE / "config/starter.yaml").read_text(encoding="utf-8"))
    path = shlex.quote(str(args.config))
    print(f"Wrote {path}. Edit it, then:")
    print(f"  recprism check {path}\n  recprism run {path}")

"""The `recprism` command."""

import sys
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

from recprism.errors import InputError

COMMANDS = ("init", "check", "run", "status", "audit", "describe", "recommend")


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(prog="recprism", description=import_module("recprism").__doc__)
    parser.add_argument("--version", action="version", version=version("recprism"))
    subparsers = parser.add_subparsers(dest="command", required=True)
    modules = {name: import_module(f"recprism.commands.{name}") for name in COMMANDS}
    for name, module in modules.items():
        options = getattr(module, "PARSER", {})
        module.add_arguments(subparsers.add_parser(name, help=module.__doc__, **options))
    args = parser.parse_args(arguments)
    try:
        modules[args.command].run(args)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")

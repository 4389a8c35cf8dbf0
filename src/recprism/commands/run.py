"""Run a study from any folder. Every argument goes to Snakemake."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from recprism.bundle import BUNDLE
from recprism.jobs.launch import SNAKEMAKE

# With no prefix for options, the parser takes Snakemake's for plain words.
PARSER = {"prefix_chars": "\0", "add_help": False}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*")


def run(args: Namespace) -> None:
    from recprism.study.config_file import read_config

    arguments = [part for argument in args.arguments for part in _parts(argument)]
    option = None
    for argument in arguments:
        if argument.startswith("-"):
            option = argument
        elif option in ("--configfile", "--configfiles"):
            read_config(Path(argument))  # Snakemake would not name the line of a mistake
    # A later --cores wins; --jobs and a profile set the cores themselves.
    is_set = any(argument.startswith(("-j", "--jobs", "--profile")) for argument in arguments)
    cores = [] if is_set else ["--cores=all"]
    os.execv(SNAKEMAKE[0], [*SNAKEMAKE, *cores, *arguments])


def _parts(argument: str) -> list[str]:
    is_joined = argument.startswith(("--configfile=", "--profile="))
    return [_shipped_if_absent(part) for part in argument.split("=", 1 if is_joined else 0)]


def _shipped_if_absent(path: str) -> str:
    """Lets `config/paper.yaml` and `profiles/slurm` work outside a checkout."""
    is_shipped = path.startswith(("config/", "profiles/")) and (BUNDLE / path).exists()
    return str(BUNDLE / path) if is_shipped and not Path(path).exists() else path

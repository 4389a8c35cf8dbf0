"""Run a study from any folder. Options that it does not know go to Snakemake."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from recprism.bundle import BUNDLE

# With no prefix for options, the parser takes Snakemake's for plain words.
PARSER = {"prefix_chars": "\0", "add_help": False}
USAGE = """\
usage: recprism run [STUDY.yaml] [TARGET ...] [OPTION ...]

Run a study, or the demo if none is named. Only jobs that are not up to date run.

options:
  --cores N           use at most N cores (default: all)
  --dry-run, -n       say which jobs would run and why
  --keep-going, -k    finish the other runs when one fails
  --profile FOLDER    submit the jobs to a cluster, as with profiles/slurm
  --snakemake-output  show Snakemake's own output in place of the progress

Every other option goes to Snakemake: see `snakemake --help`."""

# With these, the user asks for something that Snakemake prints, or for no run at all.
_SNAKEMAKES_OWN = re.compile(
    r"-[vpSDlt]|-[nkF]*p[nkF]*|--(version|verbose|printshellcmds|(d3)?dag|(rule|file)graph|lint"
    r"|(detailed-)?summary|list.*|report.*|unlock|touch|cleanup-.*|delete-.*|archive|containerize"
    r"|conda-(create|cleanup)-.*|debug.*|logger|no-hooks|generate-unit-tests)(=.*)?"
)
_DRY_RUN = re.compile(r"--dry-?run|-[kF]*n[kF]*")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*")


def run(args: Namespace) -> None:
    from recprism.commands.console import follow_run, show_plan
    from recprism.jobs.invocation import FORCING
    from recprism.jobs.launch import SNAKEMAKE, dry_run

    if {"-h", "--help"} & set(args.arguments):
        print(USAGE)
        return
    given = [part for argument in args.arguments for part in _parts(argument)]
    arguments = _with_cores(_with_configfile([a for a in given if a != "--snakemake-output"]))
    is_dry = any(map(_DRY_RUN.fullmatch, given))
    is_snakemakes = "--snakemake-output" in given or any(map(_SNAKEMAKES_OWN.fullmatch, given))
    # The records cannot say what a forced run would do.
    if is_snakemakes or (is_dry and any(map(FORCING.fullmatch, given))):
        os.execv(SNAKEMAKE[0], [*SNAKEMAKE, *arguments])
    elif is_dry:
        show_plan(dry_run(arguments))
    else:
        sys.exit(follow_run(arguments))


def _parts(argument: str) -> list[str]:
    is_joined = argument.startswith(("--configfile=", "--profile=", "--cores="))
    return [_shipped_if_absent(part) for part in argument.split("=", 1 if is_joined else 0)]


def _shipped_if_absent(path: str) -> str:
    """Lets `config/paper.yaml` and `profiles/slurm` work outside a checkout."""
    is_shipped = path.startswith(("config/", "profiles/")) and (BUNDLE / path).exists()
    return str(BUNDLE / path) if is_shipped and not Path(path).exists() else path


def _with_configfile(arguments: list[str]) -> list[str]:
    """A YAML file that follows no option which takes one is the study."""
    from recprism.study.config_file import read_config

    kept: list[str] = []
    studies, option = [], None
    for argument in arguments:
        is_yaml = argument.lower().endswith((".yaml", ".yml")) and "=" not in argument
        if argument.startswith("-"):
            option = argument
        elif option in ("--configfile", "--configfiles"):
            read_config(Path(argument))  # Snakemake would not name the line of a mistake
        elif is_yaml and not (kept and re.search("^--.*(config|profile)", kept[-1])):
            read_config(Path(argument))
            studies.append(argument)
            continue
        kept.append(argument)
    return [*kept, "--configfile", *studies] if studies else kept


def _with_cores(arguments: list[str]) -> list[str]:
    """All of the machine's cores, and never more: the jobs would only slow each other down."""
    from joblib import cpu_count

    if any(argument.startswith(("-j", "--jobs", "--profile")) for argument in arguments):
        return arguments  # these set the cores themselves
    kept: list[str] = []
    cores = cpu_count()
    for argument in (part for each in arguments for part in re.split(r"(?<=^-c)(?=\d)", each)):
        is_count = kept[-1:] in (["--cores"], ["-c"]) and argument.isdecimal()
        kept.append(str(min(int(argument), cores)) if is_count else argument)
    return [f"--cores={cores}", *kept]  # a later --cores wins

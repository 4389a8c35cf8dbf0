"""Show which runs of a study are finished, under way, waiting or failed."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from recprism.bundle import BUNDLE
from recprism.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    demo = BUNDLE / "config/config.yaml"
    parser.add_argument("config", type=Path, nargs="?", default=demo, help="default: the demo's")
    parser.add_argument(
        "--tables", action="store_true", help="also summarise the runs that are finished"
    )


def run(args: Namespace) -> None:
    from recprism.commands.console import follow_run
    from recprism.jobs.folder import is_claimed, study_folder
    from recprism.jobs.launch import dry_run
    from recprism.jobs.progress import run_progress
    from recprism.study.config import load_study

    study = load_study(args.config)
    options = ["--configfile", str(args.config), "--cores=all"]
    folder, pending = Path(study_folder(study.name)), dry_run(["runs", *options]).pending
    is_running = is_claimed(folder)
    runs = {run: run_progress(run, pending, is_running) for run in study.recipes}

    rows = [("dataset", "model", "seed", "state", "")]
    rows += [(*run[:2], str(run[2]), now.state, now.detail) for run, now in runs.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
    counts = Counter(now.state for now in runs.values())
    print(f"\n{folder}:", ", ".join(f"{n} {state}" for state, n in counts.items()), flush=True)

    if args.tables:
        unfinished = [run for run, now in runs.items() if now.state != "finished"]
        if len(unfinished) == len(runs):
            raise InputError("No run is finished, so there is nothing to summarise.")
        sys.exit(follow_run([*options, "--config", f"unfinished={json.dumps(unfinished)}"]))

"""Peak memory of a study's own jobs at GoodReads-Children's size, with the largest settings.

    python -m benchmarks.jobs FOLDER [MODEL ...]

Each model trains for one epoch. MultiVAE is searched for two trials, to show whether the first
one's memory is freed. An interrupted run continues.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks.growth import LARGEST, SHAPE
from benchmarks.shapes import matrices
from benchmarks.timing import print_header, print_row
from benchmarks.training import build

FACTORS = 14


def write_study(folder, names):
    train, held_out = matrices(SHAPE)
    users, items = (train + held_out).nonzero()
    pd.DataFrame({"user": users, "item": items}).to_parquet(folder / "pairs.parquet")
    tagged = np.argwhere(np.random.default_rng(0).random((train.shape[1], FACTORS)) < 0.45)
    pd.DataFrame(tagged, columns=["item", "tag"]).to_parquet(folder / "tags.parquet")
    models = {name: build(name, LARGEST[name]).settings.model_dump() for name in names}
    if "multivae" in models:
        models["multivae"]["learning_rate"] = [1e-3, 1e-4]
    dataset = {"interactions": "pairs.parquet", "tags": "tags.parquet"}
    study = {"seeds": [1], "datasets": {"large": dataset}, "models": models}
    study["measures"] = {"rotations": 1, "shuffles": 0}
    (folder / "jobs.yaml").write_text(yaml.safe_dump(study))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("models", nargs="*", default=list(LARGEST))
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    write_study(args.folder, args.models)
    command = [sys.executable, "-m", "recprism", "run", "jobs.yaml"]
    subprocess.run(command, cwd=args.folder, check=True)
    logs = args.folder / "results/jobs/logs"
    print_header("Job", "Seconds", "Peak MB")
    for path in sorted(logs.rglob("*.json")):
        record = json.loads(path.read_text())
        title = " ".join(path.relative_to(logs).with_suffix("").parts)
        print_row(title, round(record["seconds"]), record["peak_memory_mb"])


if __name__ == "__main__":
    main()

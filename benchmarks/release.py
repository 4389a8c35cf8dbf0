"""This checkout beside an earlier commit: MultiVAE's epoch, and that commit's demo as a study.

Both run in this environment. The study is timed by the clock, on all cores, so the machine must be
idle.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from scipy.sparse import save_npz

from benchmarks.shapes import label, matrices
from benchmarks.timing import ONE_THREAD, print_header, print_row
from recprism.jobs.records import all_records

RELEASE_0_2_0 = "c6b5f63"
ROUNDS = 3
EPOCH = """
import sys, time
from scipy.sparse import load_npz
from recprism.models.multivae import MultiVAE

model = MultiVAE({
    "hidden_layers": int(sys.argv[1]), "latent_dim": 16, "batch_size": 512,
    "learning_rate": 1e-3, "l2": 1e-4, "beta": 0.2, "epochs": 1,
})
model.start(load_npz("train.npz"))
times = []
for _ in range(5):
    started = time.process_time()
    model.run_epoch()
    times.append(time.process_time() - started)
print(min(times))
"""


def python(tree, folder, *arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(tree / "src")} | variables
    command = [sys.executable, *map(str, arguments)]
    options = {"cwd": folder, "env": environment, "stderr": subprocess.PIPE, "text": True}
    return subprocess.check_output(command, **options)


def epoch_seconds(trees, folder, layers):
    """Each tree's fastest epoch. They take turns, so that a busy moment harms both."""
    rounds = [
        [float(python(tree, folder, "-c", EPOCH, layers, **ONE_THREAD)) for tree in trees]
        for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def study_seconds(tree, folder, config):
    folder.mkdir()
    started = time.perf_counter()
    python(tree, folder, "-m", "recprism", "run", "--configfile", config)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=RELEASE_0_2_0)
    commit = parser.parse_args().commit
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trees = folder / "earlier", Path(__file__).parents[1]
        subprocess.run(["git", "clone", "--quiet", trees[1], trees[0]], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=trees[0], check=True)
        save_npz(folder / "train.npz", matrices("ml-1m")[0])

        print_header("Seconds", commit, "This checkout", "Ratio")
        for layers in (0, 1):
            before, now = epoch_seconds(trees, folder, layers)
            title = f"MultiVAE's epoch on {label('ml-1m')}, {layers} hidden layers"
            print_row(title, before, now, f"{before / now:.2f}×")
        config = trees[0] / "config/config.yaml"
        before, now = (study_seconds(t, folder / f"study-{n}", config) for n, t in enumerate(trees))
        print_row("The earlier demo's config", before, now, f"{before / now:.2f}×")
        own = study_seconds(trees[1], folder / "demo", trees[1] / "config/config.yaml")
        print_row("Each one's own demo", before, own, f"{before / own:.2f}×")

        by_rule = Counter()
        for record in all_records(folder / "study-1/results/demo"):
            by_rule[record["rule"]] += record["seconds"]
        print_header("Rule, with the earlier demo's config", "Seconds")
        for rule, seconds in by_rule.most_common(6):
            print_row(rule, round(seconds))


if __name__ == "__main__":
    main()

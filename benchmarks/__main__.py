"""What `make bench` runs. The modules and parts that it leaves out take long, and are run apart."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.shapes import SHAPES

RECBOLE = Path(".venv-recbole/bin/python")


def run(module, *arguments):
    print(f"\n## python -m benchmarks.{module}", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)


peer = ["--recbole", str(RECBOLE)] if RECBOLE.exists() else []
run("training", "--groups", "study", "corners", "--shapes", *SHAPES, *peer)
run("training", "--groups", "ama", "--shapes", "ml-1m", "yelp-2019")
run("precision")
run("ranking")
run("growth")
if reference := os.environ.get("RECPRISM_REFERENCE"):
    data = Path(reference) / "data"
    run("measures", "speed", "--movielens", data / "ml-1m.zip", data / "ml-10m/tags.dat")
    run("interface")
    run("lenses", "speed")
else:
    run("measures", "speed")
run("measures", "scale")
run("verdicts", "seeds", "--trials", "2000")
run("correlations")
with tempfile.TemporaryDirectory() as folder:
    run("loading", folder)

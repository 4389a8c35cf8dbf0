"""What `make bench` runs. The other modules take long or time nothing, and are run apart."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

RECBOLE = Path(".venv-recbole/bin/python")


def run(module, *arguments):
    print(f"\n## python -m benchmarks.{module}", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)


peer = ["--recbole", str(RECBOLE)] if RECBOLE.exists() else []
run("release")
run("training", "--groups", "study", "elsa", "--shapes", "ml-1m", "amazon-cd", *peer)
run("training", "--groups", "corners", "ama")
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
with tempfile.TemporaryDirectory() as folder:
    run("loading", folder)

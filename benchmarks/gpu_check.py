"""Every torch model on a GPU: held against the CPU, and timed beside plain PyTorch on the card.

It needs no download, and ends with an error if a check fails. `--device cpu` tries the script.
"""

import argparse
import sys
import time
import warnings

import numpy as np
import torch

from benchmarks.plain import OBJECTIVES
from benchmarks.shapes import label, matrices
from benchmarks.timing import print_header, print_row
from benchmarks.training import GROUPS, build, plain_step
from recprism.effectiveness.metrics import evaluate
from recprism.effectiveness.ranking import top_items
from recprism.models.base import as_array
from recprism.training.backend import repeatable, upload
from tests.models import examples

TRAIN, HELD_OUT = examples.clustered(n_users=600, n_items=300)
MOST_NDCG_GAP = 0.05  # the devices draw other random numbers, so they differ as two seeds do
LEAST_SAME_RANKS = 0.99  # scores that differ in their last digits may swap places
TIMED_STEPS = 5


def fitted(name, device):
    model = examples.build(name, precision="auto", device=device, epochs=10)
    model.fit(TRAIN)
    return model


def checks(name, device):
    """Each column's text, and whether it passes."""
    model, again, on_cpu = fitted(name, device), fitted(name, device), fitted(name, "cpu")
    lists = top_items(model, TRAIN, 10)
    gap = ndcg(lists) - ndcg(top_items(on_cpu, TRAIN, 10))
    repeats = all(torch.equal(again.weights[key], w) for key, w in model.weights.items())
    on_cpu.restore({key: as_array(weight) for key, weight in model.weights.items()})
    same = np.mean(top_items(on_cpu, TRAIN, 10) == lists)
    waits = count_waits(model) if device == "cuda" else 0
    return [
        (f"{gap:+.3f}", abs(gap) <= MOST_NDCG_GAP),
        (f"{same:.1%}", same >= LEAST_SAME_RANKS),
        ("yes" if repeats else "no", repeats),
        (str(waits), waits == 0),
    ]


def ndcg(lists):
    return evaluate(lists, HELD_OUT, ["ndcg@10"]).means["ndcg@10"]


def count_waits(model):
    """How often the host waits for the card in one step."""
    users = np.arange(32)
    batch = upload(users, model.torch_device)
    with warnings.catch_warnings(record=True) as caught, repeatable(model.torch_device):
        warnings.simplefilter("always")
        torch.cuda.set_sync_debug_mode("warn")
        model.take_step(model.loss, batch, users)
        torch.cuda.set_sync_debug_mode("default")
    return sum("called a synchronizing" in str(warning.message) for warning in caught)


def wall_seconds(work, device, repeats=1):
    """After one run that loads the kernels."""
    for count in (1, repeats):
        started = time.perf_counter()
        for _ in range(count):
            work()
        if device == "cuda":
            torch.cuda.synchronize()
    return (time.perf_counter() - started) / repeats


def timings(name, settings, train, device):
    model = build(name, settings, device=device)
    model.start(train)
    ours = wall_seconds(model.run_epoch, device)
    ranking = wall_seconds(lambda: top_items(model, train, 100), device)
    step, steps = plain_step(name, settings, train, device)
    plain = wall_seconds(step, device, TIMED_STEPS) * steps
    return ours, f"{plain / ours:.1f}×", ranking


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--users", type=int, help="time only the first users")
    args = parser.parse_args()
    if args.device == "cuda" and not torch.cuda.is_available():
        sys.exit("torch finds no CUDA device here.")
    print(torch.cuda.get_device_name() if args.device == "cuda" else "CPU", torch.__version__)

    print_header("Model", "ndcg@10 less the CPU's", "Ranks as the CPU's", "Repeats", "Waits / step")
    failed = []
    for name in OBJECTIVES:
        results = checks(name, args.device)
        print_row(name, *(text if passes else f"{text} FAILS" for text, passes in results))
        if not all(passes for _, passes in results):
            failed.append(name)

    print_header(label("ml-1m"), "s / epoch", "vs plain", "s / ranking")
    train = matrices("ml-1m")[0][: args.users]
    # RecVAE's epoch is four passes, which its plain formula is not.
    cases = [case for group in ("study", "ama", "elsa") for case in GROUPS[group]]
    for name, settings in (case for case in cases if case[0] in OBJECTIVES):
        print_row(f"{name} {settings}", *timings(name, settings, train, args.device))
    if failed:
        sys.exit(f"\nThese models fail a check: {', '.join(failed)}.")


if __name__ == "__main__":
    main()

"""Seconds per epoch and peak memory of every model, beside plain dense PyTorch and RecBole.

An epoch too long to run whole is timed on its first users and scaled up.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.shapes import SHAPES, label, matrices
from benchmarks.timing import apart, print_header, print_row, seconds
from recprism.models.base import IterativeModel, model_class
from recprism.models.table import MODELS

COMMON = {
    "latent_dim": 16,
    "batch_size": 512,
    "learning_rate": 1e-3,
    "l2": 1e-4,
    "epochs": 1,
    "beta": 0.2,
    "keep_probability": 0.5,
    "prior_std": 0.075,
    "alpha": 1,
    "root": 1.1,
    "covariance_weight": 0.1,
}
STUDY = [
    *((name, {"hidden_layers": n}) for name in ("multivae", "multidae") for n in (0, 1)),
    ("macridvae", {"latent_dim": 7}),
    ("macridvae", {"latent_dim": 14}),
]
CORNERS = [
    *(("betavae", {"hidden_layers": n, "batch_size": b}) for n in (0, 4) for b in (128, 1024)),
    *(("macridvae", {"latent_dim": n, "batch_size": b}) for n in (2, 20) for b in (128, 1024)),
]
AMA_PAPER = [
    ("ama", {"latent_dim": 40, "batch_size": 256, "keep_probability": 0.7}),
    *((name, {"latent_dim": 200, "batch_size": 100}) for name in ("autorec", "cdae", "vaecf")),
    ("acf", {"latent_dim": 100}),
    ("cml", {"latent_dim": 200, "batch_size": 10_000}),
    ("bpr", {"latent_dim": 200}),
    ("plrec", {"latent_dim": 100, "l2": 1e4}),
    ("ease", {"l2": 500}),
]
ELSA = [("elsa", {"latent_dim": 128, "batch_size": size}) for size in (512, 1024)]
BASELINES = [("ials", {"latent_dim": 128, "l2": 50}), ("itemknn", {})]
GROUPS = {
    "study": STUDY,
    "corners": CORNERS,
    "ama": AMA_PAPER,
    "elsa": ELSA,
    "baselines": BASELINES,
}
IN_RECBOLE = ("multivae", "multidae", "macridvae")


def build(name, settings, precision="auto", device="cpu"):
    model = model_class(MODELS[name])
    known = {k: v for k, v in (COMMON | settings).items() if k in model.Settings.model_fields}
    return model(known, device=device, precision=precision)


def our_seconds(name, settings, train, precision):
    model = build(name, settings, precision)
    if not isinstance(model, IterativeModel):
        import scipy.linalg  # noqa: F401  (imports are not part of a fit)
        import sklearn.utils.extmath  # noqa: F401

        return seconds(lambda: model.fit(train), repeats=1)
    # Weights for each user make a step's cost depend on their number, so those models run whole.
    part = train if name in ("cdae", "acf", "cml", "bpr", "ials") else train[: users_to_time(train)]
    model.start(part)
    return seconds(model.run_epoch, repeats=4, enough=3) * train.shape[0] / part.shape[0]


def users_to_time(train):
    return 1024 * max(2, 25_000 // train.shape[1])


def plain_step(name, settings, train, device="cpu"):
    """A function that takes one step, and the steps in an epoch."""
    import torch

    from benchmarks.plain import OBJECTIVES, Noise

    model = build(name, settings, device=device)
    model.start(train)
    adam = torch.optim.Adam([weight for weight in model.weights.values() if weight.requires_grad])
    batches = torch.randperm(model.count_examples()).split(model.settings.batch_size)
    whole = torch.from_numpy(train.astype(np.int8).toarray()) if name == "cml" else None
    whole = whole if whole is None else whole.to(device)
    remaining = cycle(batches[:-1] or batches)  # the last is short

    def step():
        batch = next(remaining)
        if name == "cml":
            data = whole, (model.rows.owners[batch], model.rows.items[batch])
        else:
            data = torch.from_numpy(train[batch.numpy()].toarray()).to(device), batch.to(device)
        adam.zero_grad()
        OBJECTIVES[name](model.weights, model.settings, *data, 1, 1, Noise(device)).backward()
        adam.step()

    return step, model.count_examples() / model.settings.batch_size


def plain_seconds(name, settings, train):
    step, steps = plain_step(name, settings, train)
    return seconds(step, repeats=5) * steps


def recbole_seconds(python, cases, train):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "peer").mkdir()
        pairs, header = np.transpose(train.nonzero()), "user_id:token\titem_id:token"
        np.savetxt(Path(folder) / "peer/peer.inter", pairs, "%d", "\t", header=header, comments="")
        arguments = json.dumps([(name, COMMON | settings) for name, settings in cases])
        script = Path(__file__).with_name("recbole_peer.py")
        done = subprocess.run([python, script, folder, arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def product_flops(name, settings, train):
    """Of the three users × items × width products that an epoch cannot do without."""
    given = COMMON | settings
    width = {"macridvae": 100 * given["latent_dim"], "ama": 3 * given["latent_dim"]}.get(name)
    layers = given.get("hidden_layers", 0)
    width = width or (64 * 2**layers if layers else given["latent_dim"])
    return 6 * train.shape[0] * train.shape[1] * width


def product_rate(precision):
    import torch

    from recprism.training.backend import choose_dtype, multiply

    square = torch.randn(2048, 2048).to(choose_dtype(precision, torch.device("cpu")))
    return 2 * 2048**3 / seconds(lambda: multiply(square, square), repeats=5)


def compare(shape, cases, recbole, precision, rate):
    from benchmarks.plain import OBJECTIVES

    train = matrices(shape)[0]
    shared = [case for case in cases if case[0] in IN_RECBOLE] if recbole else []
    in_recbole = iter(recbole_seconds(recbole, shared, train) if shared else [])
    for name, settings in cases:
        ours, peak = apart(our_seconds, name, settings, train, precision)
        plain = name in OBJECTIVES and apart(plain_seconds, name, settings, train)[0]
        peer = (name, settings) in shared and next(in_recbole)
        dense = name in OBJECTIVES and name not in ("acf", "cml", "elsa")
        print_row(
            label(shape),
            f"{name} {' '.join(f'{key}={value}' for key, value in settings.items())}",
            ours,
            round(peak),
            *(f"{other / ours:.1f}×" if other else "" for other in (plain, peer)),
            f"{product_flops(name, settings, train) / ours / rate:.0%}" if dense else "",
        )


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=["ml-1m"])
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--recbole", help="the Python of an environment that has RecBole")
    args = parser.parse_args(arguments)
    rate = apart(product_rate, args.precision)[0]
    print(f"\nA large matrix product runs at {rate / 1e9:.0f} GFLOP/s.")
    print_header("Data", "Model", "s / epoch", "Peak MB", "vs plain", "vs RecBole", "Of that rate")
    cases = [case for group in args.groups for case in GROUPS[group]]
    recbole = args.recbole and Path(args.recbole).absolute()
    for shape in args.shapes:
        compare(shape, cases, recbole, args.precision, rate)


if __name__ == "__main__":
    main()

"""Time and test ndcg@100 of whole fits in bfloat16 and in float32, on ML-1M."""

from benchmarks.shapes import label, matrices
from benchmarks.timing import apart, print_header, print_row, seconds
from benchmarks.training import build
from recprism.effectiveness.metrics import evaluate
from recprism.effectiveness.ranking import top_items

CASES = [
    ("multivae", {"hidden_layers": 0, "latent_dim": 20, "learning_rate": 5e-3, "epochs": 100}),
    ("multidae", {"hidden_layers": 1, "latent_dim": 20, "learning_rate": 3e-3, "epochs": 70}),
    ("macridvae", {"latent_dim": 5, "beta": 2, "batch_size": 256, "epochs": 30}),
    ("ama", {"latent_dim": 40, "batch_size": 256, "learning_rate": 2e-3, "epochs": 40}),
]


def fit(name, settings, precision):
    train, held_out = matrices("ml-1m")
    model = build(name, settings, precision)
    model.start(train)  # keeps imports out of the time
    taken = seconds(lambda: model.fit(train), repeats=1)
    return taken, evaluate(top_items(model, train, 100), held_out, ["ndcg@100"]).means["ndcg@100"]


if __name__ == "__main__":
    print_header(label("ml-1m"), "bfloat16", "float32", "Speed-up")
    for case in CASES:
        (quick, rough), (slow, exact) = (apart(fit, *case, p)[0] for p in ("bfloat16", "float32"))
        print_row(case[0], f"{rough:.4f}", f"{exact:.4f}", f"{slow / quick:.1f}×")

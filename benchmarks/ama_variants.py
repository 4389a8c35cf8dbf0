"""AMA with the rectifiers and the attention floor of its authors' code, on their split of ML-1M.

Every variant has the authors' settings, and nothing is chosen by the test scores that it prints.
"""

import argparse
import math
import os
from pathlib import Path

import torch
from torch.nn.functional import leaky_relu

import recprism
from benchmarks.timing import print_header, print_row
from recprism.models.ama import AMA
from recprism.training import sparse

SETTINGS = {"latent_dim": 40, "alpha": 1, "l2": 1e-5, "keep_probability": 0.7}
TRAINING = {"epochs": 300, "learning_rate": 5e-5, "batch_size": 32}
FLOOR = 1e-4  # added to the attention of every item in the catalogue


class Rectified(AMA):
    """ReLU on keys and queries, and a leaky one on the facets, which all start alike."""

    floor = 0.0

    def first_weights(self, interactions):
        weights = super().first_weights(interactions)
        queries = 0.002 * self.normal(*weights["queries"].shape)
        return weights | {"queries": queries, "facet_bias": torch.zeros_like(weights["facet_bias"])}

    def _affinities(self):
        keys = (self.weights["embeddings"] @ self.weights["key_map"]).relu()
        return self.weights["queries"].relu() @ keys.T / math.sqrt(self.settings.key_dim)

    def _facets(self, rows, kept=None):
        embeddings = self.weights["embeddings"]
        powers = self._affinities().exp().gather(1, rows.items.expand(self.settings.facets, -1))
        sums = sparse.weighted_sums(rows, powers, embeddings) + self.floor * embeddings.sum(0)
        totals = rows.totals(powers) + self.floor * len(embeddings)
        attended = sums / totals.clamp(min=1e-12)[:, :, None]
        return leaky_relu(attended @ self.weights["value_map"].T + self.weights["facet_bias"], 0.2)


class RectifiedWithFloor(Rectified):
    floor = FLOOR


VARIANTS = {"equations": AMA, "rectified": Rectified, "rectified-with-floor": RectifiedWithFloor}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    path = Path(os.environ["RECPRISM_REFERENCE"], "data/ml-1m-ama-split.csv.gz")
    split = recprism.Dataset(path, split="given").split(seed=args.seed)
    print_header("Variant", "ndcg_full@50")
    for name in args.variants:
        model = recprism.fit(
            VARIANTS[name], split, device="cpu", progress=False, **SETTINGS, **TRAINING
        )
        print_row(name, f"{100 * model.evaluate(split, ['ndcg_full@50'])['ndcg_full@50']:.2f}")


if __name__ == "__main__":
    main()

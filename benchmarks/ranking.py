"""Scoring, ranking and NDCG@100 for all users at rank 16, beside `implicit`."""

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.shapes import label, matrices
from benchmarks.timing import apart, print_header, print_row, seconds
from recprism.effectiveness.metrics import evaluate
from recprism.effectiveness.ranking import top_items
from recprism.models.puresvd import PureSVD


def both(train, held_out):
    from implicit.cpu.als import AlternatingLeastSquares
    from implicit.evaluation import ndcg_at_k

    model = PureSVD({"latent_dim": 16})
    model.fit(train)
    peer = AlternatingLeastSquares(factors=16, num_threads=1)
    peer.user_factors = model.encode(train, None) * model.weights["sigma"]
    peer.item_factors = model.weights["items"]
    sets = [
        csr_matrix((m.data, m.indices.astype(np.int32), m.indptr.astype(np.int32)), m.shape)
        for m in (train, held_out)
    ]

    def ours():
        return evaluate(top_items(model, train, 100), held_out, ["ndcg@100"]).means["ndcg@100"]

    def theirs():
        return ndcg_at_k(peer, *sets, K=100, show_progress=False, num_threads=1)

    return seconds(ours), seconds(theirs), f"{ours():.5f} / {theirs():.5f}"


def main():
    print_header("Data", "Seconds", "implicit", "Ratio", "ndcg@100 of each")
    for shape in ("ml-1m", "yelp-2019", "amazon-cd"):
        (ours, theirs, values), _ = apart(both, *matrices(shape))
        print_row(label(shape), ours, theirs, f"{theirs / ours:.1f}×", values)


if __name__ == "__main__":
    main()

import numpy as np
import pytest
import pytrec_eval
from scipy.sparse import csr_array

from recprism.effectiveness import metrics, ranking
from recprism.effectiveness.evaluation import evaluate_model
from recprism.effectiveness.metrics import evaluate
from recprism.effectiveness.outputs import summary
from recprism.effectiveness.ranking import NO_ITEM, top_items
from recprism.interactions.matrices import Task
from recprism.models import inference
from tests.models.examples import build, clustered

TRAIN, HELD_OUT = clustered(n_users=300)
TREC_NAMES = {
    "ndcg@10": "ndcg_cut_10",
    "ndcg@3": "ndcg_cut_3",
    "ndcg_full@10": "ndcg",
    "recall@5": "recall_5",
    "precision@5": "P_5",
    "map@5": "map_cut_5",
    "mrr@10": "recip_rank",
    "r_precision@10": "Rprec",
}


@pytest.mark.parametrize("batch", [1, 7, 64, 1000])
def test_metrics_equal_trec_eval_at_any_batch_size(batch, monkeypatch):
    monkeypatch.setattr(inference, "_CHUNK", batch)
    monkeypatch.setattr(metrics, "_BLOCK", batch)
    monkeypatch.setattr(ranking, "_MOST_ROWS", min(batch, 256))
    model = build("puresvd")
    model.fit(TRAIN)
    result = evaluate(top_items(model, TRAIN, 10), HELD_OUT, list(TREC_NAMES))

    scores = np.where(TRAIN.toarray(), -np.inf, model.decode(model.encode(TRAIN, None)))
    best = np.argsort(scores, axis=1, kind="stable")[:, :-11:-1]
    run = {str(u): {str(i): -float(r) for r, i in enumerate(row)} for u, row in enumerate(best)}
    relevant = {
        str(user): {str(item): 1 for item in np.flatnonzero(row)}
        for user, row in enumerate(HELD_OUT.toarray())
        if row.any()
    }
    measures = {"ndcg_cut.3,10", "ndcg", "recall.5", "P.5", "map_cut.5", "recip_rank", "Rprec"}
    expected = pytrec_eval.RelevanceEvaluator(relevant, measures).evaluate(run)
    assert len(result.users) == len(relevant) < 300
    for ours, theirs in TREC_NAMES.items():
        wanted = [expected[str(user)][theirs] for user in result.users]
        np.testing.assert_allclose(result.per_user[ours], wanted, atol=1e-9, err_msg=ours)


def test_the_papers_own_formulas_on_a_worked_example():
    held_out = csr_array(np.array([[1, 0, 1, 1, 1, 0, 0, 0], [0] * 8], np.float32))
    lists = np.array([[0, 1, 2], [5, 1, NO_ITEM]])
    names = ["capped_recall@3", "recall@3", "mean_precision@3", "r_precision@3", "coverage@3"]
    result = evaluate(lists, held_out, names)
    assert result.users.tolist() == [0]
    assert list(result.means.values()) == pytest.approx(
        [2 / 3, 2 / 4, (1 + 1 / 2 + 2 / 3) / 3, 2 / 4, 4 / 8]
    )


def test_filler_is_never_a_hit():
    held_out = csr_array(np.array([[0, 0, 1], [0, 0, 1]], np.float32))
    assert evaluate(np.full((2, 2), NO_ITEM), held_out, ["recall@2"]).means == {"recall@2": 0}


def test_no_held_out_item_gives_no_mean():
    result = evaluate(
        np.array([[0]]), csr_array((1, 2), dtype=np.float32), ["ndcg@1", "coverage@1"]
    )
    assert result.means == {"coverage@1": 0.5}


def test_the_interval_is_1_96_standard_errors():
    held_out = csr_array(np.tile(np.float32([1, 0]), (4, 1)))
    result = evaluate(np.array([[0], [0], [1], [1]]), held_out, ["precision@1"])
    assert result.half_width("precision@1") == pytest.approx(1.96 * np.sqrt(1 / 3) / 2)


def test_users_without_history_count_in_no_mean_and_get_no_list():
    histories = csr_array(np.float32([[1, 0, 0], [1, 1, 0], [0, 0, 0], [0, 0, 0]]))
    targets = csr_array(np.float32([[0, 0, 1], [0, 0, 1], [1, 0, 0], [0, 0, 0]]))
    model, task = build("toppop"), Task(histories, targets)
    model.fit(histories)
    lists, result = evaluate_model(model, task, ["recall@1"])
    assert lists[:, 0].tolist() == [1, 2, NO_ITEM, NO_ITEM]
    assert result.means == {"recall@1": 0.5}
    assert summary(result, ["recall@1"], task)["users_without_history"] == 1

from itertools import product

import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats

from recprism.summary.comparisons import compare
from recprism.summary.correlations import EXCESS, SIZE_HELD, Correlation, Correlations
from recprism.summary.significance import benjamini_hochberg, holm
from tests.summary.studies import NO_FACTORS, invent, read_csv, study_of

SUBJECTS = list("aaabbbbccccddddde")


def estimated(subjects, values):
    found = Correlation("dataset", "films", "x", "y")
    seeds = [subjects[:at].count(subject) for at, subject in enumerate(subjects)]
    found.estimate(subjects, seeds, np.array(values, float))
    return found


def related_columns():
    random = np.random.default_rng(0)
    levels = np.array([ord(subject) for subject in SUBJECTS])[:, None]
    return levels + random.normal(size=(len(SUBJECTS), 3)) @ random.random((3, 3))


def test_a_correlation_is_pingouins():
    values = related_columns()[:, :2]
    frame = pd.DataFrame(values, columns=["x", "y"]).assign(subject=SUBJECTS)
    r, dof, p = pingouin.rm_corr(frame, "x", "y", "subject").iloc[0, :3]
    found = estimated(SUBJECTS, values)
    assert (found.r, found.dof, found.p) == pytest.approx((r, dof, p))


def test_a_held_quantity_is_a_covariate_beside_the_subjects():
    values = related_columns()
    covariates = pd.get_dummies(SUBJECTS, drop_first=True, dtype=float).assign(size=values[:, 2])
    frame = covariates.assign(x=values[:, 0], y=values[:, 1])
    expected = pingouin.partial_corr(frame, "x", "y", covar=list(covariates)).iloc[0]
    found = estimated(SUBJECTS, values)
    assert (found.r, found.p) == pytest.approx((expected["r"], expected["p_val"]))
    values[:, 2] = 20
    assert estimated(SUBJECTS, values) == estimated(SUBJECTS, values[:, :2])


@pytest.mark.parametrize(
    ("subjects", "values", "reason"),
    [
        ("aaa", [[1, 2], [2, 1], [3, 5]], "fewer than two models"),
        ("abc", [[1, 2], [2, 1], [3, 5]], "seeds are too few"),
        ("aaabb", [[1, 0.1], [2, 0.1], [4, 0.1], [1, 0.7], [3, 0.7]], "y does not vary"),
        ("aaabb", [[1, 1, 2], [2, 5, 4], [4, 2, 8], [1, 7, 2], [3, 1, 6]], "x does not vary"),
    ],
)
def test_an_undefined_correlation_has_a_reason(subjects, values, reason):
    found = estimated(list(subjects), values)
    assert (found.r, found.p) == (None, None)
    assert reason in found.reason


def test_the_published_runs_give_the_papers_range(tmp_path, reference_folder):
    runs = {
        (row.pop("dataset"), row.pop("model"), int(row.pop("seed"))): row
        for row in read_csv(reference_folder / "reference/study-runs.csv")
    }
    datasets, models, seeds = (sorted(set(column)) for column in zip(*runs, strict=True))
    study = study_of(["toppop", *models], datasets, seeds=seeds)
    results = invent(
        tmp_path, study, values=lambda *run: {k: float(v) for k, v in runs[run].items()}
    )
    correlations = Correlations(results)
    r = {
        (dataset, measure): correlations.find("dataset", dataset, "disentanglement", measure).r
        for dataset, measure in product(datasets, ["lime_global", "shap_global"])
    }
    assert min(r.values()) == r["ml-1m", "lime_global"] == pytest.approx(0.513, abs=5e-4)
    assert max(r.values()) == r["yelp", "shap_global"] == pytest.approx(0.950, abs=5e-4)
    on_yelp = correlations.find("dataset", "yelp", "disentanglement", "shap_global")
    assert on_yelp.is_significant
    assert on_yelp.low > 0.5


def test_four_columns_identify_a_correlation(tmp_path):
    study = study_of(datasets=["films", "music"])
    correlations = Correlations(invent(tmp_path, study, unfinished={("films", "puresvd", 1)}))
    keys = [(row.by, row.group, frozenset([row.x, row.y])) for row in correlations.rows]
    assert len(keys) == len(set(keys))
    assert "toppop" not in {row.group for row in correlations.rows}
    pair = ("dataset", "films", "disentanglement", "ndcg@10")
    plain, held = correlations.find(*pair), correlations.find(*pair, SIZE_HELD)
    assert (plain.n, plain.dof, held.dof) == (5, 2, 1)
    assert correlations.find(*pair, EXCESS).y == "disentanglement_excess"


def test_a_correlation_inherits_the_reason_for_missing_values(tmp_path):
    correlations = Correlations(invent(tmp_path, study_of(), has_tags=False))
    assert correlations.find("dataset", "films", "ndcg@10", "mig").reason == NO_FACTORS


def test_the_corrections_are_pingouins():
    p = [0.04, 0.001, 0.3, 0.012, 0.012, 0.9]
    assert benjamini_hochberg(p) == pytest.approx(pingouin.multicomp(p, method="fdr_bh")[1])
    assert holm(p) == pytest.approx(pingouin.multicomp(p, method="holm")[1])


def test_models_are_compared_over_users_on_the_seeds_that_both_finished(tmp_path):
    results = invent(tmp_path, study_of(), unfinished={("films", "puresvd", 3)})
    for model in ("toppop", "puresvd", "multivae"):  # with one seed, some users have no test item
        path = tmp_path / f"runs/films/{model}/1/per_user.parquet"
        pd.read_parquet(path)[5:].to_parquet(path)

    def means(model):
        paths = [tmp_path / f"runs/films/{model}/{seed}/per_user.parquet" for seed in (1, 2)]
        return pd.concat(map(pd.read_parquet, paths)).groupby("user")["mrr@10"].mean()

    rows = compare(results, results.datasets[0], ["mrr@10", "coverage@10"])
    expected = stats.ttest_rel(means("toppop"), means("puresvd"))
    assert [(row.users, row.seeds) for row in rows] == [(60, 2), (60, 3), (60, 2)]
    assert rows[0].p == pytest.approx(expected.pvalue, rel=1e-6, abs=0)
    high = rows[0].difference + rows[0].half_width
    assert high == pytest.approx(expected.confidence_interval().high)
    assert [row.p_adjusted for row in rows] == holm([row.p for row in rows])


def test_the_reports_questions_are_adjusted_as_a_family_of_their_own(tmp_path):
    rows = Correlations(invent(tmp_path, study_of(seeds=[1, 2, 3, 4, 5]))).rows
    main = [r for r in rows if (r.group, r.variant, r.family) == ("films", "plain", "main")]
    partners = [{row.x, row.y} - {"disentanglement"} for row in main]
    assert partners == [{"ndcg@10"}, {"lime_global"}, {"shap_global"}]
    expected = stats.false_discovery_control([row.p_permutation for row in main])
    assert [row.p_adjusted for row in main] == pytest.approx(expected)


def test_a_model_and_its_lenses_count_as_one_run(tmp_path):
    def measures(dataset, model, seed):
        values = np.random.default_rng([len(model.partition("-")[0]), seed]).random(2)
        return dict(zip(["disentanglement", "mig"], values, strict=True))

    plain = {"puresvd": {}, "multivae": {}}
    lenses = {
        f"{name}-{kind}": {"of": name, "lens": kind} for name in plain for kind in ("ica", "tags")
    }
    found = []
    for models in (plain, plain | lenses):
        results = invent(tmp_path, study_of(models, seeds=[1, 2, 3, 4, 5]), values=measures)
        row = Correlations(results).find("dataset", "films", "disentanglement", "mig")
        found.append((row.n, row.dof, row.r, row.p, row.p_permutation))
    assert found[1] == pytest.approx(found[0])
    assert len(compare(results, results.datasets[0], ["ndcg@10"])) == 1

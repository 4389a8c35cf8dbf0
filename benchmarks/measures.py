"""The representation measures beside scikit-learn, `shap` and `lime`, on one thread.

speed      an audit of 6,040 users × 20 dimensions × 14 factors, and the study's own calls
scale      time and memory as users and dimensions grow
agreement  the values beside those packages' values
"""

import argparse
import io
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

import recprism
from benchmarks import timing
from recprism.measures import boosting, scores
from recprism.measures.evaluation import Evaluation
from recprism.measures.lime_matrix import lime_limit, lime_sampled
from recprism.measures.preparation import standardise
from recprism.measures.probes import Probe
from recprism.measures.settings import MeasureSettings
from recprism.measures.targets import ProbeTargets

Data = tuple[np.ndarray, np.ndarray]
NO_NULLS = {"rotations": 0, "shuffles": 0}


def generated(users: int = 6040, dimensions: int = 20, factors: int = 14) -> Data:
    """Noisy factors of 2% to 50% of the users, each resting on a mix of dimensions."""
    rng = np.random.default_rng(0)
    codes = rng.standard_normal((users, dimensions), dtype=np.float32)
    signals = standardise(codes @ rng.normal(size=(dimensions, factors)) ** 3)
    signals += 0.3 * rng.normal(size=signals.shape)
    return codes, signals > np.diag(np.quantile(signals, np.linspace(0.5, 0.98, factors), axis=0))


def movielens(archive: Path, user_tags: Path) -> Data:
    """PureSVD-20 codes of MovieLens 1M, and factors from its genres and MovieLens 10M's tags."""
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import svds

    def table(content: bytes, *columns: int) -> pd.DataFrame:
        text = io.StringIO(content.decode("latin-1").replace("::", "\t"))
        return pd.read_csv(text, sep="\t", header=None, usecols=columns, quoting=3)

    with zipfile.ZipFile(archive) as files:
        pairs = table(files.read("ml-1m/ratings.dat"), 0, 1).set_axis(["user", "item"], axis=1)
        genres = table(files.read("ml-1m/movies.dat"), 0, 2).set_axis(["item", "tag"], axis=1)
    tags = table(user_tags.read_bytes(), 1, 2).set_axis(["item", "tag"], axis=1).dropna()
    genres = genres.assign(tag=genres.tag.str.split("|")).explode("tag")
    factors = recprism.make_factors(pairs, pd.concat([genres, tags]))
    left, _, _ = svds(csr_array((np.ones(len(pairs)), (pairs.user, pairs.item))), 20, rng=0)
    return left[factors.index.astype(int)], factors.to_numpy()


def evaluation_of(data: Data) -> Evaluation:
    return recprism.audit(*data, **NO_NULLS).evaluation


def lime_by_package(
    probes: list[Probe], codes: np.ndarray, samples: int, users: int | None = None
) -> np.ndarray:
    chances = [probe.probability for probe in probes]
    return np.column_stack([_lime(f, codes, samples, users, n) for n, f in enumerate(chances)])


def _lime(chance: Any, codes: np.ndarray, samples: int, users: int | None, seed: int) -> np.ndarray:
    from lime.lime_tabular import LimeTabularExplainer

    def both_classes(rows: np.ndarray) -> np.ndarray:
        return chance(rows)[:, None] * [-1, 1] + [1, 0]

    explainer = LimeTabularExplainer(codes, random_state=seed)
    options = {"num_features": codes.shape[1], "num_samples": samples}
    explanations = [explainer.explain_instance(z, both_classes, **options) for z in codes[:users]]
    return np.abs([sorted(each.as_map()[1]) for each in explanations]).mean(axis=0)[:, 1]


def scikit_learn_importance(ours: Evaluation, same_choice: bool = False) -> np.ndarray:
    """Of `GradientBoostingClassifier` at its defaults, or with each of our probes' settings."""
    columns = []
    for probe, held in zip(ours.probes, ours.factors.targets, strict=True):
        model = GradientBoostingClassifier(random_state=0)
        if same_choice:
            model.set_params(
                n_estimators=probe.choice.trees, learning_rate=probe.choice.learning_rate
            )
        columns.append(model.fit(ours.codes, held).feature_importances_)
    return np.column_stack(columns)


def interventional_shap(ours: Evaluation, rows: slice = slice(None)) -> np.ndarray:
    explanations = [p.shap_explanation(ours.codes[rows], ours.background) for p in ours.probes]
    return np.column_stack([np.abs(each.values).mean(axis=0) for each in explanations])


seconds = partial(timing.seconds, repeats=1)


def speed(data: Data) -> Iterator[str]:
    import lime.lime_tabular  # noqa: F401  (imports are not timed)
    import shap

    codes, factors = standardise(data[0]), data[1]
    users, count = factors.shape
    yield f"{users} users × {codes.shape[1]} dimensions × {count} factors, CPU seconds"
    ours = seconds(lambda: recprism.audit(*data, **NO_NULLS))
    yield f"audit without nulls {ours:.1f}, with {seconds(lambda: recprism.audit(*data)):.1f}"

    grid = {"learning_rate": boosting.LEARNING_RATES, "n_estimators": boosting.TREE_COUNTS}
    search = GridSearchCV(GradientBoostingClassifier(), grid, scoring="neg_log_loss", cv=2)
    searching = seconds(lambda: search.fit(codes, factors[:, 0]))
    model, some = search.best_estimator_, 300
    explainer = shap.TreeExplainer(model, codes[:100])
    by_shap = seconds(lambda: explainer.shap_values(codes[:some], check_additivity=False))
    by_lime = seconds(
        lambda: _lime(lambda rows: model.predict_proba(rows)[:, 1], codes, users // 10, some, 0)
    )
    parts = count * np.array([searching, by_shap * users / some, by_lime * users / some])
    yield (
        f"The study's calls, timed on 1 factor and (SHAP, LIME) {some} users, scaled linearly. "
        f"The grid is ours, with one leaf size; LIME draws {users // 10} samples."
    )
    yield "search and fit {:.0f}, SHAP {:.0f}, LIME {:.0f}".format(*parts)
    yield f"together {parts.sum():.0f}: {parts.sum() / ours:.0f} times the audit without nulls"


def _cost(users: int, dimensions: int, nulls: bool) -> float:
    data = generated(users, dimensions)
    return seconds(lambda: recprism.audit(*data, **({} if nulls else NO_NULLS)))


def scale(_: Data) -> Iterator[str]:
    yield "Generated codes, 14 factors, each in a new process"
    yield "  users dimensions nulls  seconds peak MB"
    sizes = [(users, 20, nulls) for nulls in (False, True) for users in (10_000, 100_000)]
    for users, dimensions, nulls in [*sizes, (6040, 120, False)]:
        spent, peak = timing.apart(_cost, users, dimensions, nulls)
        yield f"{users:>7} {dimensions:>10} {nulls!s:>5} {spent:>8.1f} {peak:>7.0f}"


def agreement(data: Data) -> Iterator[str]:
    ours, distance, rng = evaluation_of(data), scores.mean_js_distance, np.random.default_rng
    probes, codes = ours.probes, ours.codes
    yield f"{len(probes)} factors"
    for name, matrix in {
        "ours": ours.matrix("importance"),
        "scikit-learn, defaults": scikit_learn_importance(ours),
        "scikit-learn, our tree counts": scikit_learn_importance(ours, same_choice=True),
    }.items():
        yield f"{name}: D {scores.disentanglement(matrix):.3f}, C {scores.completeness(matrix):.3f}"
    by_package = distance(interventional_shap(ours))
    yield f"SHAP-global {ours.score('shap_global'):.3f}, interventional {by_package:.3f}"
    for budget, seeds in ((1024, 5), (10_240, 2)):
        limits = [distance(lime_limit(probes, codes, budget, rng(seed))) for seed in range(seeds)]
        yield f"LIME-global, budget {budget}, by seed: {np.round(limits, 4)}"

    codes = rng(0).permutation(codes)
    for samples, users in ((604, 100), (5000, 40), (50_000, 10)):
        package = distance(lime_by_package(probes, codes, samples, users))
        batched = distance(lime_sampled(probes, codes, samples, rng(0), slice(users)))
        limit = distance(lime_limit(probes, codes, 1024, rng(0), slice(users)))
        yield (
            f"{samples} samples, {users} users: lime {package:.3f}, batched {batched:.3f}, "
            f"limit {limit:.3f}"
        )

    for sizes in ([1], [1, 5, 20]):
        orders = [rng(order).permutation(len(codes)) for order in range(4)]
        settings = MeasureSettings(leaf_sizes=sizes)
        factors = pd.DataFrame(np.column_stack(ours.factors.targets))
        runs = [
            Evaluation(ours.codes[order], ProbeTargets.of(factors.iloc[order]), settings, (0,))
            for order in orders
        ]
        for name in ("disentanglement", "completeness", "lime_global", "shap_global"):
            values = [run.score(name) for run in runs]
            yield f"leaf sizes {sizes}, four other folds: {name} {np.round(values, 3)}"


def main() -> None:
    parts = {part.__name__: part for part in (speed, scale, agreement)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts, nargs="?", default="speed")
    parser.add_argument(
        "--movielens", nargs=2, type=Path, metavar=("ML_1M_ZIP", "TAGS"), help="default: generated"
    )
    args = parser.parse_args()
    with threadpool_limits(1):
        for line in parts[args.part](movielens(*args.movielens) if args.movielens else generated()):
            print(line, flush=True)


if __name__ == "__main__":
    main()

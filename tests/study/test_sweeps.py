import pytest

from recprism.errors import InputError
from recprism.summary.figures.drawing import draw_figures
from tests.study.test_config import study
from tests.summary.studies import invent, study_of

SWEPT = {
    "betavae": {"sweep": {"beta": [4, 1, 0.5, 1.0]}},
    "clear": {"of": "betavae", "lens": "ica"},
}


def test_each_value_has_its_runs_and_its_lens():
    swept = study_of(SWEPT, seeds=[1])
    endings = ["-beta-4", "-beta-1", "-beta-0.5"]
    assert list(swept.models) == [name + ending for name in SWEPT for ending in endings]
    assert [recipe.fixed["beta"] for recipe in swept.recipes.values()] == [4, 1, 0.5] * 2
    assert swept.fitted_entry("clear-beta-1") == "betavae-beta-1"
    by_hand = study_of({"betavae": {"beta": 4}}, seeds=[1])
    assert swept.recipes["films", "betavae-beta-4", 1] == by_hand.recipes["films", "betavae", 1]


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ("betavae: {sweep: {bta: [1]}}", "models.betavae.bta: unknown key. Did you mean 'beta'?"),
        ("betavae: {sweep: {beta: [-1]}}", "models.betavae.beta: should be greater"),
        ("betavae: {sweep: {beta: []}}", "give a list of single values"),
        ("betavae: {sweep: {beta: [[1, 2]]}}", "give a list of single values"),
        ("betavae: {sweep: {beta: 2}}", "models.betavae.sweep.beta: "),
        ("betavae: {sweep: {}}", "name one setting"),
        ("betavae: {sweep: {beta: [1], l2: [1]}}", "name one setting"),
        ("betavae: {sweep: {title: [a]}}", "only a hyperparameter can be swept"),
        ("betavae: {beta: 2, sweep: {beta: [1]}}", "the entry also sets beta"),
        ("betavae: {sweep: {beta: [1]}, per_dataset: {films: {beta: 2}}}", "also sets beta"),
        ("ease: {sweep: {l2: [1]}}, ease-l2-1: {model: ease}", "needs this name"),
        ("elsa: {}, x: {of: elsa, lens: ica, sweep: {epochs: [1]}}", "x.sweep: a lens reuses"),
    ],
)
def test_a_mistake_in_a_sweep_is_named(models, message):
    with pytest.raises(InputError) as caught:
        study(f"models: {{{models}}}")
    assert message in str(caught.value)


def test_the_curves_show_each_values_score_and_null(tmp_path):
    def planted(dataset, model, seed):
        return {"mig": float(model.rpartition("-")[2]) / 10 + 0.05 * model.startswith("clear")}

    results = invent(tmp_path, study_of(SWEPT, metrics=["mig", "mig_rotated"]), values=planted)
    assert [model.title for model in results.models[::3]] == [
        "β-VAE, beta = 4",
        "β-VAE + ICA, beta = 4",
    ]
    figure = dict(draw_figures(results))["sweep-betavae"]
    [axes] = figure.axes
    assert all(list(line.get_xdata()) == [0.5, 1, 4] for line in axes.lines)
    assert [line.get_ydata().round(9).tolist() for line in axes.lines] == [
        [0.05, 0.1, 0.4],
        [0.3] * 3,
        [0.1, 0.15, 0.45],
        [0.3] * 3,
    ]
    legend = [text.get_text() for text in figure.legends[0].texts]
    assert legend == ["β-VAE", "β-VAE + ICA", "rotated codes", "range of the null"]

"""AMA's Figures 4 and 7: how many facets users draw on, and what their number is worth."""

from itertools import groupby

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from recprism.messages import shortened
from recprism.summary.figures.canvas import add_legend, panels, starts_row
from recprism.summary.metric_names import label
from recprism.summary.palette import model_colours
from recprism.summary.results import DatasetResults, Entry, Results


def draw_facet_use(results: Results, width: float) -> Figure:
    runs, colours = results.runs_with("facets"), model_colours(results)
    figure, [row] = panels(len(runs), width, (1.7, 1.7))
    for axes, run in zip(row, runs, strict=True):
        users = run.files["facets"]["users_by_facets_used"]
        shares = np.array(list(users.values())) / max(sum(users.values()), 1)
        bars = axes.bar(list(users), shares, 0.7, color=colours[run.model])
        axes.bar_label(bars, [f"{count:,}" for count in users.values()], size=7, padding=1)
        axes.set_title(shortened(f"{run.dataset.name}: {run.model.title}", 30), loc="left")
        middle, half = (len(users) - 1) / 2, max(len(users), 3) / 2 + 0.1
        axes.set(xlabel="Facets in the top 10", xlim=(middle - half, middle + half))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.set(ylim=(0, 1.1), ylabel="Users" if starts_row(axes) else "")
    return figure


def draw_facet_counts(
    results: Results,
    dataset: DatasetResults,
    counts: dict[Entry, tuple[int, ...]],
    metrics: list[str],
    width: float,
) -> Figure:
    """A panel for each formula, and in it a group of bars for each cut-off."""

    def formula(metric: str) -> str:
        return metric.partition("@")[0]

    groups = {name: list(group) for name, group in groupby(sorted(metrics, key=formula), formula)}
    figure, [row] = panels(len(groups), width, (2.2, 2.0))
    colours, bar = model_colours(results), 0.8 / len(counts)
    for axes, (name, group) in zip(row, groups.items(), strict=True):
        for place, model in enumerate(counts):
            scores = [results.score(dataset, model, metric) for metric in group]
            axes.bar(
                np.arange(len(group)) - 0.4 + (place + 0.5) * bar,
                np.array([score.mean for score in scores], float),
                bar * 0.92,
                yerr=np.array([score.half_width for score in scores], float),
                color=colours[model],
                error_kw={"elinewidth": 0.8},
            )
        axes.set_xticks(range(len(group)), [metric.removeprefix(name) for metric in group])
        axes.set_title(label(name), loc="left")
        axes.grid(axis="y")
    marks = {}
    for model, facets in counts.items():
        noun = "facet" if facets == (1,) else "facets"
        name = f"{'/'.join(map(str, facets))} {noun} ({shortened(model.title, 20)})"
        marks[name] = {"color": colours[model], "linewidth": 6, "solid_capstyle": "butt"}
    add_legend(figure, marks)
    return figure

"""AMA's Figures 4 and 7: how many facets users draw on, and what their number is worth."""

from itertools import groupby

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from recprism.messages import shortened
from recprism.summary.figures.canvas import panels
from recprism.summary.metric_names import label
from recprism.summary.palette import model_colours
from recprism.summary.results import DatasetResults, Entry, Results


def draw_facet_use(results: Results) -> Figure:
    runs, colours = results.runs_with("facets"), model_colours(results)
    columns = min(len(runs), 4)
    figure, grid = panels(-(-len(runs) // columns), columns, (2.1, 1.8), sharey=True)
    for axes, run in zip(grid.flat, runs, strict=False):
        users = run.files["facets"]["users_by_facets_used"]
        shares = np.array(list(users.values())) / max(sum(users.values()), 1)
        bars = axes.bar(list(users), shares, 0.7, color=colours[run.model])
        axes.bar_label(bars, [f"{count:,}" for count in users.values()], size=7, padding=1)
        axes.set_title(shortened(f"{run.dataset.name}: {run.model.title}", 30), loc="left")
        middle, half = (len(users) - 1) / 2, max(len(users), 3) / 2 + 0.1
        axes.set(xlabel="Facets in the top 10", xlim=(middle - half, middle + half))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.margins(y=0.12)
    for axes in grid[:, 0]:
        axes.set_ylabel("Users")
    for axes in grid.flat[len(runs) :]:
        axes.remove()
    return figure


def draw_facet_counts(
    results: Results,
    dataset: DatasetResults,
    counts: dict[Entry, tuple[int, ...]],
    metrics: list[str],
) -> Figure:
    """A panel for each formula, and in it a group of bars for each cut-off."""

    def formula(metric: str) -> str:
        return metric.partition("@")[0]

    groups = {name: list(group) for name, group in groupby(sorted(metrics, key=formula), formula)}
    figure, grid = panels(1, len(groups), (2.8, 2.1))
    colours, width = model_colours(results), 0.8 / len(counts)
    for axes, (name, group) in zip(grid.flat, groups.items(), strict=True):
        for place, (model, facets) in enumerate(counts.items()):
            scores = [results.score(dataset, model, metric) for metric in group]
            noun = "facet" if facets == (1,) else "facets"
            axes.bar(
                np.arange(len(group)) - 0.4 + (place + 0.5) * width,
                np.array([score.mean for score in scores], float),
                width * 0.92,
                yerr=np.array([score.half_width for score in scores], float),
                color=colours[model],
                error_kw={"elinewidth": 0.8},
                label=f"{'/'.join(map(str, facets))} {noun} ({shortened(model.title, 20)})",
            )
        axes.set_xticks(range(len(group)), [metric.removeprefix(name) for metric in group])
        axes.set_title(label(name), loc="left")
        axes.grid(axis="y")
    handles, names = grid[0, 0].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=min(2 * len(groups), 4))
    return figure

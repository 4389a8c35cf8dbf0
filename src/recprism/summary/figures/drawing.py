"""Every figure that a study has."""

from collections.abc import Callable, Iterator

from matplotlib.figure import Figure

from recprism.summary.correlations import Correlations
from recprism.summary.figures.canvas import COLUMN, PAGE, PAGE_HEIGHT
from recprism.summary.figures.cases import draw_cases
from recprism.summary.figures.facets import draw_facet_counts, draw_facet_use
from recprism.summary.figures.heat_maps import draw_correlations
from recprism.summary.figures.plans import FigurePlan, plan_figures
from recprism.summary.figures.scores import draw_effectiveness, draw_nulls
from recprism.summary.figures.sweeps import draw_sweep
from recprism.summary.results import Results

# Those with a row of panels for each dataset.
_STACKED: dict[str, Callable[..., Figure]] = {
    "effectiveness": draw_effectiveness,
    "nulls": draw_nulls,
    "sweep": draw_sweep,
}


def draw_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """Each with its path in the figures' folder. One too tall for a page is also drawn in parts."""
    for plan in plan_figures(results, Correlations(results)):
        widths = {plan.name: PAGE} | ({f"column/{plan.name}": COLUMN} if plan.fits_column else {})
        for name, width in widths.items():
            figure = _draw(plan, results, width)
            yield name, figure
            can_be_parted = plan.kind in _STACKED and len(results.datasets) > 1
            if can_be_parted and figure.get_figheight() > PAGE_HEIGHT:
                for dataset in results.datasets:
                    part = _draw(plan, results.only(dataset), width)
                    yield f"by-dataset/{dataset.name}/{name}", part


def _draw(plan: FigurePlan, results: Results, width: float) -> Figure:
    painters: dict[str, Callable[..., Figure]] = {
        **_STACKED,
        "correlations": lambda _, **content: draw_correlations(**content),
        "facet_use": draw_facet_use,
        "facet_counts": draw_facet_counts,
        "cases": lambda _, **content: draw_cases(**content),
    }
    return painters[plan.kind](results, width=width, **plan.content)

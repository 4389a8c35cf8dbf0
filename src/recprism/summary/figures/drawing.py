"""Every figure that a study has."""

from collections.abc import Callable, Iterator
from functools import partial

from matplotlib.figure import Figure

from recprism.summary.correlations import Correlations
from recprism.summary.figures.canvas import COLUMN, PAGE
from recprism.summary.figures.cases import draw_cases
from recprism.summary.figures.facets import draw_facet_counts, draw_facet_use
from recprism.summary.figures.heat_maps import draw_correlations
from recprism.summary.figures.plans import plan_figures
from recprism.summary.figures.scores import draw_effectiveness, draw_nulls
from recprism.summary.figures.sweeps import draw_sweep
from recprism.summary.results import Results


def draw_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """Each with its path in the figures' folder."""
    painters: dict[str, Callable[..., Figure]] = {
        "effectiveness": partial(draw_effectiveness, results),
        "nulls": partial(draw_nulls, results),
        "sweep": partial(draw_sweep, results),
        "correlations": draw_correlations,
        "facet_use": partial(draw_facet_use, results),
        "facet_counts": partial(draw_facet_counts, results),
        "cases": draw_cases,
    }
    for plan in plan_figures(results, Correlations(results)):
        paint = partial(painters[plan.kind], **plan.content)
        yield plan.name, paint(width=PAGE)
        if plan.fits_column:
            yield f"column/{plan.name}", paint(width=COLUMN)

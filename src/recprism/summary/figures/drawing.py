"""Every figure that a study has."""

from collections.abc import Callable, Iterator
from functools import partial

from matplotlib.figure import Figure

from recprism.summary.correlations import Correlations
from recprism.summary.figures.cases import draw_cases
from recprism.summary.figures.facets import draw_facet_counts, draw_facet_use
from recprism.summary.figures.heat_maps import draw_correlations
from recprism.summary.figures.plans import FigurePlan, plan_figures
from recprism.summary.figures.scores import draw_effectiveness, draw_nulls
from recprism.summary.results import Results


def draw_figures(results: Results) -> Iterator[tuple[FigurePlan, Figure]]:
    painters: dict[str, Callable[..., Figure]] = {
        "effectiveness": partial(draw_effectiveness, results),
        "nulls": partial(draw_nulls, results),
        "correlations": draw_correlations,
        "facet_use": partial(draw_facet_use, results),
        "facet_counts": partial(draw_facet_counts, results),
        "cases": draw_cases,
    }
    for plan in plan_figures(results, Correlations(results)):
        yield plan, painters[plan.kind](**plan.content)

"""One colour for each model of a study, in every figure and in the report."""

from itertools import cycle

from recprism.summary.results import Entry, Results

# Okabe and Ito's colours, then Paul Tol's: both sets stay distinct under colour blindness.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933"),
    *("#882255", "#44AA99", "#DDCC77", "#117733", "#AA4499", "#663333", "#6699CC", "#222222"),
    *("#EE8866", "#77AADD", "#BBCC33", "#FFAABB"),
)
_BASELINE = "#777777"


def model_colours(results: Results) -> dict[Entry, str]:
    colours = cycle(COLOURS)
    return {m: _BASELINE if m.name == "toppop" else next(colours) for m in results.models}

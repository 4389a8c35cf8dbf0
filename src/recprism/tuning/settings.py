"""The `tuning` block of a study."""

from pydantic import PositiveInt

from recprism.effectiveness.names import RankingMetric
from recprism.reading.settings import FileSettings
from recprism.settings import Settings


class TuningSettings(Settings):
    trials: PositiveInt = 50
    """Settings tried for each dataset, model and seed. Raising it continues the search."""
    metric: RankingMetric = "ndcg@100"
    """The validation metric to maximise."""
    max_epochs: PositiveInt = 500
    """The longest that a trial trains."""
    validate_every: PositiveInt = 5
    """Epochs between two validations."""
    patience: PositiveInt = 3
    """A trial ends at this many validations in a row without gain."""
    prune: bool = True
    """Move from the defaults in steps and stop trials that lag; false is the paper's search."""
    table: FileSettings | None = None
    """Settings by dataset, model and seed, used in place of tuning where there is a row."""

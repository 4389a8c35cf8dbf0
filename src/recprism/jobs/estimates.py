"""What a job should ask of a cluster: generous guesses from the data's size and the model."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

from recprism.jobs.model_costs import Size, model_megabytes, ranking_seconds, trial_seconds
from recprism.study.config import StudySettings
from recprism.study.model_entries import Recipe

_MARGIN = 2
_LISTS_IN_STEERING = 600  # for each of its users
_LONG_SEARCH_SECONDS = 12 * 3600


@dataclass(frozen=True)
class Estimate:
    seconds: float
    megabytes: float

    def runtime(self, max_hours: float, exhausted: dict[str, int]) -> int:
        """Minutes: at least twice what has proved too few, and at most the limit."""
        wanted = max(10 + _MARGIN * self.seconds / 60, 2 * exhausted.get("runtime", 0))
        return ceil(min(wanted, 60 * max_hours))

    def mem_mb(self, exhausted: dict[str, int]) -> int:
        return max(ceil(1500 + self.megabytes), 2 * exhausted.get("mem_mb", 0))

    @property
    def gpu_mem_mb(self) -> int:
        """With room for the CUDA context of the job's process."""
        return ceil(1000 + self.megabytes)

    @property
    def threads(self) -> int:
        """Threads scale poorly, so only a search that might meet a time limit gets several."""
        return min(8, ceil(self.seconds / _LONG_SEARCH_SECONDS)) or 1


def estimate_reading(files: list[Path]) -> Estimate:
    """For a job that reads these files. An archive may unpack to five times its size."""
    megabytes = sum(path.stat().st_size for path in files if path.exists()) / 2**20
    return Estimate(seconds=megabytes / 2, megabytes=min(10 * megabytes, 16_000))


def estimate_preparing(size: Size) -> Estimate:
    return Estimate(seconds=size.interactions / 1e4, megabytes=size.interactions / 2500)


def estimate_run(
    rule: str, study: StudySettings, dataset: str, recipe: Recipe, size: Size
) -> Estimate:
    """For one of the jobs that tune, fit or score a model."""
    if rule == "measures":
        measures = study.measures_for(dataset)
        copies = 1 + measures.rotations + measures.shuffles
        return Estimate(seconds=copies * size.users / 100, megabytes=size.users / 50)
    ranking = ranking_seconds(size)
    training = trial_seconds(recipe, size, study.tuning.max_epochs)
    trials = study.tuning.trials if recipe.space else 1
    # The best trial tends to train longer than the average one.
    seconds = {
        "tune": trials * (training + ranking),
        "fit": 3 * training,
        "steering": _LISTS_IN_STEERING * ranking * study.steering.users / size.users,
    }.get(rule, 10 * ranking)
    return Estimate(seconds, model_megabytes(recipe, size) + size.interactions / 5000)

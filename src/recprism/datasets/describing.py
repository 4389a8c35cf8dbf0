"""How a dataset was read, filtered and split, in lines for `check`, the console and the report."""

from collections import Counter
from typing import Any

Summary = dict[str, Any]


def describe_rows(loaded: Summary, statistics: Summary) -> list[str]:
    """The files of interactions, and what each filter removed."""
    counts = "{interactions:>12,} interactions of {users:,} users with {items:,} items"
    return [
        *loaded["reading"].splitlines(),
        f"{loaded['rows']:>12,} rows",
        *(f"{-step['removed']:>12,} {step['step']}" for step in statistics["steps"]),
        counts.format(**statistics),
    ]


def describe_items(metadata: Summary, statistics: Summary) -> list[str]:
    """The files of tags and titles, and how many items they cover."""
    counts = {name: n for name, n in metadata["items_with"].items() if n or name != "relevance"}
    return [
        *metadata["readings"],
        *(f"{n:,} of {statistics['items']:,} items have {name}" for name, n in counts.items()),
    ]


def describe_spellings(fates: list[str]) -> list[str]:
    counts = ", ".join(f"{count:,} {fate}" for fate, count in sorted(Counter(fates).items()))
    return [f"Tag spellings: {counts}"] if fates else []


def describe_factors(report: Summary) -> list[str]:
    heading = "Factors, by share of users:"
    if any(factor["kind"] != "binary" for factor in report["factors"]):
        heading = (
            "Factors, by the share of users who have them or differ from their commonest value:"
        )
    lines = [f"No factors: {report['reason']}" if report["reason"] else heading]
    for factor in report["factors"]:
        remarks = [
            factor["kind"] != "binary" and factor["kind"],
            factor["reason"] and f"dropped: {factor['reason']}",
            factor["length_baseline"]
            and f"AUC {factor['length_baseline']:.2f} from history length",
        ]
        remark = f" ({'; '.join(filter(None, remarks))})" if any(remarks) else ""
        lines.append(f"{factor['prevalence']:>12.1%} {factor['name']}{remark}")
    if any(factor["length_baseline"] for factor in report["factors"]):
        lines.append(
            "An AUC says how well a factor is guessed from the length alone: 0.5 is chance."
        )
    if report["reason"] and report["factors"]:
        lines.append(
            "No factor is left. Broader tags, such as genres, may help. So may the dataset's "
            "`factors: {min_share: 0.2}` or `factors: {kind: share}`."
        )
    return lines

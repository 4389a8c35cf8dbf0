"""Say what each dimension of a trained model means."""

import textwrap
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_WIDTH = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="a run's folder, or a saved model")
    parser.add_argument(
        "--lens", choices=["ica", "tags", "sae"], help="give the code new axes first"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of text")


def run(args: Namespace) -> None:
    from recprism.api.recommender import load_model

    model = load_model(args.run)
    frame = (
        model.with_lens(args.lens).describe()
        if args.lens
        else model.describe(_other_seeds(args.run))
    )
    if args.json:
        print(frame.reset_index().to_json(orient="records", force_ascii=False, indent=1))
        return
    print("\n\n".join(map(_as_text, frame.reset_index().to_dict("records"))))


def _other_seeds(run: Path) -> list[pd.DataFrame]:
    """The codes of the same entry with the other seeds that its study lists."""
    from recprism.api.study import open_study
    from recprism.files import read_indexed

    folder = run.resolve() if run.is_dir() else run.resolve().parent
    study = folder.parent.parent.parent.parent
    if not (folder.name.isdecimal() and (study / "metrics.csv").exists()):
        return []
    seeds = sorted(set(open_study(study).metrics["seed"].astype(str)) - {folder.name})
    paths = (folder.with_name(seed) / "codes.parquet" for seed in seeds)
    return [read_indexed(path) for path in paths if path.exists()]


def _as_text(row: dict[Any, Any]) -> str:
    facts = [f"{row['variance_share']:.1%} of the variance"]
    facts += [f"stability {row['stability']:.2f}"] if row["stability"] >= 0 else []
    facts += ["supervised"] if row["supervised"] else []
    lines = [f"{row['dimension']}  {row['name']}  [{', '.join(facts)}]"]
    for sign, end in (("+", "high"), ("−", "low")):
        tags = f"{', '.join(row[f'{end}_tags'])}: " if row[f"{end}_tags"] else ""
        text = tags + "; ".join(row[f"{end}_items"])
        lines += textwrap.wrap(text, _WIDTH, initial_indent=f"  {sign} ", subsequent_indent="    ")
    return "\n".join(lines)

"""Recommend with a trained model, for a known user or a list of items."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="results/<study>/runs/<dataset>/<model>/<seed>")
    whom = parser.add_mutually_exclusive_group(required=True)
    whom.add_argument("--user", help="a user's id in the data")
    whom.add_argument("--items", nargs="+", help="the item ids of a new user")
    parser.add_argument("-k", type=int, default=10, help="how many items (default: 10)")
    parser.add_argument("--explain", action="store_true", help="show what lies behind each item")
    parser.add_argument(
        "--lens", choices=["ica", "tags", "sae"], help="give the code new axes first"
    )
    parser.add_argument(
        "--steer",
        type=_push,
        nargs="+",
        action="extend",
        default=[],
        metavar="DIMENSION=AMOUNT",
        help="move a dimension, by number or name, in standard deviations: z3=2",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")


def run(args: Namespace) -> None:
    from recprism.api.recommender import load_model

    recommender = load_model(args.folder)
    recommender = recommender.with_lens(args.lens) if args.lens else recommender
    answer = recommender.explain if args.explain else recommender.recommend
    frame = answer(args.user, items=args.items, k=args.k, steer=dict(args.steer))
    if args.json:
        print(frame.to_json(orient="records", force_ascii=False, indent=1))
        return
    unsteered = set(recommender.recommend(args.user, items=args.items, k=args.k)["item"])
    width = max(map(len, ["Item", *frame["item"]]))
    print(f"Rank  {'Score':>9}  {'Item':<{width}}  Title")
    for row in frame.to_dict("records"):
        title = row["title"] + ("" if row["item"] in unsteered else "  (new)")
        print(f"{row['rank']:>4}  {row['score']:9.4f}  {row['item']:<{width}}  {title}")
        if args.explain:
            print(f"{'':17}{_reasons(row)}")
    if args.steer and unsteered == set(frame["item"]):
        print("Steering brought in no new item. Try a larger amount.", file=sys.stderr)


def _push(argument: str) -> tuple[str, float]:
    dimension, _, amount = argument.rpartition("=")
    try:
        if dimension:
            return dimension, float(amount)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{argument!r} should be a dimension and a number, as in z3=2.")


def _reasons(row: dict[Any, Any]) -> str:
    if "facet" not in row:
        form = "{dimension} at {value:+.1f}, {name} ({contribution:+.3g})"
        return "; ".join(form.format(**reason) for reason in row["because"])
    items = (
        f"{each['title'] or each['item']} ({each['attention']:.0%})" for each in row["because"]
    )
    return f"facet {row['facet']}, from {'; '.join(items) or 'no history'}"

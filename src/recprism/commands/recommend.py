"""Recommend with a trained model, for a known user or a list of items."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="results/<study>/runs/<dataset>/<model>/<seed>")
    whom = parser.add_mutually_exclusive_group(required=True)
    whom.add_argument("--user", help="a user's id in the data")
    whom.add_argument("--items", nargs="+", help="the item ids of a new user")
    parser.add_argument("-k", type=int, default=10, help="how many items (default: 10)")
    parser.add_argument("--explain", action="store_true", help="AMA: show facets and reasons")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")


def run(args: Namespace) -> None:
    from recprism.api.recommender import load_model

    recommender = load_model(args.folder)
    answer = recommender.explain if args.explain else recommender.recommend
    frame = answer(args.user, items=args.items, k=args.k)
    if args.json:
        print(frame.to_json(orient="records", force_ascii=False, indent=1))
        return
    width = max(map(len, frame["item"]), default=0)
    for row in frame.to_dict("records"):
        print(f"{row['rank']:>3}  {row['score']:9.4f}  {row['item']:<{width}}  {row['title']}")
        if args.explain:
            reasons = (
                f"{reason['title'] or reason['item']} ({reason['attention']:.0%})"
                for reason in row["because"]
            )
            print(f"{'':16}facet {row['facet']}, from {'; '.join(reasons) or 'no history'}")

"""Time the workflow's data stages on generated files.

    python -m benchmarks.loading FOLDER [--scale 0.1] [--only goodreads|growth]

goodreads: raw files of GoodReads-Children's size to a split and factors, beside plain Python.
growth: a CSV table of 5 and of 50 million rows to a split.
Generated files stay in FOLDER and are used again.
"""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pandas as pd
from xopen import xopen

from recprism.bundle import BUNDLE
from recprism.files import atomic, read_json
from recprism.items.spelling import merge_spellings, read_tag_list

DATE = """strftime(make_timestamp((1200000000 + draw(n, 7, 300000000)) * 1000000),
    '%a %b %d %X -0700 %Y')"""
# `draw` is uniform below `size`; `skewed` favours low numbers, as readers do popular books.
MACROS = """CREATE MACRO draw(n, stream, size) AS (hash(n * 16 + stream) % size)::BIGINT;
CREATE MACRO skewed(n, stream, size) AS
    floor(size * (draw(n, stream, 1000000000) / 1e9) ** 2)::BIGINT"""


def write_lines(path: Path, count: int, line: str, source: str, header: str = "") -> None:
    """Write the SQL expression `line` for each row n of `source`, unless the file is there."""
    if path.exists():
        return
    database = duckdb.connect()
    database.execute(f"SET enable_progress_bar = false; {MACROS}")
    rows = f"SELECT {line} || chr(10) FROM (SELECT *, {source} FROM range({count}) t(n))"
    with atomic(path) as scratch, xopen(scratch, "wb", compresslevel=1) as file:
        file.write(header.encode())
        for batch in database.sql(rows).to_arrow_reader(100_000):
            file.write("".join(batch[0].to_pylist()).encode())


def write_goodreads(folder: Path, scale: float) -> list[Path]:
    """Half of the lines survive: a third are unrated, and a sixth are of occasional readers."""
    readers, books = int(117_000 * scale), int(42_000 * scale)
    paths = [folder / f"goodreads_{kind}_children.json.gz" for kind in ("interactions", "books")]
    write_lines(
        paths[0],
        int(10_000_000 * scale),
        f"""printf('{{"user_id": "%s", "book_id": "%d", "review_id": "%s", "is_read": true, '
        || '"rating": %d, "review_text_incomplete": "", "date_added": "%s", "date_updated": "%s", '
        || '"read_at": "", "started_at": ""}}', md5(reader::VARCHAR), book, md5(n::VARCHAR),
        stars, {DATE}, {DATE})""",
        f"""n * {readers} // {int(10_000_000 * scale)} AS regular, draw(n, 0, 100) AS kind,
        if(kind < 84, regular, {readers} + regular * 5 + draw(n, 1, 5)) AS reader,
        if(kind < 51, skewed(n, 2, {books // 14}) * 14
            + if(draw(n, 3, 3) > 0, reader % 14, draw(n, 4, 14)), draw(n, 5, {3 * books})) AS book,
        if(kind BETWEEN 51 AND 83, 0, 1 + draw(n, 6, 5)) AS stars""",
    )
    write_lines(
        paths[1],
        3 * books,
        """to_json({'popular_shelves': [{'count': '2', 'name': name} FOR name IN shelves],
        'description': repeat('Once upon a time. ', 40), 'book_id': n::VARCHAR,
        'title': 'Book ' || n})::VARCHAR""",
        f"""['to-read', 'children-s', 'topic-' || n % 14] || ['label-'
        || skewed(n * 100 + k, 8, {8 * books}) FOR k IN range(20 + draw(n, 9, 78))] AS shelves""",
    )
    return paths


def run_workflow(folder: Path, dataset: dict, target: str) -> float:
    """Seconds from Snakemake's start to the target, in a fresh working folder."""
    work = folder / "work"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    study = {"seeds": [1], "datasets": {"data": dataset}, "models": {"toppop": {}}}
    (work / "bench.yaml").write_text(json.dumps(study))
    command = [sys.executable, "-m", "snakemake", f"results/bench/data/data/1/{target}"]
    options = ["-s", BUNDLE / "Snakefile", "--cores", "2", "--configfile", "bench.yaml"]
    started = time.perf_counter()
    run = subprocess.run([*command, *map(str, options)], cwd=work, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    seconds = time.perf_counter() - started
    jobs = [read_json(path) for path in sorted(work.glob("results/bench/logs/**/*.json"))]
    counts = read_json(work / "results/bench/data/data/statistics.json")
    print("{users:,} users, {items:,} items, {interactions:,} interactions".format(**counts))
    print(
        f"  {seconds:.1f} s and {max(job['peak_memory_mb'] for job in jobs):,} MB in all; ", end=""
    )
    print(", ".join(f"{job['rule']} {job['seconds']:.1f} s" for job in jobs))
    return seconds


def plain_python(interactions: Path, books: Path) -> tuple[float, float]:
    """Seconds to parse line by line with json, and to go on to a split and factors with pandas."""
    started = time.perf_counter()
    with gzip.open(interactions, "rt") as lines:
        rows = [(row["user_id"], row["book_id"], row["rating"]) for row in map(json.loads, lines)]
    with gzip.open(books, "rt") as lines:
        shelves = {
            book["book_id"]: [shelf["name"] for shelf in book["popular_shelves"]]
            for book in map(json.loads, lines)
        }
    parsed = time.perf_counter() - started
    pairs = pd.DataFrame(rows, columns=["user", "item", "rating"]).query("rating >= 1")
    pairs, before = pairs.drop_duplicates(["user", "item"]), 0
    while len(pairs) != before:
        before = len(pairs)
        for side in ("user", "item"):
            pairs = pairs[pairs.groupby(side)[side].transform("size") >= 10]
    pairs = pairs.sample(frac=1, random_state=1)
    by_user = pairs.groupby("user")["user"]
    history = pairs[by_user.cumcount() < 0.8 * by_user.transform("size")]
    tags = pd.Series({item: shelves[item] for item in history["item"].unique()}).explode()
    tags = tags.map(merge_spellings(tags.unique(), read_tag_list("shelves"))).explode().dropna()
    members = pd.get_dummies(tags[tags.isin(tags.value_counts().index[:14])]).groupby(level=0).max()
    shares = history[["user", "item"]].join(members, on="item", how="inner").drop(columns="item")
    print(
        f"plain Python: {len(pairs):,} interactions, {len(shares.groupby('user').mean()):,} users"
    )
    return parsed, time.perf_counter() - started


def goodreads(folder: Path, scale: float) -> None:
    paths = write_goodreads(folder, scale)
    core = {"min_user_interactions": 10, "min_item_interactions": 10}
    dataset = {"source": "goodreads-children", "path": str(folder), **core}
    seconds = run_workflow(folder, dataset, "factors.parquet")
    parsed, whole = plain_python(*paths)
    print(f"  {whole:.1f} s in all, {whole / seconds:.1f}× the workflow's time")
    print(f"  {parsed:.1f} s in json alone, {parsed / seconds:.1f}× the workflow's time")


def growth(folder: Path, scale: float) -> None:
    seconds = []
    for rows in (int(5_000_000 * scale), int(50_000_000 * scale)):
        path = folder / f"table-{rows}.csv"
        line = "concat_ws(',', reader, book, 1 + draw(n, 2, 5))"
        source = f"draw(n, 0, {rows // 50}) AS reader, skewed(n, 1, {rows // 200}) AS book"
        write_lines(path, rows, line, source, header="user,item,rating\n")
        dataset = {"interactions": str(path), "min_user_interactions": 35}
        seconds.append(run_workflow(folder, dataset, "split.parquet"))
    print(f"Ten times the rows take {seconds[1] / seconds[0]:.1f}× the time.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="where generated files are kept")
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--only", choices=["goodreads", "growth"])
    arguments = parser.parse_args()
    for benchmark in (goodreads, growth):
        if arguments.only in (None, benchmark.__name__):
            benchmark(arguments.folder.resolve() / f"scale-{arguments.scale:g}", arguments.scale)

"""Run from `bench/`: python3 -m growth"""

import argparse
import re
import sys

from harness.report import markdown_table
from harness.shell import BenchError, note
from harness.timing import MINIMUM_ROUNDS

from .measure import FACTOR, Subject, cells
from .subjects import SECTIONS

HEADER = ["What grows, at its usual size", "Command", "CPU ms", "Ratio", "Peak MiB", "Ratio"]


def table_rows(subject: Subject, wanted: re.Pattern[str], rounds: int) -> list[list[str]]:
    rows = [row for row in subject.rows if wanted.search(f"{subject.name}: {row.title}")]
    if not rows:
        return []
    usual, larger = subject.inputs(subject.usual), subject.inputs(FACTOR * subject.usual)
    title = subject.title.format(f"**{subject.usual:,}**")
    return [
        [title if row is rows[0] else "", f"`{row.title}`", *cells(row, usual, larger, rounds)]
        for row in rows
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m growth")
    parser.add_argument(
        "rows",
        nargs="?",
        default="",
        help="a regular expression for the rows, as --list names them",
    )
    parser.add_argument("--list", action="store_true", help="name the rows, and run nothing")
    parser.add_argument(
        "--rounds",
        type=int,
        default=MINIMUM_ROUNDS,
        help=f"pairs of runs. An interval needs {MINIMUM_ROUNDS}",
    )
    arguments = parser.parse_args()
    try:
        wanted = re.compile(arguments.rows)
    except re.error as error:
        parser.error(f"{arguments.rows} is no regular expression: {error}")
    subjects = [subject for section in SECTIONS.values() for subject in section]
    names = [f"{subject.name}: {row.title}" for subject in subjects for row in subject.rows]
    names = list(filter(wanted.search, names))
    if not names or arguments.rounds < 1:
        parser.error("that leaves nothing to run. --list names the rows")
    if arguments.list:
        print("\n".join(names))
        return 0
    try:
        for title, section in SECTIONS.items():
            rows = [row for it in section for row in table_rows(it, wanted, arguments.rounds)]
            if rows:
                print(f"## {title}\n\n{markdown_table(HEADER, rows)}", flush=True)
    except (BenchError, OSError) as error:
        note(f"error: {error}")
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())

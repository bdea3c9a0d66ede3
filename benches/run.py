#!/usr/bin/env python3
"""Times beans against its peers and against itself, and prints Markdown. See docs/performance.md."""

import argparse
import os
import platform
import shutil
import sys
from pathlib import Path

import against_itself
import against_peers
import cells
import growth
import levels
import live
import packing
import printing
import programs
from measure import Bench, Failure
from table import HEADINGS, Row, markdown

CASES = against_peers.CASES | against_itself.CASES | packing.CASES | printing.CASES | levels.CASES | live.CASES
CASES |= growth.CASES
# Not run by default, since it builds beans five times.
CELLS = "cells"


def parse_arguments():
    names = [*CASES, CELLS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(names)} [default: all but {CELLS}]")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="runs of each program [default: 5]")
    parser.add_argument("--beans", type=Path, metavar="PATH", help="time this binary instead of building one")
    parser.add_argument("--samples", type=Path, default=os.environ.get("SAMPLES"), metavar="DIR", help="real sprites")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.cases if name not in names]:
        parser.error(f"no case is named {unknown[0]}; choose from {', '.join(names)}")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def main():
    arguments = parse_arguments()
    beans = arguments.beans.resolve() if arguments.beans else programs.beans()
    samples = arguments.samples and arguments.samples.resolve()
    bench = Bench(beans, arguments.runs, samples, programs.HOME / "work")
    rows: list[Row] = []
    cell_table = []
    failed = False
    for name in dict.fromkeys(arguments.cases or CASES):
        print(f"== {name}", file=sys.stderr)
        bench.folder.mkdir(parents=True, exist_ok=True)
        try:
            if name == CELLS:
                cell_table = cells.table(bench)
            else:
                rows.extend(CASES[name](bench))
        except Failure as failure:
            print(failure, file=sys.stderr)
            rows.append(Row(name, result="failed"))
            failed = True
        finally:
            shutil.rmtree(bench.folder)

    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; medians of up to {bench.runs} runs.")
    for table in ([HEADINGS, *rows], cell_table):
        if len(table) > 1:
            print(f"\n{markdown(table)}")
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))

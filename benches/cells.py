"""Hash cells of several sizes. Each is a build from a scratch copy of the source, so the product needs no option."""

import hashlib
import re
import shutil
from dataclasses import replace

import programs
from measure import MILLION, Failure
from table import duration

SIZES = [1, 2, 3, 4, 6]
PRODUCT_SIZE = 3
CONSTANT_FILE = "src/world/hash/spatial_hash.rs"
CONSTANT = re.compile(r"(?<=const CELL_SIZES: f64 = )[\d.]+")
HEADINGS = ("Cell over size", "1M circles, 45% coverage", "Over the product's", "Pair tests", "Peak memory", "Layout")


def build_variants():
    home = programs.HOME / "cells"
    source = home / "source"
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(programs.ROOT, source, ignore=shutil.ignore_patterns("target", ".*", "benches"))
    original = (source / CONSTANT_FILE).read_text()
    if not CONSTANT.search(original):
        raise Failure(f"{CONSTANT_FILE} no longer declares CELL_SIZES")
    binaries = []
    for size in SIZES:
        (source / CONSTANT_FILE).write_text(CONSTANT.sub(f"{size}.0", original))
        built = programs.build(source, home / "target", "beans")
        binaries.append(shutil.copy(built, home / f"beans-{size}"))
    return binaries


def table(bench):
    commands = [replace(bench, beans=binary).circles(MILLION, 0.45) for binary in build_variants()]
    peaks, layouts = [], []
    for command in commands:
        bench.run(bench.weighed(command))
        peaks.append(bench.peak_megabytes())
        layouts.append(hashlib.sha256((bench.folder / f"random-{MILLION}.json").read_bytes()).digest())
    timings = bench.race(*commands)
    product = SIZES.index(PRODUCT_SIZE)
    rows = [HEADINGS]
    for size, timing, peak, layout in zip(SIZES, timings, peaks, layouts):
        ratio = timing.seconds / timings[product].seconds
        tests = timing.layer["stats"]["pair_tests"]
        likeness = "same" if layout == layouts[product] else "differs"
        rows.append((str(size), duration(timing), f"{ratio:.2f}", f"{tests:,}", f"{peak:.0f} MB", likeness))
    return rows

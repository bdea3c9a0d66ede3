#!/usr/bin/env python3
"""Looks for cliffs: seeded requests that take far longer than they do without one of their options."""

import argparse
import json
import os
import random
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import programs
from measure import square

# A run is a cliff if it takes this long, and this many times as long for each sprite as a neighbour.
NOTICED_SECONDS = 1.0
CLIFF = 10
MOST_SECONDS = 20
MOST_BYTES = 8 << 30
OPTIONS_EACH = 3

# Each is about 20 px across.
ART = [
    "--size 20",
    "fixtures/sprites --size 24",
    "examples/fabric/art/*.png --size 32",
    "examples/shape/art/*fish.svg --size 24",
    "examples/glade/art/grass.png examples/glade/art/oak.png --size 24",
    "examples/camps/art/land.png --cell 16x16",
]
SAMPLE_SHEET = "tiled/buch-outdoor.png"
SIDES = [300, 700, 1500]
STRATEGIES = ["random", "grid", "clustered", "poisson", "packed"]
AMOUNTS = ["--coverage 0.1", "--coverage 0.3", "--coverage 0.45", "--coverage 0.7", "--fill"]
# A packing is slow by design, so it is given few sprites.
PACKED_SIDE = 300
REGION = "examples/shape/art/whale.png"
OPTIONS = {
    "--scale": ["0.8..1.2", "0.3..3", "0.5..1 --scale-by noise:200", "1..3 --scale-step 1"],
    "--rotate": ["0..360", "-20..20", "0..360 --rotate-step 90"],
    "--flip": ["both"],
    "--gap": ["2", "15"],
    "--same-gap": ["30", "100"],
    "--snap": ["0", "4", "16"],
    "--margin": ["30"],
    "--repeat": ["straight", "half-drop"],
    "--collider": ["circle", "box", "capsule", "hull"],
    "--footprint": ["0.3"],
    "--border": ["3"],
    "--density": ["noise:200", "radial", "linear:90"],
    "--mask": [f"{REGION}#alpha"],
    "--inside": [REGION, f"{REGION} --align {REGION}"],
    "--avoid": [REGION, f"{REGION} --clear-of {REGION}"],
    "--patches": ["150"],
    "--mix": ["--tint red --tint blue"],
    "--overhang": [""],
    "--min-ratio": ["1"],
}


@dataclass(frozen=True)
class Request:
    base: str
    options: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.base, *self.options])

    def without(self, option: str) -> "Request":
        return replace(self, options=tuple(other for other in self.options if other != option))


@dataclass
class Cost:
    seconds: float
    placed: int

    @property
    def each(self) -> float:
        return self.seconds / max(self.placed, 1)


def pick_request(number: int, art: list[str]) -> Request:
    chance = random.Random(number)
    strategy = chance.choice(STRATEGIES)
    side = PACKED_SIDE if strategy == "packed" else chance.choice(SIDES)
    base = f"{chance.choice(art)} {square(side)} {chance.choice(AMOUNTS)} --seed {number}"
    flags = chance.sample(list(OPTIONS), OPTIONS_EACH)
    options = [f"{flag} {chance.choice(OPTIONS[flag])}".strip() for flag in flags]
    if strategy == "packed":
        return Request(f"{base} --strategy packed", tuple(options))
    return Request(base, (*options, f"--strategy {strategy}"))


def cost_of(request: Request, beans: Path, folder: Path) -> Cost | None:
    """None for options that do not go together. A run that is cut off has placed nothing."""
    words = [str(beans), "place", *shlex.split(str(request)), "--report", "json", "-o", str(folder / "layout.json")]
    start = time.perf_counter()
    try:
        done = subprocess.run(words, cwd=programs.ROOT, capture_output=True, text=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        return Cost(MOST_SECONDS, 0)
    if done.returncode == 2:
        return None
    if done.returncode not in (0, 1):
        sys.exit(f"{request}: exit {done.returncode}\n{done.stderr}")
    return Cost(time.perf_counter() - start, json.loads(done.stdout)["layers"][0]["placed"])


def cliffs(request: Request, cost: Cost, beans: Path, folder: Path) -> Iterator[str]:
    if cost.seconds >= MOST_SECONDS:
        yield "cut off"
    if cost.seconds < NOTICED_SECONDS:
        return
    for option in request.options:
        other = cost_of(request.without(option), beans, folder)
        if other and cost.seconds > CLIFF * other.seconds and cost.each > CLIFF * other.each:
            yield f"{other.seconds:.2f} s for {other.placed:,} without `{option}`"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, metavar="N", help="the first request's seed [default: 0]")
    parser.add_argument("--count", type=int, default=300, metavar="N", help="how many requests [default: 300]")
    parser.add_argument("--beans", type=Path, metavar="PATH", help="time this binary instead of building one")
    parser.add_argument("--samples", type=Path, default=os.environ.get("SAMPLES"), metavar="DIR", help="real sprites")
    arguments = parser.parse_args()
    beans = arguments.beans.resolve() if arguments.beans else programs.beans()
    sheet = arguments.samples and arguments.samples.resolve() / SAMPLE_SHEET
    art = [*ART, f"{shlex.quote(str(sheet))} --cell 16x16"] if sheet and sheet.exists() else ART
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))

    timed = flagged = 0
    with tempfile.TemporaryDirectory() as folder:
        for number in range(arguments.first, arguments.first + arguments.count):
            request = pick_request(number, art)
            if not (cost := cost_of(request, beans, Path(folder))):
                continue
            timed += 1
            if found := list(cliffs(request, cost, beans, Path(folder))):
                flagged += 1
                print(f"{cost.seconds:.2f} s for {cost.placed:,}: {request}", *found, sep="\n    ", flush=True)
    print(f"{flagged} of {timed} requests are cliffs; {arguments.count - timed} more were refused.")
    return 0


if __name__ == "__main__":
    sys.exit(main())

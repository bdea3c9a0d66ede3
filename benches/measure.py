"""Running programs in turn, and taking the medians of their times."""

import json
import math
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

CIRCLE_SIZE = 10
CIRCLE_AREA = math.pi * CIRCLE_SIZE**2 / 4
MILLION = 1_000_000


class Failure(Exception):
    """A program is missing, failed, or did other work than it was given."""


@dataclass
class Command:
    words: list
    # Limits the runs of a slow program.
    most_runs: float = math.inf
    exit_code: int = 0

    def __str__(self):
        return shlex.join(map(str, self.words))

    def outputs(self):
        """What follows `-o`, and what a peer writes."""
        words = list(map(str, self.words))
        return [word for before, word in zip(words, words[1:]) if before == "-o" or word.startswith("peer.")]


@dataclass
class Timing:
    # What the program says that its work took, or else the same as `process_seconds`.
    seconds: float
    process_seconds: float
    # The JSON object that the program printed, if any.
    report: dict

    @property
    def layer(self):
        return self.report["layers"][-1]


@dataclass
class Bench:
    beans: Path
    runs: int
    samples: Path | None
    # Where commands run and write.
    folder: Path

    def place(self, flags, *inputs):
        return Command([self.beans, "place", *inputs, *flags.split(), "--report", "json"])

    def circles(self, count, coverage, strategy="random", more_flags=""):
        """Places all of `count` circles, on the square of which they cover this share."""
        canvas = square(side_for(count * CIRCLE_AREA, coverage))
        flags = f"--strategy {strategy} --size {CIRCLE_SIZE} --count {count} --min-ratio 1 {canvas}"
        return self.place(f"{flags} {more_flags} -o {strategy}-{count}.json")

    def run(self, command):
        # Freeing an earlier run's file is no part of the work, and takes the system longer than writing some of them.
        for name in command.outputs():
            (self.folder / name).unlink(missing_ok=True)
        start = time.perf_counter()
        try:
            done = subprocess.run(list(map(str, command.words)), cwd=self.folder, capture_output=True, text=True)
        except OSError as error:
            raise Failure(f"{command}: {error}") from error
        seconds = time.perf_counter() - start
        if done.returncode != command.exit_code:
            raise Failure(f"{command}: exit {done.returncode}\n{done.stderr}")
        report = json.loads(done.stdout) if done.stdout.startswith("{") else {}
        return Timing(report.get("seconds", seconds), seconds, report)

    def race(self, *commands):
        """Runs the commands in rounds, so that a machine's drift falls on all alike. Gives a `Timing` for each."""
        laps: list[list[Timing]] = [[] for _ in commands]
        for lap in range(self.runs):
            for command, own in zip(commands, laps):
                if lap < command.most_runs:
                    own.append(self.run(command))
        for command, own in zip(commands, laps):
            print(f"{command}\n    {' '.join(f'{lap.seconds:.4g}' for lap in own)} s", file=sys.stderr)
        return [median(own) for own in laps]

    def weighed(self, command):
        """The command under GNU time, for `peak_megabytes`. A child of Python's would inherit Python's own peak."""
        return replace(command, words=["time", "--quiet", "--format=%M", "--output=peak.txt", *command.words])

    def peak_megabytes(self):
        """The peak resident memory of the last weighed command."""
        return int((self.folder / "peak.txt").read_text()) * 1024 / 1e6


def median(laps):
    seconds = statistics.median(lap.seconds for lap in laps)
    return Timing(seconds, statistics.median(lap.process_seconds for lap in laps), laps[-1].report)


def side_for(area, coverage):
    return round(math.sqrt(area / coverage))


def square(side):
    return f"--width {side} --height {side}"

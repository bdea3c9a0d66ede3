"""How time and memory grow with the work, and requests beside their neighbours. Each case yields its rows."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import workloads
from measure import Bench, Timing
from table import Row, costs_at_most, duration, verdict

MOST_TIME = 15
MOST_MEMORY = 12


def tenfold(name: str, bench: Bench) -> Iterator[Row]:
    what, count, workload = workloads.WORKLOADS[name]
    commands = [replace(workload(bench, size), most_runs=3) for size in (count, 10 * count)]
    few, many = bench.race(*commands)
    megabytes = []
    for command in commands:
        bench.run(bench.weighed(command))
        megabytes.append(bench.peak_megabytes())
    time, memory = many.seconds / few.seconds, megabytes[1] / megabytes[0]
    yield Row(
        f"{10 * count:,} {what}",
        cost(many, megabytes[1]),
        f"a tenth: {cost(few, megabytes[0])}",
        f"{time:.1f}; {memory:.1f}",
        f"{MOST_TIME}; {MOST_MEMORY}",
        verdict(time <= MOST_TIME and memory <= MOST_MEMORY),
    )


def cost(timing: Timing, megabytes: float) -> str:
    return f"{duration(timing)}, {megabytes:.0f} MB"


def many_layers(bench: Bench) -> Iterator[Row]:
    many, one = bench.race(workloads.layers(bench, 500), workloads.circles("")(bench, 100_000))
    yield costs_at_most("500 layers of 200 circles", many, "one of 100,000", one, 3)


CASES = {"many-layers": many_layers} | {f"ten-{name}": functools.partial(tenfold, name) for name in workloads.WORKLOADS}

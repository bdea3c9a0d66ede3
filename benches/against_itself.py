"""beans against its own budgets of time and memory. Each case yields its rows."""

from collections.abc import Iterator
from dataclasses import replace

from measure import CIRCLE_AREA, CIRCLE_SIZE, MILLION, Bench, Command, side_for, square
from table import Row, costs_at_most, duration, fits_in, verdict


def instant(bench):
    [timing] = bench.race(bench.place("--strategy clustered --count 500"))
    work = "500 `clustered` beans, to PNG and JSON"
    yield Row(work, duration(timing), target="at most 50 ms", result=verdict(timing.seconds <= 0.05))


def strategies(bench):
    names = ["grid", "clustered"]
    base, *timings = bench.race(*(bench.circles(MILLION, 0.3, name) for name in ["random", *names]))
    for name, timing in zip(names, timings):
        yield costs_at_most(f"1M circles, `{name}`, 30% coverage", timing, "`random`", base, 2)


def density(bench):
    # The densest parts would have twice the mean coverage, so at 30% they are full.
    noise = "--density noise:400"
    for coverage in (0.1, 0.3):
        plain, varied = bench.race(bench.circles(MILLION, coverage), bench.circles(MILLION, coverage, more_flags=noise))
        yield costs_at_most(f"1M circles, {coverage:.0%} coverage, `{noise}`", varied, "without", plain, 2)


def scaling(bench):
    small, large = bench.race(bench.circles(100_000, 0.45), bench.circles(MILLION, 0.45))
    yield costs_at_most("1M circles, 45% coverage", large, "100,000", small, 15)


def ten_million(bench):
    work = "10M circles, 45% coverage"
    most = replace(bench.weighed(bench.circles(10 * MILLION, 0.45)), most_runs=3)
    small, large = bench.race(bench.circles(MILLION, 0.45), most)
    yield costs_at_most(work, large, "1M", small, 20)
    yield fits_in(work, bench.peak_megabytes(), 1000)


def check(bench):
    placing, checking = bench.race(
        bench.circles(MILLION, 0.45), Command([bench.beans, "check", f"random-{MILLION}.json"])
    )
    yield costs_at_most("`check` of 1M circles, 45% coverage", checking, "placing them", placing, 2)


def pair_tests(bench):
    timing = bench.run(bench.place(f"--count 1000 --min-ratio 1 {square(2048)} -o beans.json"))
    tests = timing.layer["stats"]["pair_tests"]
    every_pair = 1000 * 999 // 2
    share = tests / every_pair
    work = "1,000 `random` beans, 2048 x 2048: pair tests"
    yield Row(work, f"{tests:,}", f"brute force: {every_pair:,}", f"{share:.2%}", "under 2%", verdict(share < 0.02))


def giant(bench):
    canvas = "width = 4500\nheight = 4500\n"
    large = '[[layer]]\nname = "large"\nsize = 2000\ncount = 1\n'
    small = '[[layer]]\nname = "small"\nsize = 8\ncount = 100000\n'
    scenes = {"mixed.toml": canvas + large + small, "small.toml": canvas + small}
    for name, scene in scenes.items():
        (bench.folder / name).write_text(scene)
    mixed, alone = bench.race(*(bench.place("--min-ratio 1 -o beans.json", name) for name in scenes))
    yield costs_at_most("one 2000 px bean among 100,000 of 8 px", mixed, "the small ones alone", alone, 2)


def route(bench: Bench) -> Iterator[Row]:
    for coverage in (0.30, 0.45):
        side = side_for(100_000 * CIRCLE_AREA, coverage)
        circles = f"width = {side}\nheight = {side}\n[[layer]]\nsize = {CIRCLE_SIZE}\ncount = 100000\n"
        way = f"[[route]]\nthrough = [[20, 20], [{side - 20}, {side - 20}]]\nwidth = {2 * CIRCLE_SIZE}\n"
        scenes = {"routed.toml": circles + way, "unrouted.toml": circles}
        for name, scene in scenes.items():
            (bench.folder / name).write_text(scene)
        routed, plain = bench.race(*(bench.place("--min-ratio 1 -o beans.json", name) for name in scenes))
        yield costs_at_most(f"100,000 circles, {coverage:.0%} coverage, with a route", routed, "without", plain, 3)


def sparse(bench):
    bench.race(bench.weighed(bench.place(f"--count 500 {square(MILLION)} -o beans.json")))
    yield fits_in("500 beans, 1,000,000 x 1,000,000", bench.peak_megabytes(), 10)


def poster(bench):
    for compression in ("fast", "small"):
        flags = f"--size 64 --coverage 0.25 {square(16384)} --compression {compression} -o beans.png"
        [timing] = bench.race(replace(bench.weighed(bench.place(flags)), most_runs=1))
        written = (bench.folder / "beans.png").stat().st_size / 1e6
        work = f"16384 x 16384 picture, `--compression {compression}` ({duration(timing)}, {written:.0f} MB file)"
        yield fits_in(work, bench.peak_megabytes(), 300)


CASES = {
    "instant": instant,
    "strategies": strategies,
    "density": density,
    "scaling": scaling,
    "ten-million": ten_million,
    "check": check,
    "pair-tests": pair_tests,
    "giant": giant,
    "route": route,
    "sparse": sparse,
    "poster": poster,
}

"""Large tiles for print, and many seeds at once. Each case yields its rows."""

from collections.abc import Iterator
from dataclasses import replace

import programs
from measure import Bench, Timing
from table import Row, costs_at_most, duration, fits_in

MOTIFS = programs.ROOT / "examples/fabric/art"
SEEDS = range(1, 13)


def tile(bench: Bench) -> Iterator[Row]:
    flags = "--width 24in --height 24in --repeat half-drop --count 500 --min-ratio 1 --size 1in --rotate 0..360"
    for extension in ("png", "jpg", "webp", "tif"):
        name = f"tile.{extension}"
        [timing] = bench.race(replace(bench.weighed(bench.place(f"{flags} -o {name}", MOTIFS)), most_runs=1))
        written = (bench.folder / name).stat().st_size / 1e6
        work = f"24 in tile at 300 dpi, 500 motifs, `{extension}` ({duration(timing)}, {written:.0f} MB file)"
        yield fits_in(work, bench.peak_megabytes(), 500)


def seeds(bench: Bench) -> Iterator[Row]:
    flags = "--width 6in --height 6in --repeat half-drop --count 60 --size 0.7in --rotate 0..360"
    flags += " -o {seed}.png -o {seed}.json"
    together = bench.place(f"{flags} --seeds {SEEDS[0]}..{SEEDS[-1]}", MOTIFS)
    with_sheet = replace(together, words=[*together.words, "-o", "sheet.png"])
    apart = (bench.place(f"{flags} --seed {seed}", MOTIFS) for seed in SEEDS)
    plain, sheet, *each = bench.race(together, with_sheet, *apart)
    total = sum(timing.seconds for timing in each)
    for work, timing in (("twelve seeds of a 6 in tile", plain), ("the same with a contact sheet", sheet)):
        yield costs_at_most(work, timing, "twelve runs", Timing(total, total, {}), 1)


CASES = {"tile": tile, "seeds": seeds}

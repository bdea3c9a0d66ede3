"""The `packed` strategy, against sparrow and against itself. Each case yields its rows."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

import programs
from against_peers import REAL_SPRITES
from measure import CIRCLE_SIZE, Bench, Command, Timing, square
from table import Row, duration, verdict

EXAMPLES = programs.ROOT / "examples"
SEA_LIFE = ["bream", "jellyfish", "mackerel", "scallop", "starfish", "turtle", "wrasse"]
FLOWERS = ["berries", "daisy", "fern", "peony", "tulip"]
TURNED = "--strategy packed --rotate 0..360"
# About 400 of the real sprites fill a square of this side.
SIDE = 1536
SKIPPED = "skipped: the sprites are not in `SAMPLES`"


def real_sprites(bench: Bench) -> list[Path]:
    """None unless all are there."""
    sprites = [bench.samples / f"sprites/topdown/{name}.png" for name in REAL_SPRITES] if bench.samples else []
    return sprites if all(sprite.exists() for sprite in sprites) else []


def example_art(example: str, names: list[str]) -> list[Path]:
    return [EXAMPLES / example / f"art/{name}.png" for name in names]


def coverage(timing: Timing) -> float:
    return float(timing.layer["coverage"])


def outcome(timing: Timing) -> str:
    return f"{duration(timing)} at {coverage(timing):.1%}"


def against_sparrow(bench: Bench, work: str, flags: str, sprites: list[Path], times: int, least: float) -> Row:
    """sparrow nests the sprites that beans placed, and is given so many `times` as long."""
    (ours,) = bench.race(bench.place(f"{TURNED} {flags} -o beans.json", *sprites))
    programs.spyrrow()
    # It takes its time in whole seconds.
    seconds = math.ceil(times * ours.seconds)
    (theirs,) = bench.race(Command([sys.executable, programs.PEERS / "nesting.py", "beans.json", seconds], most_runs=1))
    reached = theirs.report["coverage"]
    target = "denser in equal time" if times == 1 else f"denser in 1/{times} of the time"
    return Row(
        work,
        outcome(ours),
        f"sparrow: {duration(theirs)} at {reached:.1%}",
        f"{theirs.seconds / ours.seconds:.2f}",
        target + (f", {least:.0%} or more" if least else ""),
        verdict(coverage(ours) >= max(reached, least)),
    )


def nesting(bench: Bench) -> Iterator[Row]:
    sets = [
        ("real sprites", real_sprites(bench), "", SIDE),
        ("concave sea creatures", example_art("shape", SEA_LIFE), "--size 64", 950),
    ]
    for name, sprites, size, side in sets:
        if not sprites:
            yield Row(f"`packed`, {name}", result=SKIPPED)
            continue
        fill = f"{size} --fill {square(side)}"
        yield against_sparrow(bench, f"`packed --fill`, about 400 {name}", fill, sprites, 10, 0.74)
        grow = f"{size} --count 50 --grow {square(side // 3)}"
        yield against_sparrow(bench, f"`packed --grow`, 50 {name}", grow, sprites, 1, 0)
        longer = bench.place(f"{TURNED} {fill} --effort 10 -o beans.json", *sprites)
        (timing,) = bench.race(Command(longer.words, most_runs=1))
        work = f"`packed --fill --effort 10`, about 400 {name}"
        yield Row(work, outcome(timing), target="78% or more", result=verdict(coverage(timing) >= 0.78))


def thin_art(bench: Bench) -> Iterator[Row]:
    fill = f"--size 64 --rotate 0..360 --fill {square(1000)} -o beans.json"
    flowers = example_art("fabric", FLOWERS)
    packed, thrown = bench.race(bench.place(f"--strategy packed {fill}", *flowers), bench.place(fill, *flowers))
    ratio = coverage(packed) / coverage(thrown)
    work = "`packed --fill`, about 400 thin flowers"
    against = f"`random`: {outcome(thrown)}"
    yield Row(work, outcome(packed), against, f"{ratio:.2f}", "1.3 times the coverage", verdict(ratio >= 1.3))


def tenfold(bench: Bench, work: str, flags: str, sprites: list[Path], side: int, least: float) -> Row:
    """A fill of ten times the area of a square of this side, against one of the square."""
    sides = (round(side * math.sqrt(10)), side)
    commands = [bench.place(f"{flags} --fill {square(each)} -o beans.json", *sprites) for each in sides]
    many, few = bench.race(*(Command(command.words, most_runs=3) for command in commands))
    ratio = many.seconds / few.seconds
    target = f"at most 14 times, {least:.0%} or more"
    is_met = ratio <= 14 and coverage(many) >= least
    return Row(work, outcome(many), f"a tenth as many: {outcome(few)}", f"{ratio:.2f}", target, verdict(is_met))


def scaling(bench: Bench) -> Iterator[Row]:
    work = "`packed --fill`, about 4,000 real sprites"
    sprites = real_sprites(bench)
    yield tenfold(bench, work, TURNED, sprites, SIDE, 0.74) if sprites else Row(work, result=SKIPPED)
    circles = f"--strategy packed --size {CIRCLE_SIZE}"
    yield tenfold(bench, "`packed --fill`, about 100,000 circles", circles, [], 970, 0.82)


CASES = {"nesting": nesting, "thin-art": thin_art, "packed-scaling": scaling}

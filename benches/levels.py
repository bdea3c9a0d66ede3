"""Many maps from one recipe, and groups. Each case yields its rows."""

from collections.abc import Iterator

import programs
from measure import CIRCLE_AREA, Bench, Command, side_for
from table import Row, costs_at_most

CAMPS = programs.ROOT / "examples/camps"
MAPS = 100
LOOP = 'for map in maps/*.tmx; do "$0" place "$1" --map "$map" -o "out/{map}.tmx" -q || exit; done'
GROUPS = """
width = {side}
height = {side}
[[layer]]
name = "parents"
size = 10
count = {count}
[[layer]]
size = 10
near = {{ to = "parents", within = 5, each = 3 }}
"""


def batch(bench: Bench) -> Iterator[Row]:
    (bench.folder / "maps").mkdir()
    (bench.folder / "art").symlink_to(CAMPS / "art")
    for number in range(MAPS):
        (bench.folder / f"maps/{number}.tmx").write_bytes((CAMPS / "maps/shore.tmx").read_bytes())
    scene = CAMPS / "scene.toml"
    together = bench.place("--map maps/*.tmx -o out/{map}.tmx", scene)
    ours, loop = bench.race(together, Command(["sh", "-c", LOOP, bench.beans, scene]))
    yield costs_at_most(f"{MAPS} maps in one command", ours, "a shell loop", loop, 1)


def groups(bench: Bench) -> Iterator[Row]:
    commands = []
    for count in (2500, 25_000):
        scene = bench.folder / f"{count}.toml"
        scene.write_text(GROUPS.format(side=side_for(4 * count * CIRCLE_AREA, 0.2), count=count))
        commands.append(bench.place(f"-o {count}.json", scene))
    few, many = bench.race(*commands)
    yield costs_at_most("25,000 groups of four, 20% coverage", many, "a tenth as many", few, 15)


CASES = {"batch": batch, "groups": groups}

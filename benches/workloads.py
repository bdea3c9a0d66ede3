"""One request for each feature, at any size. Each writes what it reads, and gives the command."""

import base64
import json
import math
import random
import re
import struct
from collections.abc import Callable

import programs
from measure import CIRCLE_AREA, Bench, Command, Failure, side_for, square

SPRITES = programs.ROOT / "fixtures/sprites"
MAPS = programs.ROOT / "fixtures/maps"
TREE = SPRITES / "tree.png"
# About the area of a collider of `SPRITES` at a size of 24.
SPRITE_AREA = 250
CIRCLES = "--size 10"
IMAGES = "--size 24 --rotate 0..360"

Workload = Callable[[Bench, int], Command]


def side_of_circles(count: int, coverage: float = 0.3) -> int:
    return side_for(count * CIRCLE_AREA, coverage)


def scene(bench: Bench, count: int, side: int, tables: str, flags: str = "") -> Command:
    path = bench.folder / f"{count}.toml"
    path.write_text(f"width = {side}\nheight = {side}\n{tables}")
    return bench.place(f"{flags} -o {count}.json", path)


def circles(flags: str, coverage: float = 0.3) -> Workload:
    def command(bench: Bench, count: int) -> Command:
        canvas = square(side_of_circles(count, coverage))
        return bench.place(f"{CIRCLES} --count {count} {canvas} {flags} -o {count}.json")

    return command


def images(flags: str, output: str = "json", coverage: float = 0.3) -> Workload:
    def command(bench: Bench, count: int) -> Command:
        amount = "" if "--fill" in flags else f"--count {count}"
        canvas = square(side_for(count * SPRITE_AREA, coverage))
        return bench.place(f"{IMAGES} {amount} {canvas} {flags} -o {count}.{output}", SPRITES)

    return command


def sheet(flags: str) -> Workload:
    """The canvas has a cell's area for each of the count."""

    def command(bench: Bench, count: int) -> Command:
        picture = bench.samples and bench.samples / "tiled/buch-outdoor.png"
        if not picture or not picture.exists():
            raise Failure("the sheet is not in `SAMPLES`")
        canvas = square(side_for(count * 16**2, 1))
        return bench.place(f"--cell 16x16 {flags} {canvas} -o {count}.json", picture)

    return command


def layers(bench: Bench, count: int) -> Command:
    return scene(bench, count, side_of_circles(200 * count), "[[layer]]\nsize = 10\ncount = 200\n" * count)


def named(kind: str) -> Workload:
    def command(bench: Bench, count: int) -> Command:
        side, chance = side_of_circles(10 * count, 0.2), random.Random(0)
        shapes = (f"{{ x = {chance.randrange(side)}, y = {chance.randrange(side)}, radius = 5 }}" for _ in range(count))
        tables = "".join(f"[[{kind}]]\nname = 'n{index}'\ncircle = {shape}\n" for index, shape in enumerate(shapes))
        return scene(bench, count, side, f"{tables}[[layer]]\nsize = 10\ncount = {10 * count}\n")

    return command


def in_region(bench: Bench, count: int) -> Command:
    """A disc with a wavy edge, whose corners grow in number with its outline."""
    side = side_of_circles(count, 0.3)
    turns = [math.tau * corner / side for corner in range(side)]
    radii = [side * (0.47 + 0.02 * math.sin(40 * turn)) for turn in turns]
    ring = [[side / 2 + r * math.cos(turn), side / 2 + r * math.sin(turn)] for r, turn in zip(radii, turns)]
    tables = f"[[zone]]\nname = 'disc'\npolygon = {ring}\n[[layer]]\nsize = 10\ncount = {count}\ninside = 'disc'\n"
    return scene(bench, count, side, tables)


def spiral(layer: str) -> Workload:
    """A path of `count` points, 4 px apart and 40 px wide."""

    def command(bench: Bench, count: int) -> Command:
        pitch = 120 / math.tau
        turns = [math.sqrt(2 * 4 * (point + 200) / pitch) for point in range(count)]
        middle = round(pitch * turns[-1]) + 60
        points = [[round(middle + pitch * turn * axis(turn), 2) for axis in (math.cos, math.sin)] for turn in turns]
        road = f"[[zone]]\nname = 'road'\npath = {{ points = {points}, width = 40 }}\n"
        return scene(bench, count, 2 * middle, f"{road}[[layer]]\nsize = 10\n{layer.format(count=count // 2)}\n")

    return command


def with_tables(tables: str) -> Workload:
    def command(bench: Bench, count: int) -> Command:
        side = side_for(count * SPRITE_AREA, 0.2)
        return scene(bench, count, side, tables.format(count=count, art=json.dumps(str(TREE)), far=side - 20))

    return command


def pins(bench: Bench, count: int) -> Command:
    across = math.isqrt(count) + 1
    spots = [(20 + 50 * (index % across), 20 + 50 * (index // across)) for index in range(count)]
    tables = f"[[layer]]\nname = 'all'\nsize = 10\ncount = {5 * count}\n"
    tables += "".join(f"[[pin]]\nlayer = 'all'\nx = {x}\ny = {y}\n" for x, y in spots)
    tables += "".join(f"[[erase]]\ncircle = {{ x = {x + 25}, y = {y + 25}, radius = 6 }}\n" for x, y in spots)
    return scene(bench, count, 50 * across, tables)


def revised(flags: str) -> Workload:
    def command(bench: Bench, count: int) -> Command:
        bench.run(images("")(bench, count))
        (bench.folder / f"{count}.json").rename(bench.folder / f"kept-{count}.json")
        return images(f"--keep kept-{count}.json {flags}")(bench, count)

    return command


def crowd(bench: Bench, count: int) -> Command:
    """Circles that cover the canvas once over, for which no `fix` finds room."""
    bench.run(circles("")(bench, count))
    layout = json.loads((bench.folder / f"{count}.json").read_text())
    for placement in layout["placements"]:
        placement["scale"] *= 1.8
    (bench.folder / f"crowd-{count}.json").write_text(json.dumps(layout))
    return Command([bench.beans, "fix", f"crowd-{count}.json", "-o", f"{count}.json"], exit_code=1)


def shortfall(workload: Workload) -> Workload:
    return lambda bench, count: Command(workload(bench, count).words, exit_code=1)


def tiled(orientation: str) -> Workload:
    """A map of `count` cells with holes in its ground, and a sprite for each two."""

    def command(bench: Bench, count: int) -> Command:
        side, chance = math.isqrt(count), random.Random(0)
        cells = struct.pack(f"<{side**2}I", *(chance.random() < 0.9 for _ in range(side**2)))
        size = f'width="{side}" height="{side}"'
        (bench.folder / f"{count}.tmx").write_text(
            f'<map orientation="{orientation}" {size} tilewidth="64" tileheight="32" hexsidelength="16" '
            'staggeraxis="y" staggerindex="odd"><tileset firstgid="1" name="blocks" tilewidth="64" tileheight="40" '
            f'tilecount="2" columns="2"><image source="{MAPS}/blocks.png" width="128" height="40"/></tileset>'
            f'<layer id="1" name="Ground" {size}><data encoding="base64">{base64.b64encode(cells).decode()}</data>'
            "</layer></map>"
        )
        return bench.place(f"--size 24 --count {count // 2} --map {count}.tmx --inside Ground -o out-{count}.tmx", TREE)

    return command


def ldtk(bench: Bench, count: int) -> Command:
    """A level of `count` cells, and a sprite for each ten."""
    side, chance = math.isqrt(count), random.Random(0)
    project = json.loads(re.sub(r"land\.png", f"{MAPS}/land.png", (MAPS / "cave.ldtk").read_text()))
    [level] = project["levels"]
    level |= {"pxWid": 16 * side, "pxHei": 16 * side}
    for layer in level["layerInstances"]:
        layer["__cWid"] = side
        if layer["intGridCsv"]:
            layer["intGridCsv"] = [int(chance.random() < 0.9) for _ in range(side**2)]
    (bench.folder / f"{count}.ldtk").write_text(json.dumps(project))
    flags = f"--size 24 --count {count // 10} --map {count}.ldtk --inside Land:grass -o out-{count}.ldtk"
    return bench.place(flags, TREE)


ROUTE = """
[[layer]]
sprites = {art}
size = 24
count = {count}
[[route]]
through = [[20, 20], [{far}, {far}]]
width = 20
"""
TWO_LAYERS = """
[[layer]]
name = "first"
size = 10
count = {count}
[[layer]]
sprites = {art}
size = 16
"""

# What is counted, how many of that the smaller run has, and the request.
WORKLOADS: dict[str, tuple[str, int, Workload]] = {
    "layers": ("layers of 200 circles", 50, layers),
    "obstacles": ("named obstacles", 1000, named("obstacle")),
    "zones": ("named zones", 1000, named("zone")),
    "region": ("circles inside a polygon", 20_000, in_region),
    "path": ("points of a path to be inside", 2000, spiral("inside = 'road'\ncount = {count}")),
    "poisson-images": ("images by `poisson`", 2000, images("--strategy poisson")),
    "poisson-fill": ("images of a `poisson` fill", 1000, images("--strategy poisson --fill", coverage=0.5)),
    "sheet": ("cells of a sheet, at 40%", 4000, sheet("--coverage 0.4")),
    "sheet-fill": ("cells' area, filled from a sheet", 400, sheet("--fill")),
    "sheet-range": ("cells' area, filled at scales of 0.8 to 1.2", 400, sheet("--fill --scale 0.8..1.2")),
    "crowd": ("circles that `fix` has no room for", 1000, crowd),
    "advice": ("images that fall short, with advice", 500, shortfall(images("", coverage=0.7))),
    "packed": ("images `packed` to even gaps", 200, images("--strategy packed", coverage=0.5)),
    "density": ("images by `--density`", 5000, images("--density noise:400", coverage=0.15)),
    "scale-by": ("images by `--scale-by`", 5000, images("--scale 0.5..1 --scale-by noise:400")),
    "patches": ("images in `--patches`", 5000, images("--patches 300")),
    "mix": ("images with `--mix`", 5000, images("--mix --tint red --tint blue")),
    "along": ("points of a path to go `along`", 2000, spiral("along = 'road'\noffset = 30\nspacing = 12")),
    "overhang": ("images with `--overhang`", 5000, images("--overhang")),
    "tuck": (
        "images tucked",
        2000,
        with_tables(TWO_LAYERS + "tuck = {{ under = 'first', share = 0.3 }}\ncount = {count}"),
    ),
    "clear-of": ("images `clear-of` a layer", 5000, with_tables(TWO_LAYERS + "clear-of = 'first'\ncount = {count}")),
    "route": ("images around a route", 2000, with_tables(ROUTE)),
    "pins": ("pins, and as many erasures", 500, pins),
    "settle": ("images kept and settled", 2000, revised("--gap 1 --settle")),
    "resize": ("images kept and resized", 2000, revised("--resize tree=1.1")),
    "isometric": ("cells of an isometric map", 10_000, tiled("isometric")),
    "hexagonal": ("cells of a hexagonal map", 10_000, tiled("hexagonal")),
    "ldtk": ("cells of an LDtk level", 10_000, ldtk),
    "svg": ("images to SVG", 5000, images("", "svg")),
    "pdf": ("images to PDF", 5000, images("", "pdf")),
    "multimesh": ("images to a Godot multimesh", 5000, images("--multimesh", "tscn")),
    "small": ("images by `--compression small`", 1000, images("--compression small", "png")),
}

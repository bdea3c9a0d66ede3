"""beans and a peer on the same work. Each case yields its rows."""

import json
import random
import sys

import programs
from measure import CIRCLE_AREA, CIRCLE_SIZE, MILLION, Command, Failure, side_for, square
from table import Row, faster

TREE = programs.ROOT / "fixtures/sprites/tree.png"
REAL_SPRITES = ["tile_70", "tile_71", "tile_72", "rock1"]


def solid_pixels(image):
    pygame = programs.pygame()
    return pygame.mask.from_surface(pygame.image.load(image)).count()


def random_circles(bench):
    side = side_for(MILLION * CIRCLE_AREA, 0.45)
    peer = Command([programs.rust_peers(), "grid", MILLION, CIRCLE_SIZE, side, "peer.json"], most_runs=3)
    ours, theirs = bench.race(bench.circles(MILLION, 0.45), peer)
    yield faster("1M circles, `random`, 45% coverage, to JSON", ours, "`HashMap` grid", theirs, 10)


def poisson_circles(bench):
    # The peer covers about 68.3%, so this canvas takes about a million of its circles.
    side = side_for(MILLION * CIRCLE_AREA, 0.683)
    ours, theirs = bench.race(
        bench.place(f"--strategy poisson --fill --size {CIRCLE_SIZE} {square(side)} -o beans.json"),
        Command([*programs.poisson_sampler(), CIRCLE_SIZE, side, "peer.json"]),
    )
    coverages = [placed * CIRCLE_AREA / side**2 for placed in (ours.layer["placed"], theirs.report["placed"])]
    work = "1M circles, `poisson --fill`, to JSON"
    yield faster(work, ours, "fast-2d-poisson-disk-sampling", theirs, 3, coverages, 0.68)


def outlines(bench):
    count = 5000
    side = side_for(count * solid_pixels(TREE), 0.3)
    ours, theirs = bench.race(
        bench.place(f"--count {count} --min-ratio 1 --rotate 0..360 {square(side)} -o beans.json", TREE),
        Command([sys.executable, programs.PEERS / "masks.py", TREE, count, side, "peer.json"]),
    )
    yield faster("5,000 turned 64 px outlines, 30% coverage, to JSON", ours, "pygame", theirs, 4)


def fill(bench):
    work, side = "`--fill` of four real sprites, turned, 1536 x 1536, to PNG", 1536
    sprites = [bench.samples / f"sprites/topdown/{name}.png" for name in REAL_SPRITES] if bench.samples else []
    if not sprites or not all(sprite.exists() for sprite in sprites):
        yield Row(work, result="skipped: the sprites are not in `SAMPLES`")
        return
    # G'MIC wants each alpha as a mask of 0 and 1. It packs at one scale and any turn. At a spacing of 1, sprites touch.
    masks = "to_rgba repeat $! shared[$>] 3 ge. 128 remove. done"
    packing = f"input[0] {side},{side},1,4 pack_sprites 1,100,3,1 shared 3 gt. 0 mul. 255 remove. output peer.png"
    ours, theirs = bench.race(
        bench.place(f"--fill --rotate 0..360 {square(side)} -o beans.png", *sprites),
        Command([programs.gmic(), "verbose", "-", *sprites, *masks.split(), *packing.split()], most_runs=2),
    )
    coverages = [solid_pixels(bench.folder / picture) / side**2 for picture in ("beans.png", "peer.png")]
    yield faster(work, ours, "G'MIC `pack_sprites`", theirs, 50, coverages, 0.46)


def render(bench):
    poses = "--count 10000 --min-ratio 1 --rotate 0..360 --scale 0.5..1"
    bench.run(bench.place(f"{poses} {square(4096)} -o trees.json", TREE))
    ours, theirs = bench.race(
        Command([bench.beans, "render", "trees.json", "-o", "beans.png"]),
        Command([programs.rust_peers(), "draw", "trees.json", TREE, "peer.png"]),
    )
    work = "`render` of 10,000 turned, scaled 64 px sprites, 4096 x 4096"
    yield faster(work, ours, "tiny-skia and `png`", theirs, 2.5)


def heap(count):
    """A layout of circles and boxes of 32 to 64 px, thrown blindly. Its numbers are exact in 32 bits."""
    side = side_for(count * 48**2, 0.25)
    chance = random.Random(0)
    colliders: dict[str, dict] = {
        "circle": {"center": [32, 32], "radius": 32},
        "box": {"min": [0, 0], "max": [64, 64]},
    }
    sprites = [
        {"name": kind, "image": f"{kind}.png", "width": 64, "height": 64, "pivot": [32, 32]}
        | {"collider": {"type": kind} | collider}
        for kind, collider in colliders.items()
    ]
    placements = [
        {"layer": "heap", "sprite": chance.choice(list(colliders)), "rotation": 0, "scale": chance.randint(8, 16) / 16}
        | {axis: chance.randint(32, side - 32) for axis in "xy"}
        for _ in range(count)
    ]
    counts = dict.fromkeys(["requested", "required", "placed"], count)
    return {
        "format": "beans-layout",
        "version": 1,
        "seed": "0",
        "canvas": {"width": side, "height": side, "margin": 0, "wrap": "none"},
        "sprites": sprites,
        "layers": [{"name": "heap", "strategy": "random", **counts, "gap": 0, "z": 0, "ignore": []}],
        "obstacles": [],
        "zones": [],
        "placements": placements,
    }


def pairs(bench):
    check, peers = programs.library_check(), ["parry2d", "rstar"]
    for count, times in ((1000, 1.5), (100_000, 2)):
        (bench.folder / "heap.json").write_text(json.dumps(heap(count)))
        rivals = [Command([programs.rust_peers(), peer, "heap.json"]) for peer in peers]
        ours, *others = bench.race(Command([check, "heap.json"]), *rivals)
        found = ours.report["pairs"]
        for peer, theirs in zip(peers, others):
            if theirs.report["pairs"] != found:
                raise Failure(f"beans found {found} pairs, but {peer} found {theirs.report['pairs']}")
            yield faster(
                f"the {found:,} overlapping pairs among {count:,} shapes, in process", ours, peer, theirs, times
            )


CASES = {
    "random": random_circles,
    "poisson": poisson_circles,
    "outlines": outlines,
    "fill": fill,
    "render": render,
    "pairs": pairs,
}

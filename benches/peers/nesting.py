"""Nests a layout's own outlines with sparrow. Usage: nesting.py LAYOUT SECONDS"""

import json
import os
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import spyrrow


def strip_of(layout: dict[str, Any]) -> spyrrow.StripPackingInstance:
    """The same sprites, free to turn, in a strip as high as the canvas."""
    counts = Counter(placement["sprite"] for placement in layout["placements"])
    scales = {placement["sprite"]: placement["scale"] for placement in layout["placements"]}
    items = []
    for sprite in layout["sprites"]:
        name = sprite["name"]
        (ring,) = sprite["collider"]["rings"]
        outline = [(x * scales[name], y * scales[name]) for x, y in ring]
        items.append(spyrrow.Item(name, outline, counts[name], allowed_orientations=None))
    return spyrrow.StripPackingInstance("strip", layout["canvas"]["height"], items)


if __name__ == "__main__":
    layout_file, seconds = sys.argv[1:]
    strip = strip_of(json.loads(Path(layout_file).read_text()))
    settings = spyrrow.StripPackingConfig(
        early_termination=False, total_computation_time=int(seconds), num_workers=os.cpu_count(), seed=0
    )
    start = time.perf_counter()
    solution = strip.solve(settings)
    print(json.dumps({"seconds": time.perf_counter() - start, "coverage": solution.density}))

"""Throws turned sprites at one canvas-sized pygame bit mask. Usage: masks.py SPRITE COUNT SIDE OUTPUT"""

import json
import random
import sys
import time

import pygame


def scatter(sprite, count, side):
    turned = [pygame.mask.from_surface(pygame.transform.rotate(sprite, angle)) for angle in range(360)]
    sizes = [mask.get_size() for mask in turned]
    canvas = pygame.Mask((side, side))
    share = random.Random(0).random
    placed: list[dict[str, int]] = []
    while len(placed) < count:
        angle = int(share() * 360)
        mask, (width, height) = turned[angle], sizes[angle]
        corner = int(share() * (side - width)), int(share() * (side - height))
        if canvas.overlap(mask, corner) is None:
            canvas.draw(mask, corner)
            placed.append({"x": corner[0], "y": corner[1], "rotation": angle})
    return placed


if __name__ == "__main__":
    sprite, count, side, output = sys.argv[1:]
    start = time.perf_counter()
    placed = scatter(pygame.image.load(sprite), int(count), int(side))
    with open(output, "w") as file:
        file.write(json.dumps(placed))
    print(json.dumps({"seconds": time.perf_counter() - start}))

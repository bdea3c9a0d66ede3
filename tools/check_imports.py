#!/usr/bin/env python3
"""Fails if a module uses one below it in docs/architecture.md, or if files import each other in a cycle."""

import graphlib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"
TEST_FILES = {"tests", "oracle"}

ModulePath = tuple[str, ...]

USE = re.compile(r"^\s*(pub(?:\([a-z]+\))? )?use ([^;]+);", re.MULTILINE)
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")
COMMENT = re.compile(r"^\s*//.*$", re.MULTILINE)


@dataclass
class Module:
    # The path that each imported name stands for.
    imports: dict[str, ModulePath]
    # The paths that its own code needs. What it only passes on is not among them.
    needs: list[ModulePath]


def expand(tree: str) -> Iterator[str]:
    """The plain paths of a `use` tree such as `a::{b, c::{d, e}}`."""
    group = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if not group:
        yield from filter(None, map(str.strip, tree.split(",")))
        return
    members = ",".join(group[1] + member for member in expand(group[2]))
    yield from expand(tree[: group.start()] + members + tree[group.end() :])


def absolute(path: str, here: ModulePath) -> ModulePath:
    for part in path.split("::"):
        if part == "crate":
            here = ()
        elif part == "super":
            here = here[:-1]
        elif part != "self":
            here = (*here, part)
    return here


def read_module(file: Path, here: ModulePath) -> Module:
    text = COMMENT.sub("", file.read_text().split("#[cfg(test)]\nmod tests {")[0])
    body = USE.sub("", text)
    module = Module({}, [absolute(path, here) for path in INLINE_PATH.findall(body)])
    for is_public, tree in USE.findall(text):
        for entry in expand(tree):
            written, _, alias = entry.partition(" as ")
            path = absolute(written, here)
            name = alias or path[-1]
            module.imports[name] = path
            if not is_public or re.search(rf"\b{re.escape(name)}\b", body):
                module.needs.append(path)
    return module


def read_library() -> dict[ModulePath, Module]:
    modules = {}
    for file in sorted(SOURCE.rglob("*.rs")):
        parts = file.relative_to(SOURCE).with_suffix("").parts
        here = tuple(part for part in parts if part not in ("mod", "lib"))
        if not TEST_FILES.intersection(here) and here != ("main",):
            modules[here] = read_module(file, here)
    return modules


def definer(path: ModulePath, modules: dict[ModulePath, Module]) -> ModulePath:
    """The module in whose file the item at `path` is defined."""
    here: ModulePath = ()
    for depth, name in enumerate(path):
        if (*here, name) not in modules:
            source = modules[here].imports.get(name)
            is_passed_on = source is not None and source[: depth + 1] != path[: depth + 1]
            return definer(source, modules) if source and is_passed_on else here
        here = (*here, name)
    return here


def documented_order() -> list[str]:
    """The modules in the first column of the first table of the architecture's page."""
    table = (ROOT / "docs/architecture.md").read_text().split("\n## ")[0]
    cells = re.findall(r"^\| ([^|]*)\|", table, re.MULTILINE)
    return re.findall(r"`(\w+)`", " ".join(cells))


def upward_imports(graph: dict[ModulePath, set[ModulePath]]) -> Iterator[str]:
    order = documented_order()
    for user, used in graph.items():
        if user and user[0] not in order:
            yield f"{user[0]} is missing from docs/architecture.md"
        elif user:
            later = order[order.index(user[0]) + 1 :]
            for other in sorted(other for other in used if other and other[0] in later):
                yield f"{'::'.join(user)} uses {'::'.join(other)}, which comes after it"


def cycles(graph: dict[ModulePath, set[ModulePath]]) -> Iterator[str]:
    graph = {user: set(used) for user, used in graph.items()}
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield "cycle: " + " -> ".join("::".join(path) for path in cycle)
            graph[cycle[0]].remove(cycle[1])


def main() -> int:
    modules = read_library()
    graph = {here: {definer(path, modules) for path in module.needs} - {here} for here, module in modules.items()}
    faults = [*upward_imports(graph), *cycles(graph)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())

"""Holds the tree to the layout that docs/architecture.md describes."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["core", "kernel", "transform", "algebra", "learn", "restore", "io", "mpi"]
INCLUDE = re.compile(r'[<"]tubal/((\w+)/[\w/.]+)[>"]')


def is_private(header: str) -> bool:
    return header.startswith("kernel/") or "/detail/" in header


def header_faults(name: str, text: str) -> Iterator[str]:
    if "/" not in name:  # the umbrella
        yield from (f"includes {x}" for x, _ in INCLUDE.findall(text) if is_private(x))
        return
    layer = LAYERS.index(name.split("/")[0])
    for included, folder in INCLUDE.findall(text):
        if LAYERS.index(folder) > layer:
            yield f"includes {included}, of a later layer"
    opened = re.findall(r"^namespace (.*) {", text, re.M)
    if not is_private(name) and opened and all(x.endswith("::detail") for x in opened):
        yield "has no public name, and belongs in detail/"
    if any(re.match(r"tubal::(detail|io|mpi)", x) for x in opened):
        yield "opens a namespace outside TUBAL_BUILD, which Clang takes for another"
    if re.match(r"(kernel|io/detail)/[^/]*$", name):
        yield "lies in no room"
    if name.endswith(".simd.hpp") and "#include" in text:
        yield "is compiled for each level, and must include nothing"
    if re.search(r'"[^"\n]*(?<![\w-])--[a-z][^"\n]*"', text):
        yield "names a command-line flag in a message"


def program_faults(text: str) -> Iterator[str]:
    for word in re.findall(r"\b(?:detail|every_build)\b[:/;]|tubal/kernel/", text):
        yield f"names {word}, which is private"


def main(root: Path) -> int:
    library = root / "include/tubal"
    faults = [
        f"{path}: {fault}"
        for path in library.rglob("*.hpp")
        for fault in header_faults(path.relative_to(library).as_posix(), path.read_text())
    ] + [
        f"{path}: {fault}"
        for folder in ("cli", "examples", "python")
        for path in (root / folder).rglob("*.?pp")
        for fault in program_faults(path.read_text())
    ]
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

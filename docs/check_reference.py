"""Reads Doxygen's XML for what it does not warn of: missing comments and examples, and leaks."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

PRIVATE = re.compile(r"\b(?:detail|every_build)\b|TUBAL_(?!INSTRUCTIONS)\w+")
UMBRELLAS = {"tubal/tubal.hpp", "tubal/mpi/mpi.hpp"}


def is_described(item: Element) -> bool:
    parts = item.findall("briefdescription") + item.findall("detaileddescription")
    return any(text.strip() for part in parts for text in part.itertext())


def faults(compound: Element) -> Iterator[str]:
    name = compound.findtext("compoundname", "")
    if not is_described(compound):
        yield f"{name} has no comment"
    if compound.get("kind") == "class" and not compound.findall("detaileddescription//codeline"):
        yield f"{name} has no example: add a \\snippet of tests/docs/examples.cpp"
    for member in compound.findall(".//memberdef") + compound.findall(".//enumvalue"):
        if member.get("prot") != "private" and not is_described(member):
            yield f"{name}::{member.findtext('name')} has no comment"
    for word in sorted(set(PRIVATE.findall(" ".join(compound.itertext())))):
        yield f"{name} shows {word}, which is private"


def unread_headers(compounds: list[Element]) -> Iterator[str]:
    """Doxygen passes in silence over a header that it cannot parse."""
    files = [x for x in compounds if x.get("kind") == "file"]
    read = {y.get("file") for x in compounds if x not in files for y in x.iter("location")}
    for name in (place.get("file", "") for x in files for place in x.findall("location")):
        if name.endswith(".hpp") and name not in read | UMBRELLAS:
            yield f"{name} gives no public name: see what docs/public_view.py prints for it"


def main(folder: Path) -> int:
    compounds = [
        x for path in sorted(folder.glob("*.xml")) for x in parse(path).iter("compounddef")
    ]
    named = [
        x
        for x in compounds
        if x.get("kind") in {"namespace", "class", "struct", "concept"}
        and x.findtext("compoundname", "").startswith("tubal")
    ]
    found = [fault for x in named for fault in faults(x)] + list(unread_headers(compounds))
    if not named:
        found.append(f"{folder} describes nothing")
    sys.stderr.writelines(f"{fault}\n" for fault in found)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

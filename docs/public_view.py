"""Doxygen's input filter: prints a file with only what a user sees, and each line in its place."""

import re
import sys
from pathlib import Path

SLICING = Path(__file__).parent.parent / "include/tubal/core/detail/slicing.hpp"

HIDDEN = [
    r"^#ifdef TUBAL_(?:IO_)?DEFINITIONS$.*",
    r"^#if defined\(TUBAL_COMPILED\).*?^#endif",
    r"^namespace ((?:[\w: ]+::)?detail) \{$.*?^\} // namespace \1$",
    r"^#(?:[^\n]*\\\n)*[^\n]*",
    r"^inline namespace TUBAL_BUILD \{$|^\} // namespace TUBAL_BUILD$",
    r"^private:$.*?(?=^\};)",
    r"^template <[^\n]*\n[^\n]* detail::is_own_policy<[^;]*;",
    # Members that are defined after their class.
    r"^(?:template <[^\n]*\n)?\w[\w ]* [A-Z]\w+::\w+\(.*?^\}$",
    # Overloads that exist only to give a compile error.
    r"^(?: *template <[^;{]*?)? *TUBAL_(?:REFUSED|REFUSE_MIXING|NOT_OF_A_TEMPORARY)\(.*?\);$",
    r"^inline [^;(]*\bnamed_drafts\b[^;]*;",
    r"^using every_build::\w+;",
]

RENAMED = {
    r" *// NOLINT.*": "",
    r"::inline TUBAL_BUILD": "",
    r"TUBAL_PER_BUILD ": "",
    r"TUBAL_PART\((\w+), (\(.*?\)), .*": r"TensorView<Scalar, Transform> \1\2;",
    r"tubal::every_build": "tubal::io",
    r" : public detail::ForwardAndInverse<.*>": "",
    r"\bdetail::": "",
    r"\(this (?:const )?auto&+ self(?:, )?": "(",
    r"(requires \w+) && requires\(.*\}$": r"\1",
    r"explicit\(.*\)$": "explicit",
}


def blanked(pattern: str, text: str) -> str:
    """Removes each match, and the comment above it."""
    whole = rf"(?:^ *///[^\n]*\n)*(?:{pattern})"
    return re.sub(whole, lambda found: "\n" * found[0].count("\n"), text, flags=re.M | re.S)


def slicing_members() -> str:
    """What View inherits from its private base, on one line."""
    public = SLICING.read_text().partition("class Slicing {")[2].partition("private:")[0]
    members = re.findall(r"((?: *///.*\n)*) *auto (\w+\(.*\)) \{", public)
    text = "public:"
    for comment, signature in members:
        words = " ".join(comment.replace("///", "").split())
        text += f" /** {words} */" * bool(words) + f" View {signature} const;"
    return text


def header(text: str) -> str:
    opening = re.match(r"#pragma once\n\n((?://.*\n)*)", text)
    summary = " ".join(opening[1].replace("//", "").split()) if opening else ""
    for pattern in HIDDEN:
        text = blanked(pattern, text)
    text = text.replace(" : public detail::Slicing {", " { " + slicing_members())
    for pattern, replacement in RENAMED.items():
        text = re.sub(pattern, replacement, text, flags=re.M)
    return rf"/** \file \ilinebr {summary} */{text}"


def page(text: str) -> str:
    """The manual's other pages are not in the reference, so a link to one becomes its path."""
    return re.sub(r"\[([^]]*)\]\(([\w-]+\.md)[^)]*\)", r"\1 (`docs/\2`)", text)


def main(path: Path) -> None:
    show = {".hpp": header, ".md": page}.get(path.suffix, str)
    sys.stdout.write(show(path.read_text()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

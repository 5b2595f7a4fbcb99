"""Writes the manual's C++ as one program, what it should print, and the command lines."""

import re
import sys
from pathlib import Path


def main(pages: list[Path]) -> None:
    includes = ['#include "given.hpp"']
    types: list[str] = []
    bodies, printed, commands = [], [], []
    for page in pages:
        body = ["std::cout << std::noboolalpha;"]
        before = ""
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S):
            if language == "cpp":
                includes += re.findall(r"^#include.*", text, re.M)
                code = re.sub(r"^#include.*", "", text, flags=re.M).replace("int main() ", "")
                (types if code.startswith("struct") else body).append(code)
            elif language == "text" and before == "cpp":
                printed.append(text)
            elif language == "sh":
                commands += re.findall(r"^(?:examples/run )?(tubal .*)", text, re.M)
            before = language
        bodies.append("{\n" + "\n".join(body) + "}")
    program = [*includes, *types, "int main() {", *bodies, "}\n"]
    Path("snippets.cpp").write_text("\n".join(program))
    Path("expected.txt").write_text("".join(printed))
    Path("commands.sh").write_text("\n".join(commands))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])

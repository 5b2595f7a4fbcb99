"""The manual's snippets and the docstrings' examples run, and print what they say."""

import doctest
import inspect
import itertools
import re
from pathlib import Path

import numpy as np
import pytest

import tubal

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_snippets(page, script):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    code = [text for language, text in blocks if language == "python"]
    pairs = itertools.pairwise(blocks)
    printed = [text for (before, _), (kind, text) in pairs if (before, kind) == ("python", "text")]
    assert code
    assert script("\n".join(code)) == "".join(printed)


def test_docstrings():
    runner = doctest.DocTestRunner()
    names = [name for name in dir(tubal) if name != "__version__"]
    for thing in [tubal, *(getattr(tubal, name) for name in names)]:
        assert thing.__doc__, thing
        scope = {"np": np, "tubal": tubal}
        runner.run(doctest.DocTestParser().get_doctest(inspect.getdoc(thing), scope, "", None, 0))
    assert (runner.tries > 5, runner.failures) == (True, 0)

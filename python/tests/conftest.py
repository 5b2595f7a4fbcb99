import os
import subprocess
import sys

import numpy as np
import pytest


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def labelled(random):
    """Noisy copies of four pictures of 12 x 10, in bytes, and which each is."""
    labels = np.arange(80) % 4
    pictures = random.uniform(60, 190, (4, 12, 10))
    return (pictures[labels] + random.uniform(-50, 50, (80, 12, 10))).astype(np.uint8), labels


@pytest.fixture
def script(tmp_path):
    """Runs code in a new interpreter, and gives what it prints."""

    def run(code, **variables):
        done = subprocess.run(
            [sys.executable, "-B", "-c", code],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=200,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def command(tmp_path):
    path = os.environ.get("TUBAL_COMMAND", "")
    if not os.path.exists(path):
        pytest.skip("TUBAL_COMMAND does not name the command")
    return lambda *words: subprocess.check_output([path, *map(str, words)], cwd=tmp_path, text=True)

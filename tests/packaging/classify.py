"""Prints how many of the test images in a folder of IDX files Approach I labels rightly."""

import gzip
import sys
from pathlib import Path

import numpy as np

import tubal


def read(part: str) -> tuple[np.ndarray, np.ndarray]:
    images, labels = (
        gzip.decompress((Path(sys.argv[1]) / f"{part}-{name}-ubyte.gz").read_bytes())
        for name in ("images-idx3", "labels-idx1")
    )
    pixels = np.frombuffer(images, np.uint8, offset=16)
    return pixels.reshape(-1, 28, 28), np.frombuffer(labels, np.uint8, offset=8)


test, truth = read("t10k")
print((tubal.NearestClassifier(rank=7).fit(*read("train")).predict(test) == truth).sum())

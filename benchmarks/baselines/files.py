"""Loading a set of images."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from .common import CORES, Job, threaded


def load_jobs(folder: Path) -> list[Job]:
    if (folder / "images.npy").exists():
        return [partial(np.load, folder / "images.npy")]

    def job(each: Callable) -> np.ndarray:
        files = sorted(str(file) for file in folder.rglob("*.p??"))
        with Image.open(files[0]) as first:
            images = np.empty((len(files), first.height, first.width), np.uint8)

        def read(places: range) -> None:
            for j in places:
                with Image.open(files[j]) as image:
                    images[j] = np.asarray(image if image.mode == "L" else image.convert("L"))

        list(each(read, [range(start, len(files), CORES) for start in range(CORES)]))
        return images

    return [partial(job, map), partial(job, threaded)]

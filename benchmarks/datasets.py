"""The benchmark's image sets, or seeded stand-ins of the same shapes."""

import gzip
from pathlib import Path

import numpy as np
import scipy.fft
import scipy.io
from PIL import Image

# Images, height, width, classes. MNIST's last 10,000 are its test set.
SHAPES = {
    "mnist": (70000, 28, 28, 10),
    "orl": (400, 64, 64, 40),
    "pie": (2856, 32, 32, 68),
    "yale": (1700, 192, 168, 38),
    "coil100": (7200, 128, 128, 100),
    "cbcl": (31022, 19, 19, 2),
    "png": (2000, 128, 128, 100),
    "hall": (24, 144, 176, 1),
}

# Sets that are always made, by repeating MNIST: so many images of it.
REPEATS = {"400MB": 510_000, "4GB": 5_100_000}


def largest_array(path: Path) -> np.ndarray:
    return max(
        (x for x in scipy.io.loadmat(path).values() if isinstance(x, np.ndarray)), key=np.size
    )


def shape_of(name: str) -> tuple[int, ...] | None:
    """A name such as set700x20x30 is a seeded set, whose last seventh is for testing."""
    if name.startswith("set"):
        return (*map(int, name[3:].split("x")), 10)
    return SHAPES.get(name)


def is_split(name: str) -> bool:
    return name == "mnist" or name.startswith("set")


def read_idx(path: Path) -> np.ndarray:
    data = path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())
    shape = np.frombuffer(data, ">i4", data[3], 4)
    return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(shape)


def write_idx(path: Path, values: np.ndarray) -> None:
    header = bytes([0, 0, 8, values.ndim]) + np.array(values.shape, ">i4").tobytes()
    path.write_bytes(header + values.astype(np.uint8).tobytes())


def stand_in(count: int, height: int, width: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Classes of smooth random images, whose power falls with frequency as a photograph's does."""
    random = np.random.default_rng(count)
    envelope = (2 + np.hypot(*np.ogrid[:height, :width])).astype(np.float32) ** -1.5

    def fields(n: int) -> np.ndarray:
        noise = random.standard_normal((n, height, width), np.float32)
        return scipy.fft.idctn(noise * envelope, axes=(1, 2), norm="ortho")

    labels = np.arange(count, dtype=np.int32) % classes
    images = fields(classes)[labels] + fields(count)
    return np.clip(128 + 40 * images / images.std(), 0, 255).astype(np.uint8), labels


class DataFolder:
    """A scratch folder that links to the user's sets, and makes those that the user lacks."""

    def __init__(self, path: Path, source: Path | None) -> None:
        self.path = path
        self.source = source

    def folder(self, name: str) -> Path:
        folder = self.path / name
        if folder.exists():
            return folder
        if name in REPEATS:
            folder.mkdir()
            images = self.images("mnist")
            out = np.lib.format.open_memmap(
                folder / "images.npy", "w+", images.dtype, (REPEATS[name], *images.shape[1:])
            )
            for first in range(0, len(out), len(images)):
                out[first : first + len(images)] = images[: len(out) - first]
            out.flush()
            return folder
        if name == "hall" and self.source and (self.source / "cubes/hall.mat").exists():
            folder.mkdir()
            arrays = scipy.io.loadmat(self.source / "cubes/hall.mat").values()
            video = next(x for x in arrays if isinstance(x, np.ndarray))
            np.save(folder / "images.npy", video.transpose(2, 0, 1))
            return folder
        if self.source and (self.source / name).is_dir():
            folder.symlink_to((self.source / name).resolve())
            return folder
        if name in SHAPES:
            print(f"(no data set for {name}: using seeded images of its shape)")
        folder.mkdir()
        images, labels = stand_in(*shape_of(name) or ())
        if is_split(name):
            cut = len(images) * 6 // 7
            for split, part in (("train", slice(cut)), ("t10k", slice(cut, None))):
                write_idx(folder / f"{split}-images-idx3-ubyte", images[part])
                write_idx(folder / f"{split}-labels-idx1-ubyte", labels[part])
        elif name in ("cbcl", "png"):
            for j, image in enumerate(images):
                Image.fromarray(image).save(folder / f"{j}.{'png' if name == 'png' else 'pgm'}")
        else:
            np.save(folder / "images.npy", images)
            np.save(folder / "labels.npy", labels)
        return folder

    def images(self, name: str, split: str = "train") -> np.ndarray:
        if is_split(name):
            return read_idx(self.folder(name) / f"{split}-images-idx3-ubyte")
        return np.load(self.folder(name) / "images.npy")

    def labels(self, name: str) -> np.ndarray:
        if is_split(name):
            return read_idx(self.folder(name) / "train-labels-idx1-ubyte")
        return np.load(self.folder(name) / "labels.npy")

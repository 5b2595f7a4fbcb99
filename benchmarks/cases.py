"""The cases, by the names that benchmark.cpp also reads: task/algebra/input."""

import string
from dataclasses import dataclass

import numpy as np
from baselines import algebra, classifiers, clustering, files
from baselines.common import Job
from datasets import SHAPES, DataFolder

CORE = [
    *(
        name.format(kind)
        for kind in ("dct", "fft")
        for name in (
            "product/{}/16x16x16",
            "product/{}/128x128x64",
            "product/{}/512x512x32",
            "product/{}/64x64x1024",
            "svd/{}/orl",
            "svd/{}/mnist",
            "svd/{}/yale",
            "svd/{}/256x256x64",
            "rank8/{}/orl",
            "rank7/{}/mnist",
            "rank16/{}/yale",
        )
    ),
    "nearest/dct/mnist",
    "residual/dct/mnist",
]

OTHERS = [
    *(f"two-sided16/{kind}/{name}" for kind in ("dct", "fft") for name in ("yale", "coil100")),
    "kmeans40/dct/orl",
    "kmeans68/dct/pie",
    "kmeans100/dct/coil100",
    "kmeans10/dct/mnist",
    "local/dct/mnist",
    *(f"load/any/{name}" for name in ("cbcl", "png", "coil100")),
    *(f"cluster{SHAPES[name][3]}/dct/{name}" for name in ("orl", "pie", "yale", "coil100")),
]


# Cases that are measured against another of ours, not against NumPy.
REFERENCES = {
    "reload/dct/mnist": "fit/dct/mnist",
}

ALL = [*CORE, *OTHERS, *REFERENCES]


@dataclass
class Case:
    name: str
    data: DataFolder

    def __post_init__(self) -> None:
        head, variant, self.input = self.name.split("/")
        self.task = head.rstrip(string.digits)
        self.number = int(head[len(self.task) :] or 0) or None
        self.kind, _, scalar = variant.partition("-")
        self.dtype = np.float32 if scalar == "float" else np.float64
        self.sizes = [] if self.input in SHAPES else [int(n) for n in self.input.split("x")]

    def required(self) -> int:
        if not self.number:
            raise ValueError(f"{self.task} needs a number, as in {self.task}8")
        return self.number

    def seeded(self, rows: int, cols: int, depth: int) -> np.ndarray:
        random = np.random.default_rng(rows + cols + depth)
        return random.uniform(-1, 1, (depth, cols, rows)).astype(self.dtype)

    def tensor(self) -> np.ndarray:
        if self.sizes:
            return self.seeded(*self.sizes[:3])
        return np.ascontiguousarray(self.data.images(self.input).transpose(2, 0, 1), self.dtype)

    def train_and_test(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        data, name = self.data, self.input
        return data.images(name), data.labels(name), data.images(name, "t10k")

    def jobs(self) -> list[Job]:
        match self.task:
            case "product":
                _, inner, depth, cols = [*self.sizes, self.sizes[0]][:4]
                right = self.seeded(inner, cols, depth)
                return algebra.product_jobs(self.kind, self.tensor(), right)
            case "svd" | "rank":
                return algebra.svd_jobs(self.kind, self.tensor(), self.number)
            case "nearest" | "local":  # the local rule is held to the time of plain Approach I
                return classifiers.nearest_jobs(*self.train_and_test(), 7)
            case "residual":
                return classifiers.residual_jobs(*self.train_and_test(), 3)
            case "two-sided":
                return clustering.two_sided_jobs(
                    self.kind, self.data.images(self.input), self.required(), 4
                )
            case "cluster":
                return clustering.spectral_jobs(self.data.images(self.input), self.required())
            case "load":
                return files.load_jobs(self.data.folder(self.input))
            case "kmeans":
                return clustering.kmeans_jobs(self.data.images(self.input), 4, self.required())
        raise ValueError(f"there is no task named {self.task}")

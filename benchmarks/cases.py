"""The cases, by the names that benchmark.cpp also reads: task/algebra/input."""

import string
from dataclasses import dataclass

import numpy as np
from baselines import algebra, classifiers, clustering, factorizations, files, restoration, toolkit
from baselines.common import Job
from baselines.deblur import deblur
from datasets import REPEATS, SHAPES, DataFolder, shape_of

KINDS = ("dct", "fft")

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
    *(
        f"{task}/{kind}/{shape}"
        for task in ("qr", "inverse", "solve", "eigen", "values", "shrink", "pinv")
        for kind in KINDS
        for shape in ("16x16x16", "256x256x32")
    ),
    *(f"{task}/fft/{n}x{n}x1" for task in ("hilbert", "geometric") for n in (100, 500, 1000)),
    "randomized10/dct/1000x1000x8",
    "robust/fft/100x100x100",
    "complete/fft/hall",
    *(f"two-sided16/{kind}/{name}" for kind in KINDS for name in ("yale", "coil100")),
    *(f"kmeans{SHAPES[name][3]}/dct/{name}" for name in ("orl", "pie", "coil100", "mnist")),
    *(f"cluster{SHAPES[name][3]}/dct/{name}" for name in ("orl", "pie", "yale", "coil100")),
    "deblur/any/128",
    "local/dct/mnist",
    "nmf40/any/orl",
    "hosvd40/any/pie",
    "metrics/any/mnist",
    "projection7/dct/mnist",
    "stream7/dct/mnist",
    *(f"load/any/{name}" for name in ("cbcl", "png", "coil100")),
]

# Cases that are measured against another of ours. After @ comes a number of threads or of ranks.
PAIRS = [
    ("randomized10/dct/1000x1000x8", "rank10/dct/1000x1000x8"),
    *((f"view-{name}", name) for name in CORE if name.startswith(("product", "svd"))),
    *(
        (f"weighted/{kind}/{shape}", f"shrink/{kind}/{shape}")
        for kind in KINDS
        for shape in ("16x16x16", "256x256x32")
    ),
    ("reload/dct/mnist", "fit/dct/mnist"),
    ("stream7/dct/mnist", "projection7/dct/mnist"),
    ("append7/dct/mnist", "decompose7/dct/mnist"),
    ("capped500/dct/400MB", "capped500/dct/4GB"),
    *((f"{task}/dct/set7000x28x28", f"{task}/dct/set70000x28x28") for task in ("svd", "residual")),
    ("ranks/dct/mnist@2", "ranks/dct/mnist@1"),
    *((f"product/{kind}-float/512x512x32", f"product/{kind}/512x512x32") for kind in KINDS),
    *(
        (name, f"{name}@1")
        for name in (
            "product/dct/512x512x32",
            "product/dct/1500x1500x1",
            "svd/fft/256x256x64",
            "svd/dct/yale",
            "nearest/dct/mnist",
        )
    ),
]

# With the number of runs: short parallel loops are what a busy machine holds up.
BUSY = [
    ("product/dct/120x120x110x4", 600),
    ("product/fft/40x40x20", 4000),
    ("svd/dct/12x40x16", 1500),
    ("svd/dct/600x600x1", 8),
    ("shrink/fft/30x30x16", 1500),
    ("residual/dct/mnist", 4),
]

MANY_CORES = [
    *(f"product/{kind}/{shape}" for shape in ("100x100x100", "512x512x32") for kind in KINDS),
    *(f"{task}/dct/mnist" for task in ("nearest", "residual", "local")),
    *(f"svd/{kind}/{name}" for name in ("yale", "1000x1000x3") for kind in KINDS),
]

CORE_TASKS = ("product", "svd", "rank")
TOOLKIT_TASKS = (
    *("random", "constant", "permute", "concatenate", "unfold", "cast", "dot", "equal", "tube"),
    *("slices", "weighted", "exp", "cholesky", "sqrt", "complex-product", "complex-svd"),
)
LEARNING_TASKS = (
    "projection5",
    "rebuild5",
    "nearest",
    "residual",
    "local",
    "one-sided5",
    "two-sided5",
    "kmeans10",
    "cluster10",
)


def fresh(seed: int) -> list[str]:
    """The algebra on shapes of each family, in a random scalar type, and then learning."""
    random = np.random.default_rng(seed)

    def draw(*ranges: tuple[int, int]) -> list[int]:
        return [int(random.integers(low, high + 1)) for low, high in ranges]

    side = draw((60, 200))[0]
    families = [
        draw((3, 12), (3, 12), (3, 12)),
        draw((2000, 9000), (10, 50), (8, 30)),
        draw((10, 50), (2000, 9000), (8, 30)),
        [side, side, *draw((10, 60))],
        draw((300, 700), (300, 700), (1, 1)),
        [*draw((20, 70), (20, 70)), int(random.choice([31, 53, 97, 127, 211, 307]))],
        draw((6, 24), (6, 24), (1000, 4000)),
    ]
    names = []
    for task in (
        *CORE_TASKS,
        "spectrum",
        "transpose",
        "add",
        "norm",
        "gram",
        "values",
        "shrink",
        "qr",
        "pinv",
        "inverse",
        "solve",
        "eigen",
        "lstsq",
        "energy",
        "approximate",
        "matrix",
        "axes",
        *TOOLKIT_TASKS,
    ):
        for rows, cols, depth in families:
            short = min(rows, cols)
            sizes = {
                "product": [rows, cols, depth, short],
                "complex-product": [rows, cols, depth, short],
                "gram": [max(rows, cols), short, depth],
                "lstsq": [max(rows, cols, 3 * short // 2), short, depth],
                "axes": [rows, cols, 3 * -(-depth // 3)],
                "matrix": [rows, cols, min(depth, 500)],
            }.get(
                task,
                [short, short, depth]
                if task in ("inverse", "solve", "eigen", "exp", "cholesky", "sqrt")
                else [rows, cols, depth],
            )
            rank = max(1, short // 8)
            head = task + str({"rank": rank, "approximate": rank, "axes": 3}.get(task, ""))
            for kind in KINDS if task in CORE_TASKS else [random.choice(KINDS)]:
                names.append(
                    f"{head}/{kind}{random.choice(['', '-float'])}/{'x'.join(map(str, sizes))}"
                )
    for images in (draw((300, 900), (8, 16), (8, 16)), draw((3000, 9000), (20, 60), (20, 60))):
        for head in LEARNING_TASKS:
            names.append(f"{head}/{random.choice(KINDS)}/set{'x'.join(map(str, images))}")
    return names


@dataclass
class Case:
    name: str
    data: DataFolder

    def __post_init__(self) -> None:
        self.name, _, self.workers = self.name.partition("@")
        head, variant, self.input = self.name.split("/")
        self.task = head.rstrip(string.digits)
        self.number = int(head[len(self.task) :] or 0) or None
        self.kind, _, scalar = variant.partition("-")
        self.dtype = np.float32 if scalar == "float" else np.float64
        self.is_set = bool(shape_of(self.input)) or self.input in REPEATS
        self.sizes = [] if self.is_set else [int(n) for n in self.input.split("x")]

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

    def right_factor(self) -> np.ndarray:
        _, inner, depth, cols = [*self.sizes, self.sizes[0]][:4]
        return self.seeded(inner, cols, depth)

    def train_and_test(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        data, name = self.data, self.input
        return data.images(name), data.labels(name), data.images(name, "t10k")

    def shared(self, problem: np.ndarray) -> np.ndarray:
        """Leaves it where the C++ side reads it."""
        if self.kind != "fft":
            raise ValueError(f"the baseline of {self.task} is under the FFT")
        np.save(self.data.path / "problem.npy", problem.T)
        return np.ascontiguousarray(problem, self.dtype)

    def jobs(self) -> list[Job]:
        match self.task:
            case "robust":
                return restoration.robust_pca_jobs(
                    self.shared(restoration.spoiled_low_rank(*self.sizes))
                )
            case "hilbert" | "geometric":
                matrix = self.shared(algebra.decaying(self.task, *self.sizes[:2])[None])[0]
                return [lambda: algebra.lapack_svd(matrix)]
            case "complete":
                video = self.data.images(self.input).transpose(0, 2, 1)
                return restoration.completion_jobs(self.shared(restoration.thinned(video)))
            case "projection":
                return classifiers.projection_jobs(self.data.images(self.input), self.required())
            case "rebuild":
                return classifiers.rebuild_jobs(self.data.images(self.input), self.required())
            case "stream":
                return classifiers.incremental_pca_jobs(
                    self.data.images(self.input), self.required()
                )
            case "product":
                return algebra.product_jobs(self.kind, self.tensor(), self.right_factor())
            case "complex-product" | "complex-svd":
                task = self.task.removeprefix("complex-")
                parts = [self.tensor(), *([self.right_factor()] if task == "product" else [])]
                return toolkit.complex_jobs(task, self.kind, *(x + 1j * np.flip(x) for x in parts))
            case "deblur":
                return [deblur]
            case "svd" | "rank":
                return algebra.svd_jobs(self.kind, self.tensor(), self.number)
            case "energy" | "approximate" | "randomized":
                return factorizations.low_rank_jobs(
                    self.task, self.kind, self.tensor(), self.number or 0
                )
            case "matrix" | "axes":
                return algebra.round_trip_jobs(self.kind, self.tensor(), self.number)
            case "nmf" | "hosvd":
                return clustering.flat_jobs(
                    self.task, self.data.images(self.input), self.required()
                )
            case "metrics":
                return clustering.metric_jobs(self.data.labels(self.input))
            case "local" if self.input != "mnist":
                return classifiers.local_jobs(*self.train_and_test())
            case "nearest" | "local":  # on MNIST the local rule is held to plain Approach I
                return classifiers.nearest_jobs(*self.train_and_test(), 7)
            case "residual":
                return classifiers.residual_jobs(*self.train_and_test(), 3)
            case "one-sided" | "two-sided":
                second_rank = 4 if self.task == "two-sided" else None
                return clustering.feature_jobs(
                    self.kind, self.data.images(self.input), self.required(), second_rank
                )
            case "cluster":
                return clustering.spectral_jobs(self.data.images(self.input), self.required())
            case "load":
                return files.load_jobs(self.data.folder(self.input))
            case "kmeans":
                return clustering.kmeans_jobs(self.data.images(self.input), 4, self.required())
        return toolkit.toolkit_jobs(self.task, self.kind, self.tensor())

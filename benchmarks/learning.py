"""The default classifier and clustering through the command, beside scikit-learn's pipelines."""

import csv
import statistics
import warnings
from pathlib import Path

import numpy as np
from baselines.pipelines import PIPELINES, run_pipelines
from commands import Command
from datasets import DataFolder, read_idx
from PIL import Image
from sklearn.metrics import balanced_accuracy_score, normalized_mutual_info_score

Labelled = tuple[np.ndarray, np.ndarray]

FASHION = Path("/usr/share/datasets/fashion-mnist")
FEW = {"orl": (1, 2, 3, 5), "yale": (1, 2, 5, 10), "pie": (1, 2, 3, 5), "coil100": (1, 2, 4, 8)}
SEEDS = (0, 1, 2)


def saved(tubal: Command, name: str, images: np.ndarray, labels: np.ndarray) -> str:
    np.savez(tubal.folder / name, images=images, labels=labels)
    return name


def column(tubal: Command, name: str) -> np.ndarray:
    with (tubal.folder / "out.csv").open() as file:
        return np.array([row[name] for row in csv.DictReader(file)])


def classify(tubal: Command, train: Path | str, test: Path | str) -> tuple[float, float, str]:
    """Seconds, megabytes and the choice. The guesses are left in out.csv."""
    fit = tubal.run("fit", train, "-o", "model.npz")
    predict = tubal.run("predict", "model.npz", test, "--confidence", "-o", "out.csv")
    return fit.seconds + predict.seconds, max(fit.megabytes, predict.megabytes), fit.messages[-1]


def split_few(images: np.ndarray, labels: np.ndarray, each: int, seed: int) -> list[Labelled]:
    random, chosen = np.random.default_rng(seed), np.zeros(len(labels), bool)
    for label in np.unique(labels):
        chosen[random.permutation(np.flatnonzero(labels == label))[:each]] = True
    return [(images[part], labels[part]) for part in (chosen, ~chosen)]


def few_images(tubal: Command, data: DataFolder) -> None:
    print(f"{'Images a class':16}{'error %':>9}{'best of 5':>11}{'worst gain':>12}{'speed':>8}")
    rows = []
    for name, counts in FEW.items():
        images = data.images(name)
        if name in ("yale", "coil100"):  # at a quarter of their size
            blocks = images.reshape(len(images), images.shape[1] // 4, 4, -1, 4)
            images = blocks.mean(axis=(2, 4)).round().astype(np.uint8)
        for each in counts:
            runs = []
            for seed in SEEDS:
                train, test = split_few(images, data.labels(name), each, seed)
                seconds = classify(
                    tubal, saved(tubal, "train.npz", *train), saved(tubal, "test.npz", *test)
                )[0]
                guesses, theirs = run_pipelines(*train, test[0])
                ours = 100 * np.mean(column(tubal, "label").astype(int) != test[1])
                best = min(100 * np.mean(each_guess != test[1]) for each_guess in guesses.values())
                runs.append((ours, best, best - ours, theirs / seconds))
            table = np.array(runs)
            rows.append((*table[:, :2].mean(axis=0), *table[:, 2:].min(axis=0)))
            print("{:13}{:3}{:9.1f}{:11.1f}{:12.1f}{:7.1f}x".format(name, each, *rows[-1]))
    ours, best, _, speeds = zip(*rows, strict=True)
    print(
        f"Mean error over the best pipeline's: {sum(ours) / sum(best):.2f}."
        f" Speed beside all five: {statistics.geometric_mean(speeds):.1f}x\n"
    )


def read_split(folder: Path, is_test: bool) -> Labelled:
    """Grey images and their labels as text, in the order in which the command reads them."""
    if (part := folder / ("test" if is_test else "train")).is_dir():
        files = sorted(path for path in part.glob("*/*") if not path.name.startswith("."))
        images = np.array([np.array(Image.open(path).convert("L")) for path in files])
        return images, np.array([path.parent.name for path in files])
    prefix = "t10k" if is_test else "train"
    labels = read_idx(folder / f"{prefix}-labels-idx1-ubyte")
    return read_idx(folder / f"{prefix}-images-idx3-ubyte"), labels.astype(str)


def calibration_error(confidence: np.ndarray, is_right: np.ndarray) -> float:
    """The expected calibration error, in 15 bins."""
    gaps = np.bincount(np.minimum(15 * confidence, 14).astype(int), is_right - confidence)
    return float(abs(gaps).sum() / len(confidence))


def large_set(tubal: Command, folder: Path, pipelines: tuple[str, ...]) -> None:
    seconds, megabytes, choice = classify(tubal, folder, folder)
    guesses = column(tubal, "label")
    train, test = read_split(folder, False), read_split(folder, True)
    names = column(tubal, "sample")
    truth = np.array([name.split("/")[0] for name in names]) if "/" in names[0] else test[1]
    error = calibration_error(column(tubal, "confidence").astype(float), guesses == truth)
    print(f"{folder.name}: {choice}; calibration error {error:.3f}; {megabytes:.0f} MB")

    def report(name: str, true: np.ndarray, found: np.ndarray, taken: float) -> None:
        balanced = balanced_accuracy_score(true, found)
        print(f"  {name:16}{np.mean(true == found):8.2%}, balanced {balanced:.2%}{taken:8.2f} s")

    report("tubal", truth, guesses, seconds)
    for name in pipelines:
        theirs, taken = run_pipelines(*train, test[0], (name,))
        report(name, test[1], theirs[name], taken)


def clustering(tubal: Command, name: str, images: np.ndarray, labels: np.ndarray) -> float:
    file, count = saved(tubal, "set.npz", images, labels), len(np.unique(labels))
    cells = []
    runs = []
    for options in (["--clusters", str(count)], [])[: 1 if len(images) > 10000 else 2]:
        runs.append(tubal.run("cluster", file, *options, "-o", "out.csv"))
        groups = column(tubal, "label")
        cells.append(
            f"{len(set(groups)):4} groups, NMI {normalized_mutual_info_score(labels, groups):.3f}"
            f"{runs[-1].seconds:7.2f} s{runs[-1].megabytes:6.0f} MB"
        )
    print(f"{name:18}", "; proposing:".join(cells))
    return runs[0].seconds


def shifted(images: np.ndarray, labels: np.ndarray, copies: int) -> Labelled:
    moves = [(i, j) for i in (0, 1, -1) for j in (0, 1, -1)] + [(2, 0)]
    moved = [np.roll(images, move, axis=(1, 2)) for move in moves[:copies]]
    return np.concatenate(moved), np.tile(labels, copies)


def costs(tubal: Command, images: np.ndarray, labels: np.ndarray) -> None:
    small = clustering(tubal, "mnist, 60,000", images, labels)
    many = shifted(images, labels, 10)
    sample = np.random.default_rng(0).permutation(len(many[1]))[: len(labels)]
    clustering(tubal, "shifted, 60,000", many[0][sample], many[1][sample])
    print(f"  {clustering(tubal, 'shifted, 600,000', *many) / small:.1f} times as long as 60,000")

    random = np.random.default_rng(0)
    names = np.tile(np.arange(5000), 4)
    for file in ("train.npz", "test.npz"):
        noisy = images[names] + random.normal(0, 40, (len(names), *images.shape[1:]))
        saved(tubal, file, noisy.clip(0, 255).astype(np.uint8), names)
    for method in ("auto", "nearest"):
        fit = tubal.run("fit", "train.npz", "--method", method, "-o", "model.npz")
        predict = tubal.run("predict", "model.npz", "test.npz", "-o", "out.csv")
        right = np.mean(column(tubal, "label").astype(int) == names)
        print(
            f"5,000 classes, {method}: {right:.2%}, fit {fit.seconds:.2f} s,"
            f" predict {predict.seconds:.2f} s"
        )

    large = images[:60].repeat(36, axis=1).repeat(36, axis=2)[:, :1000, :1000]
    file = saved(
        tubal, "large.npz", large // 2 + random.integers(0, 99, large.shape, "u1"), labels[:60]
    )
    for command in (("fit", "-o", "model.npz"), ("cluster", "--clusters", "10")):
        run = tubal.run(command[0], file, *command[1:])
        print(f"{command[0]}, 60 of 1000 x 1000: {run.seconds:.2f} s, {run.megabytes:.0f} MB")


def compare_learning(tubal: Command, data: DataFolder, parts: list[str]) -> None:
    """`parts` are any of few, large, clusters and costs; by default all."""
    warnings.simplefilter("ignore")  # scikit-learn's, on sets so small
    mnist = data.folder("mnist")
    if "few" in parts or not parts:
        few_images(tubal, data)
    if "large" in parts or not parts:
        folders = [data.source / name for name in ("cifar10", "cbcl") if data.source]
        for folder in (mnist, FASHION, *folders):
            if folder.is_dir():
                large_set(tubal, folder, PIPELINES if folder in folders else PIPELINES[:1])
    if "clusters" in parts or not parts:
        for name in FEW:
            clustering(tubal, name, data.images(name), data.labels(name))
        images, labels = read_split(mnist, True)
        clustering(tubal, "mnist, test", images, labels.astype(int))
    if "costs" in parts or not parts:
        costs(tubal, data.images("mnist"), data.labels("mnist"))

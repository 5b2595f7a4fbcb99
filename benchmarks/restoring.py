"""complete, denoise and background through the command with no options, beside other methods."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from baselines import pictures
from commands import Command, Run
from datasets import largest_array
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import median_filter


def psnr(found: np.ndarray, truth: np.ndarray) -> float:
    return float(-10 * np.log10(np.mean((np.clip(found, 0, 1) - truth) ** 2) + 1e-30))


def restored(tubal: Command, name: str, a: np.ndarray, *options: str) -> tuple[np.ndarray, Run]:
    """A depth of 3 goes in as one picture in colour, and any other as frames."""
    np.save(tubal.folder / "in.npy", a if a.shape[2] == 3 else np.moveaxis(a, 2, 0))
    run = tubal.run(name, "in.npy", "-o", "out.npy", *options)
    found = np.load(tubal.folder / "out.npy")
    return found if a.shape[2] == 3 else np.moveaxis(found, 0, 2), run


def scaled_array(path: Path) -> np.ndarray:
    values = largest_array(path).astype(np.float32)
    return values / values.max()


def beside_writing(height: int, width: int) -> np.ndarray:
    page = Image.new("L", (width, height))
    for top in range(5, height, 34):
        line = "Pack my box with five dozen liquor jugs, and then unpack it again"
        ImageDraw.Draw(page).text((-(top % 37), top), line, 255, ImageFont.load_default(22))
    return np.array(page)[..., None] < 20


def fill_photographs(tubal: Command, photos: list[np.ndarray]) -> None:
    random = np.random.default_rng(0)
    masks: dict[str, Callable[[int, int], np.ndarray]] = {
        "20% of entries": lambda h, w: random.random((h, w, 3)) < 0.2,
        "30% of pixels": lambda h, w: random.random((h, w, 1)) < 0.3,
        "under writing": beside_writing,
    }
    for name, mask in masks.items():
        rows = []
        for photo in photos:
            known = np.broadcast_to(mask(*photo.shape[:2]), photo.shape)
            gapped = np.where(known, photo, np.nan)
            found, run = restored(tubal, "complete", gapped)
            alone = restored(tubal, "complete", gapped, "--method", "inpaint")[1]
            start = time.perf_counter()
            best = psnr(pictures.tctv(photo, known), photo)
            theirs = time.perf_counter() - start
            if "entries" not in name:
                best = max(best, psnr(pictures.biharmonic(photo, known), photo))
            ours = psnr(found, photo)
            rows.append((ours, ours - best, run.seconds, alone.seconds, theirs))
        ours, gain, seconds, inpaint, theirs = np.mean(rows, axis=0)
        print(
            f"Kodak, {name}: {ours:.2f} dB, a gain of {gain:.2f}, at least"
            f" {np.min(rows, axis=0)[1]:.2f}; {seconds:.2f} s, inpaint alone {inpaint:.2f} s,"
            f" t-CTV {theirs:.2f} s"
        )


def fill_cube(tubal: Command, name: str, a: np.ndarray, known: np.ndarray) -> None:
    gapped = np.where(known, a, np.nan)
    found, run = restored(tubal, "complete", gapped)
    scored = ~known & ~np.isnan(a)

    def in_gaps(x: np.ndarray) -> float:
        return float(np.sqrt(np.mean((x - a)[scored] ** 2)))

    try:
        low_rank = in_gaps(restored(tubal, "complete", gapped, "--method", "low-rank")[0])
    except RuntimeError:
        low_rank = np.nan
    lines = min(in_gaps(pictures.linear(a, known, axis)) for axis in range(3))
    print(
        f"{name}: {psnr(found[~np.isnan(a)], a[~np.isnan(a)]):.2f} dB, {run.seconds:.1f} s. In the"
        f" gaps {in_gaps(found):.3g}; low rank {low_rank:.3g}, linear {lines:.3g}."
        f"\n    {run.messages[-2]}"
    )


def fill_cubes(tubal: Command, source: Path, hall: np.ndarray, jasper: np.ndarray) -> None:
    random = np.random.default_rng(0)
    for name, a in (("hall", hall), ("Jasper", jasper)):
        fill_cube(tubal, f"{name}, 20% known", a, random.random(a.shape) < 0.2)
        _, col, plane = np.indices(a.shape)
        fill_cube(tubal, f"{name}, every second plane", a, plane % 2 == 0)
        fill_cube(tubal, f"{name}, one lost plane", a, plane != 11)
        fill_cube(tubal, f"{name}, dead columns", a, col % 31 != 20)
        fill_cube(tubal, f"{name}, some dead columns", a, (col // 3 != 20) | (plane > 14))
    for name in ("birmingham", "hangzhou"):
        a = scaled_array(source / f"traffic/{name}.mat")
        a[a == 0] = np.nan
        for kind, shape in (("entries", a.shape), ("days", (*a.shape[:2], 1))):
            fill_cube(tubal, f"{name}, 70% of {kind}", a, (random.random(shape) < 0.7) & (a > 0))
    for size, rank in ((50, 3), (100, 10)):
        left, right = np.fft.fft(random.normal(size=(2, size, rank, size)))
        a = np.fft.ifft(np.einsum("irk,jrk->ijk", left, right)).real
        a = 0.5 + 0.5 * a / abs(a).max()
        fill_cube(tubal, f"tubal rank {rank + 1}, half", a, random.random(a.shape) < 0.5)


def denoise_all(tubal: Command, photos: list[np.ndarray], jasper: np.ndarray) -> None:
    random = np.random.default_rng(0)
    rows = []
    for photo in photos:
        found, run = restored(tubal, "denoise", photo + random.normal(0, 25 / 255, photo.shape))
        salted = np.where(
            random.random(photo.shape) < 0.1, random.integers(0, 2, photo.shape), photo
        )
        over_median = psnr(restored(tubal, "denoise", salted)[0], photo) - psnr(
            median_filter(salted, (3, 3, 1)), photo
        )
        clean = psnr(restored(tubal, "denoise", photo)[0], photo)
        rows.append((psnr(found, photo), run.seconds, over_median, min(clean, 99)))
    print("Kodak, noise of 25: {:.2f} dB in {:.2f} s".format(*np.mean(rows, axis=0)))
    print("Kodak, 10% salt and pepper: {2:.2f} dB over the median".format(*np.mean(rows, axis=0)))
    print(f"Kodak, clean: at least {np.min(rows, axis=0)[3]:.1f} dB")
    depth = jasper.shape[2]
    for name, sigma in (("0.1", 0.1), ("0.02", 0.02), ("0 to 0.2", random.random(depth) / 5)):
        noisy = jasper + sigma * random.normal(size=jasper.shape)
        found, run = restored(tubal, "denoise", noisy)
        best = max(psnr(x, jasper) for x in pictures.pca_at_each_rank(noisy, 20))
        print(f"Jasper, noise of {name}: {psnr(found, jasper):.2f} dB, PCA {best:.2f}")


def backgrounds(tubal: Command, hall: np.ndarray, still: np.ndarray) -> None:
    median = np.median(hall, axis=2, keepdims=True)
    found = restored(tubal, "background", hall)[0]
    print(f"hall: the background is within {255 * abs(found - median).max():.1f} of the median")
    random = np.random.default_rng(0)
    y, x, t = np.indices((*still.shape, 40)) / np.reshape((*still.shape, 40), (3, 1, 1, 1))
    moving = (np.hypot(x - t, y - 0.6) < 0.12) | ((abs(x + t - 1) < 0.06) & (y < 0.4))
    lights = {
        "steady": 1 + 0 * t,
        "dusk": 1 - 0.6 * t,
        "a lamp": 0.6 + 0.4 * (t > 0.6) * np.exp(-8 * ((x - 0.3) ** 2 + (y - 0.4) ** 2)),
        "a cloud": 1 - 0.4 * np.exp(-12 * (x - t) ** 2),
        "a sharp shadow": 1 - 0.4 * (t > 0.6) * (x > 0.5),
    }
    for name, light in lights.items():
        truth = still[..., None] * light
        video = np.where(moving, 0.9, truth) + random.normal(0, 0.01, truth.shape)
        ours = psnr(restored(tubal, "background", video)[0], truth)
        median = np.median(video, axis=2, keepdims=True)
        print(f"Light, {name}: {ours:.1f} dB, the median {psnr(median, truth):.1f}")


def compare_restoring(tubal: Command, source: Path, parts: list[str]) -> None:
    """`parts` are any of photos, cubes, noise, background and large; by default all."""
    files = sorted((source / "photos/kodak24").iterdir())
    photos = [np.array(Image.open(path).convert("RGB"), np.float32) / 255 for path in files]
    hall = scaled_array(source / "cubes/hall.mat")
    jasper = scaled_array(source / "cubes/jasperRidge2_R198.mat").T.reshape(100, 100, -1)
    if "photos" in parts or not parts:
        fill_photographs(tubal, photos[1::3])
    if "cubes" in parts or not parts:
        fill_cubes(tubal, source, hall, jasper[..., ::4] / jasper[..., ::4].max())
    if "noise" in parts or not parts:
        denoise_all(tubal, photos, jasper)
    if "background" in parts or not parts:
        backgrounds(tubal, hall, photos[0][::4, ::3].mean(axis=2))
    if "large" in parts or not parts:
        large = np.vstack([np.hstack(photos[row % 3 :: 3]) for row in range(6)])
        noisy = large + np.random.default_rng(0).normal(0, 0.1, large.shape)
        Image.fromarray((255 * noisy).clip(0, 255).astype(np.uint8)).save(tubal.folder / "big.png")
        for command in (("denoise",), ("complete", "--keep", "0.3")):
            run = tubal.run(*command, "big.png", "-o", "out.png")
            print(f"{command[0]}, 12 megapixels: {run.seconds:.0f} s, {run.megabytes:.0f} MB")

"""Compression and the readers, through the command, beside their Python peers."""

import os
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import imagecodecs
import nibabel
import numpy as np
import tifffile
from baselines import compression
from baselines.common import best_seconds
from commands import Command
from datasets import largest_array
from PIL import Image, ImageSequence


def zfp_size(values: np.ndarray, error: float) -> tuple[int, float]:
    """At the loosest tolerance that keeps to the error: ZFP has only powers of two."""
    a = np.ascontiguousarray(values, np.float32)
    for power in range(16, -16, -1):
        coded = imagecodecs.zfp_encode(a, mode="fixed_accuracy", level=2.0**power)  # type: ignore[arg-type]
        found = float(np.linalg.norm(imagecodecs.zfp_decode(coded) - a) / np.linalg.norm(a))
        if found <= error:
            break
    return len(coded), found


def compress(tubal: Command, name: str, a: np.ndarray) -> None:
    np.save(tubal.folder / "cube.npy", a)
    line = "compress", "cube.npy", "--count-axis", "last", "--error", "0.03", "-o", "small.npz"
    ours = min(tubal.run(*line).seconds for _ in range(3))
    tubal.run("expand", "small.npz", "-o", "back.npy")
    error = np.linalg.norm(np.load(tubal.folder / "back.npy") - a.astype(float)) / np.linalg.norm(a)
    theirs = best_seconds(lambda: compression.compressed_size(a, 0.03))
    zfp, zfp_error = zfp_size(a, 0.03)
    print(
        f"{name}: {(tubal.folder / 'small.npz').stat().st_size / 1e3:.1f} kB at {error:.4f}"
        f" in {ours:.3f} s; in NumPy {compression.compressed_size(a, 0.03) / 1e3:.1f} kB"
        f" in {theirs:.3f} s, {theirs / ours:.1f}x; ZFP {zfp / 1e3:.0f} kB at {zfp_error:.4f};"
        f" PCA {compression.pca_size(a, 0.03) / 1e3:.0f} kB",
        flush=True,
    )


def frames_by_pillow(path: Path) -> list[np.ndarray]:
    return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(path))]


def voxels(path: Path) -> np.ndarray:
    return np.asarray(nibabel.Nifti1Image.from_filename(path, mmap=False).dataobj)


def read_files(benchmark: Path, folder: Path, hall: np.ndarray, jasper: np.ndarray) -> None:
    volume = np.tile(jasper, (3, 3, 1))
    frames = [Image.fromarray(hall[..., k].repeat(2, 0).repeat(2, 1)) for k in range(24)]
    tifffile.imwrite(folder / "plain.tif", volume.T)
    tifffile.imwrite(folder / "deflated.tif", volume.T, compression="zlib")
    for name in ("plain.nii", "gzipped.nii.gz"):
        nibabel.save(nibabel.Nifti1Image(volume, np.eye(4)), folder / name)
    frames[0].save(folder / "frames.gif", save_all=True, append_images=frames[1:])
    Image.fromarray(np.tile(hall[..., :3], (8, 8, 1))).save(folder / "colour.bmp")
    readers: dict[str, Callable] = {
        "plain.tif": tifffile.imread,
        "deflated.tif": partial(tifffile.imread, maxworkers=os.cpu_count()),
        "plain.nii": voxels,
        "gzipped.nii.gz": voxels,
        "frames.gif": frames_by_pillow,
        "colour.bmp": lambda path: np.asarray(Image.open(path)),
    }
    for name, read in readers.items():
        theirs = best_seconds(partial(read, folder / name))
        ours = float(subprocess.check_output([benchmark, folder, f"read/any/{name}"]).split()[1])
        print(f"{name}: {ours:.4f} s, beside {theirs:.4f} s in Python: {theirs / ours:.1f}x")


def compare_studies(tubal: Command, benchmark: Path, source: Path) -> None:
    hall = largest_array(source / "cubes/hall.mat")
    jasper = largest_array(source / "cubes/jasperRidge2_R198.mat").T.reshape(100, 100, -1)
    for order in ((0, 1, 2), (2, 1, 0), (0, 2, 1)):
        compress(tubal, f"Jasper, axes {order}", jasper.transpose(order))
    compress(tubal, "hall", hall)
    read_files(benchmark, tubal.folder, hall, jasper)

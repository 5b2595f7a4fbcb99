import numpy as np
import pytest
from definitions import by_slices

import tubal


def smooth(*shape):
    grid = np.indices(shape)
    return 128 + 60 * np.sin(grid[0] / 5 + grid[2:].sum(axis=0) / 3) * np.cos(grid[1] / 7)


def error(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


@pytest.fixture
def low_rank(random):
    left, right = random.normal(size=(30, 2, 8)), random.normal(size=(2, 30, 8))
    return by_slices(np.matmul, "fft", left, right).real


@pytest.mark.parametrize("shape", [(40, 36), (40, 36, 3), (24, 20, 3, 5)])
def test_pictures_of_each_form(shape, random):
    picture = smooth(*shape)
    missing = random.random(shape[:2]) < 0.3
    spoiled = picture.astype(np.float32)
    spoiled[missing] = 0
    whole = tubal.inpaint(spoiled, missing)
    assert whole.dtype == np.float32
    assert np.array_equal(whole[~missing], spoiled[~missing])
    assert error(whole, picture) < 2
    assert np.array_equal(tubal.inpaint(np.ma.masked_equal(spoiled, 0)), whole)

    noisy = (picture + random.normal(0, 10, shape)).round().astype(np.uint8)
    clean, sigma, impulses = tubal.separate_noise(noisy)
    assert error(clean, picture) < 4
    assert (sigma.mean(), impulses) == (pytest.approx(10, rel=0.2), 0)
    assert error(tubal.denoise(noisy, sigma=10), picture) < 4


def test_one_mask_serves_every_frame(random):
    video, missing = smooth(24, 20, 3, 5), random.random((24, 20)) < 0.2
    found = tubal.inpaint(np.moveaxis(video, 3, 0), missing)
    assert np.array_equal(np.moveaxis(found, 0, 3), tubal.inpaint(video, missing))


def test_background():
    still = np.repeat(smooth(24, 20, 3)[..., None], 9, axis=3)
    video = still.copy()
    for frame in range(9):
        video[2 * frame : 2 * frame + 3, 5:9, :, frame] = 250
    assert error(tubal.background(video), still) < 1
    assert error(tubal.background(np.moveaxis(video, 3, 0)), np.moveaxis(still, 3, 0)) < 1


def test_low_rank(low_rank, random):
    missing = random.random(low_rank.shape) < 0.3
    assert error(tubal.complete(low_rank, missing, transform="fft"), low_rank) < 1e-4
    assert error(abs(tubal.complete(1j * low_rank, missing, transform="fft")), abs(low_rank)) < 1e-4
    filled = tubal.fill_gaps(low_rank, missing, transform="fft")
    assert (filled.method, filled.tube_axis) == ("low-rank", 2)
    assert error(filled.tensor, low_rank) < 1e-2

    spikes = 20.0 * (random.random(low_rank.shape) < 0.03)
    low, sparse = tubal.robust_pca(low_rank + spikes, transform="fft")
    assert max(error(low, low_rank), error(sparse, spikes)) < 1e-4
    with pytest.raises(tubal.NotConverged):
        tubal.robust_pca(low_rank + spikes, max_iterations=2)


def test_errors_name_their_cause(low_rank):
    with pytest.raises(ValueError, match="is complex, but must be real"):
        tubal.denoise(1j * low_rank)
    with pytest.raises(ValueError, match="the mask has the shape"):
        tubal.inpaint(low_rank, np.zeros((30, 8)))
    with pytest.raises(ValueError, match="or a video in colour"):
        tubal.inpaint(np.zeros((5, 20, 20, 2)))
    with pytest.raises(ValueError, match="'inpaint', 'low-rank', 'linear'"):
        tubal.fill_gaps(low_rank, method="best")

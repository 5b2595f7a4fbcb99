"""The mathematics in plain NumPy. A spectrum is depth x rows x cols, with every slice stored."""

import numpy as np


def matrix_of(transform, depth):
    if not isinstance(transform, str):
        return transform
    f, k = np.ogrid[:depth, :depth]
    if transform == "fft":
        return np.exp(-2j * np.pi * f * k / depth)
    cosines = np.cos(np.pi * f * (k + 0.5) / depth)
    if transform == "dct":
        return cosines / cosines[:, :1]
    return cosines / np.linalg.norm(cosines, axis=1, keepdims=True)


def weights(transform, depth):
    return 1 / (abs(matrix_of(transform, depth)) ** 2).sum(axis=1)


def forward(a, transform):
    return np.tensordot(matrix_of(transform, a.shape[2]), a, (1, 2))


def inverse(spectrum, transform):
    return np.tensordot(spectrum, np.linalg.inv(matrix_of(transform, len(spectrum))), (0, 1))


def adjoint(spectrum):
    return spectrum.conj().swapaxes(1, 2)


def by_slices(function, transform, *tensors):
    return inverse(function(*(forward(a, transform) for a in tensors)), transform)


def with_singular_values(function, a, transform):
    u, s, vh = np.linalg.svd(forward(a, transform), full_matrices=False)
    return inverse(u * function(s)[:, None] @ vh, transform)


def centred_spectra(train, others, transform):
    mean = train.mean(axis=0)
    return [forward((x - mean).swapaxes(0, 1), transform) for x in (train, others)]


def projected(train, others, rank, transform):
    """Each of the other images, rebuilt from the training images' mean and basis."""
    known, unknown = centred_spectra(train, others, transform)
    u = np.linalg.svd(known, full_matrices=False)[0][:, :, :rank]
    return inverse(u @ adjoint(u) @ unknown, transform).real.swapaxes(0, 1) + train.mean(axis=0)


def one_sided(train, others, rank, transform):
    """The rows of V^T that both sets would have, as count x rank x width."""
    known, unknown = centred_spectra(train, others, transform)
    u, s, _ = np.linalg.svd(known, full_matrices=False)
    u = u[:, :, :rank]
    largest = np.take_along_axis(u, abs(u).argmax(axis=1)[:, None], axis=1)
    solve = adjoint(u * abs(largest) / largest) / s[:, :rank, None]
    return [inverse(solve @ x, transform).real.swapaxes(0, 1) for x in (known, unknown)]


def two_sided(train, others, rank, second_rank, transform):
    known, unknown = (x.swapaxes(1, 2) for x in one_sided(train, others, rank, transform))
    return one_sided(known, unknown, second_rank, transform)[1].swapaxes(1, 2)

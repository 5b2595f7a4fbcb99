"""The functions against their definitions, over seeded shapes, types, strides and transforms."""

import pickle
import tracemalloc

import definitions
import numpy as np
import pytest
import scipy.linalg
from definitions import adjoint, by_slices, forward

import tubal

DTYPES = [np.float64, np.float32, np.complex128, np.complex64]
TRANSFORMS = ["dct", "fft", "ortho-dct", "orthogonal matrix", "any matrix"]


class Case:
    def __init__(self, dtype, transform, seed):
        self.random = random = np.random.default_rng([seed, TRANSFORMS.index(transform)])
        self.dtype = np.dtype(dtype)
        self.rows, self.cols, self.depth = (int(n) for n in random.choice([1, 2, 3, 7, 12, 19], 3))
        self.is_orthogonal = transform != "any matrix"
        if transform.endswith("matrix"):
            q = np.linalg.qr(random.normal(size=(self.depth, self.depth)))[0]
            transform = q * random.uniform(1, 2, (self.depth, 1) if self.is_orthogonal else len(q))
        self.transform = transform

    def strided(self, values):
        """The same values, with their axes in any order, reversed or with gaps."""
        order = self.random.permutation(3)
        steps = self.random.choice([1, 1, -1, 2, -3], 3)
        room = np.empty((np.array(values.shape) * abs(steps))[order], self.dtype)
        view = room.transpose(np.argsort(order))[tuple(slice(None, None, n) for n in steps)]
        view[...] = values if self.dtype.kind == "c" else values.real
        view.flags.writeable = False
        return view

    def tensor(self, rows=None, cols=None):
        shape = (rows or self.rows, cols or self.cols, self.depth)
        return self.strided(self.random.normal(size=shape) + 1j * self.random.normal(size=shape))

    def positive_definite(self):
        a = forward(self.tensor(), self.transform)
        gram = a @ adjoint(a)
        gram = gram / abs(gram).max() + np.eye(self.rows)
        return self.strided(definitions.inverse(gram, self.transform))

    def check(self, found, wanted, dtype=None):
        if isinstance(found, np.ndarray):
            assert found.dtype == (dtype or self.dtype)
        assert np.shape(found) == np.shape(wanted)
        tolerance = 5000 * np.finfo(self.dtype).eps
        assert np.linalg.norm(found - wanted) <= tolerance * np.linalg.norm(wanted)

    def check_function(self, function, definition, *tensors, **options):
        """On arrays, and on their spectra."""
        wanted = by_slices(definition, self.transform, *tensors)
        self.check(function(*tensors, transform=self.transform, **options), wanted)
        spectra = [tubal.Spectrum(a, self.transform) for a in tensors]
        self.check(function(*spectra, **options).tensor(), wanted)

    def product(self, *tensors):
        spectra = [forward(a, self.transform) for a in tensors]
        return definitions.inverse(spectra[0] @ spectra[1] @ adjoint(spectra[2]), self.transform)


@pytest.fixture(params=[(d, t) for d in DTYPES for t in TRANSFORMS], ids=str)
def cases(request):
    return [Case(*request.param, seed) for seed in range(8)]


def test_products(cases):
    for case in cases:
        a = case.tensor()
        case.check_function(tubal.product, np.matmul, a, case.tensor(case.cols, 5))
        case.check_function(tubal.product, np.multiply, a, case.tensor(1, 1))
        case.check_function(tubal.transpose, adjoint, a)
        for b in (a, case.tensor(cols=4)):
            case.check_function(tubal.transpose_times, lambda x, y: adjoint(x) @ y, a, b)
        one = tubal.identity(case.rows, case.depth, case.transform)
        case.check(tubal.product(one, a, case.transform), a, np.result_type(one, a))


def test_svd(cases):
    for case in cases:
        a, transform = case.tensor(), case.transform
        sigma = np.linalg.svd(forward(a, transform), compute_uv=False)
        real = np.finfo(case.dtype).dtype
        case.check(tubal.singular_values(a, transform), sigma, real)
        case.check(a, case.product(*tubal.svd(a, transform=transform)))

        rank = (min(case.rows, case.cols) + 1) // 2
        wanted = definitions.with_singular_values(
            lambda s, rank=rank: s * (np.arange(s.shape[1]) < rank), a, transform
        )
        for f in (
            tubal.svd(a, rank, transform=transform),
            tubal.svd(tubal.Spectrum(a, transform), rank=rank),
            tubal.randomized_svd(a, rank, transform=transform),
            pickle.loads(pickle.dumps(tubal.svd(a, rank, transform=transform))),
        ):
            assert (f.u.shape, f.v.shape) == tuple((n, rank, case.depth) for n in a.shape[:2])
            case.check(f.reconstruct(), wanted)
            case.check(f.reconstruct(), case.product(f.u, f.s, f.v))
            case.check(f.singular_values, sigma[:, :rank], real)
            if case.is_orthogonal:
                error = np.linalg.norm(a - wanted) / np.linalg.norm(a)
                assert f.relative_error == pytest.approx(error, abs=1e-3)


def test_appending(cases):
    for case in cases:
        a, b = case.tensor(), case.tensor(cols=3)
        f = tubal.svd(a, transform=case.transform)
        assert len(f.v) == case.cols
        f.append(b)
        case.check(np.concatenate([a, b], axis=1), case.product(*f))


def test_norms_and_ranks(cases):
    for case in cases:
        a, transform = case.tensor(), case.transform
        sigma = np.linalg.svd(forward(a, transform), compute_uv=False)
        case.check(tubal.norm(a), np.linalg.norm(a))
        case.check(tubal.norm(tubal.Spectrum(a, transform)), np.linalg.norm(a))
        case.check(tubal.spectral_norm(a, transform), sigma.max())
        weights = definitions.weights(transform, case.depth)
        case.check(tubal.nuclear_norm(a, transform), weights @ sigma.sum(axis=1))
        low = tubal.product(case.tensor(9, 2), case.tensor(2, 8), transform)
        assert tubal.tubal_rank(low, transform) == 2
        assert tubal.multi_rank(low, transform).tolist() == [2] * case.depth


def test_inverses_and_functions_of_slices(cases):
    def each(function):
        return lambda spectrum: np.array([function(x) for x in spectrum])

    for case in cases:
        a, b = case.positive_definite(), case.tensor()
        case.check_function(tubal.trace, each(lambda x: [[np.trace(x)]]), a)
        case.check_function(tubal.inverse, np.linalg.inv, a)
        case.check_function(tubal.solve, np.linalg.solve, a, b)
        case.check_function(tubal.cholesky, np.linalg.cholesky, a)
        case.check_function(tubal.matrix_exp, each(scipy.linalg.expm), a)
        case.check_function(tubal.matrix_sqrt, each(scipy.linalg.sqrtm), a)
        case.check_function(tubal.matrix_power, lambda x: np.linalg.inv(x @ x), a, power=-2)
        tall = case.tensor(2 * case.cols + 3)
        case.check_function(tubal.pinv, np.linalg.pinv, tall)
        right = case.tensor(len(tall), 2)
        case.check_function(tubal.least_squares, lambda x, y: np.linalg.pinv(x) @ y, tall, right)
        shrunk = definitions.with_singular_values(
            lambda s: np.maximum(s - 0.5, 0), tall, case.transform
        )
        case.check(tubal.shrink(tall, 0.5, case.transform), shrunk)

        q, r = tubal.qr(b, case.transform)
        case.check(b, by_slices(np.matmul, case.transform, q, r))
        case.check(r, by_slices(np.triu, case.transform, r))
        q, d = tubal.symmetric_eigen(a, case.transform)
        case.check(a, case.product(q, d, q))


def test_spectra(cases):
    for case in cases:
        a, b = case.tensor(), case.tensor()
        s, t = tubal.Spectrum(a, case.transform), tubal.Spectrum(b, case.transform)
        assert (s.shape, s.dtype) == (a.shape, a.dtype)
        case.check((2 * s - t / 4 + b).tensor(), 2 * a - b / 4 + b)
        case.check((a - (-t)).tensor(), a + b)
        wanted = by_slices(lambda x, y: x @ adjoint(y), case.transform, a, b)
        case.check((s @ t.T).tensor(), wanted)
        case.check((a @ t.T).tensor(), wanted)
        slices = s.slices()
        case.check(slices, forward(a, case.transform)[: len(slices)], slices.dtype)
        case.check(s.with_slices(slices @ adjoint(t.slices())).tensor(), wanted)
        assert np.array_equal(pickle.loads(pickle.dumps(s)).tensor(), s.tensor())


def test_other_arrays_are_converted(random):
    a = random.integers(0, 2, (3, 3, 4))
    wanted = by_slices(np.matmul, "dct", a, a)
    record = np.zeros(a.shape, [("flag", "u1"), ("value", "f8")])
    record["value"] = a
    for same in (a, a.tolist(), a.astype(bool), a.astype(">f8"), record["value"], a.astype("g")):
        found = tubal.product(same, same)
        assert found.dtype == np.float64
        assert np.allclose(found, wanted)
    assert tubal.product(a.astype("f2"), a.astype("f4")).dtype == np.float32
    assert tubal.product(a.astype("f8"), a.astype("c8")).dtype == np.complex128


def test_arrays_are_read_in_place_and_results_are_their_own(random):
    a = random.random((100, 200, 60))[::-1, ::2]
    tracemalloc.start()
    result = tubal.transpose(a)
    copied = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert copied < a.nbytes / 100
    wanted = a.swapaxes(0, 1).copy()
    a[...] = 0
    del a
    result += 1
    assert np.array_equal(result, wanted + 1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda a: tubal.product(a, a), "^product: the shapes are 2 x 3 x 4 and 2 x 3 x 4"),
        (lambda a: tubal.svd(a, rank=3), "^svd: the rank is 3, but must be from 1 to 2"),
        (lambda a: tubal.svd(a, rank=1.5), "rank is 1.5, but must be an integer"),
        (lambda a: tubal.svd(a[0]), "has 2 axes, but a tensor has 3"),
        (lambda a: tubal.svd(a[:0]), "^the shape is 0 x 3 x 4"),
        (lambda a: tubal.svd(a * np.nan), r"holds NaN at \(0, 0, 0\)"),
        (lambda a: tubal.svd(np.ma.masked_equal(a, 1)), "holds NaN"),
        (lambda a: tubal.svd([a[0], np.ma.masked_equal(a[1], 1)]), r"holds NaN at \(1, 0, 0\)"),
        (lambda a: tubal.Spectrum(a.astype("f4")) + a, "holds float64, but the Spectrum only"),
        (lambda a: tubal.svd(a.astype(str)), "must hold numbers"),
        (lambda a: tubal.svd(a, transform="dft"), "the transform is 'dft'"),
        (lambda a: tubal.svd(a, transform=np.eye(3)), "^transform: the tubes have length 4"),
        (lambda a: tubal.svd(a, transform=np.ones((4, 4))), "^transform: .*singular|invertible"),
        (lambda a: tubal.svd(a, energy=0.5, transform=np.tri(4)), "rows are orthogonal"),
        (lambda a: tubal.svd(tubal.Spectrum(a), transform="fft"), "is under dct"),
        (lambda a: tubal.Spectrum(a) + tubal.Spectrum(a, "fft"), "transform"),
        (lambda a: tubal.Spectrum(a) + tubal.Spectrum(a.astype("f4")), "one dtype"),
        (lambda a: tubal.norm(np.full((2, 3, 4), 3e38, "f4")), "too large for float32"),
    ],
)
def test_errors_name_their_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call(np.ones((2, 3, 4)))

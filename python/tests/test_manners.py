"""Threads, signals, memory and the rest of the process."""

import inspect
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
import threadpoolctl

import tubal
import tubal.estimators


def test_the_algebra_needs_only_numpy(script):
    printed = script("""
import sys
sys.modules.update(sklearn=None, scipy=None, threadpoolctl=None)
from tubal import *
import tubal
print(tubal_rank(identity(3, 4)))
try:
    tubal.Classifier
except ImportError as error:
    print(error)
""")
    assert printed == "3\ntubal's estimators need scikit-learn: pip install scikit-learn\n"


def test_other_threads_run_during_a_call(random):
    """The other thread's signal can only come, and end the call, if the GIL is free."""
    a = random.random((2500, 2500, 1))
    begun, reports = threading.Event(), []

    def report(stage, done, total):
        reports.append(done)
        begun.set()

    def interrupt():
        begun.wait()
        time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor() as pool, pytest.raises(KeyboardInterrupt):
        pool.submit(interrupt)
        tubal.svd(a, progress=report)
    signal.signal(signal.SIGINT, before)
    assert reports == [0]  # it stopped inside its one slice
    assert tubal.svd(a[:5, :5]).reconstruct() == pytest.approx(a[:5, :5])


def test_progress(labelled, capsys):
    tubal.Classifier(progress=True).fit(*labelled)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "#] 100% " in printed.err
    assert printed.err.count("\n") == 1

    with pytest.raises(ZeroDivisionError):
        tubal.Classifier(progress=lambda *_: 1 / 0).fit(*labelled)
    with pytest.raises(RuntimeError, match="from a progress function"):
        tubal.svd(labelled[0], progress=lambda *_: tubal.norm(labelled[0]))


def test_limits_on_threads():
    tubal.set_thread_count(3)
    with threadpoolctl.threadpool_limits(1):
        assert tubal.thread_count() == 1
    assert tubal.thread_count() == 3
    tubal.set_thread_count(0)
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        counts = joblib.Parallel(2)(joblib.delayed(tubal.thread_count)() for _ in range(2))
    assert counts == [1, 1]


def test_many_threads_share_a_model(labelled):
    X, y = labelled
    model = tubal.Classifier().fit(X, y)
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(found, y) for found in pool.map(model.predict, [X] * 40))


@pytest.mark.parametrize(
    "call", ["tubal.svd(a)", "tubal.svd(a, progress=max_of)", "tubal.Projection().fit(a)"]
)
def test_python_exits_while_a_daemon_thread_is_in_a_call(call, script):
    printed = script(f"""
import threading, numpy as np, tubal, tubal.estimators
a, begun = np.random.default_rng(0).random((60, 60, 16)), threading.Event()
def max_of(*report):
    return max(range(10000))
def work():
    while True:
        {call}
        begun.set()
threading.Thread(target=work, daemon=True).start()
print(begun.wait())
""")
    assert printed == "True\n"


def test_after_fork(script):
    printed = script(
        """
import multiprocessing, numpy as np, tubal
a = np.random.default_rng(0).random((90, 90, 40))
def work(_):
    return tubal.svd(a).u
before = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print([np.array_equal(u, before) for u in pool.map(work, range(2))])
""",
        OMP_NUM_THREADS="3",
    )
    assert printed == "[True, True]\n"


def test_a_file_larger_than_memory(script):
    """The limit counts private memory, and not a file that is mapped."""
    printed = script(
        """
import resource, numpy as np, tubal, tubal.estimators
X = np.lib.format.open_memmap("X.npy", "w+", np.float32, (40_000, 64, 64))
X[::100] = np.random.default_rng(0).random((400, 64, 64))
X = np.load("X.npy", mmap_mode="r")
held = 1024 * int(open("/proc/self/status").read().split("VmData:")[1].split()[0])
resource.setrlimit(resource.RLIMIT_DATA, (held + X.nbytes // 2, -1))
print(tubal.Projection(10).fit_transform(X).shape, tubal.TwoSidedFeatures(4).fit_transform(X).shape)
print(tubal.ResidualClassifier(screen=False).fit(X, np.arange(len(X)) // 100 % 2).predict(X).shape)
""",
        OMP_NUM_THREADS="2",
    )
    assert printed == "(40000, 10) (40000, 16)\n(40000,)\n"


def test_a_million_calls_leak_nothing(script):
    printed = script("""
import sys, numpy as np, tubal
a, bad = np.ones((2, 2, 2)), np.ones((3, 3, 2))
def work(rounds):
    for n in range(rounds):
        tubal.product(a, a), tubal.norm(a), tubal.svd(a).u, (tubal.Spectrum(a) * 2).tensor()
        tubal.qr(a), tubal.multi_rank(a), tubal.transpose(a, "fft")
        if n % 10 == 0:
            try:
                tubal.product(a, bad)
            except ValueError:
                tubal.svd(a, progress=lambda *_: None)
    return int(open("/proc/self/statm").read().split()[1]), sys.getrefcount(a)
before, after = work(5000), work(100_000)
print(after[0] - before[0], after[1] - before[1])
""")
    pages, references = map(int, printed.split())
    assert pages < 64
    assert references == 0


def test_no_argument_crashes(random):
    a = random.random((4, 4, 3))
    odd = [
        *(None, "", "fft", b"x", -1, 0, 2, 2**63, -(2**70), 1e308, np.nan, 1j, True, [], [[]], {}),
        *(object(), a, a[0], a[:0], a[None], a[::-1], a[:1, :1, :1], a * np.inf, a * 1e300, 1j * a),
        *(a.astype(object), a.astype("S3"), a.astype("M8[s]"), a.astype("f2"), np.eye(3), (4, 3)),
        *(
            np.tri(3),
            np.zeros((3, 3)),
            np.arange(4),
            tubal.Spectrum(a),
            tubal.Spectrum(a, np.tri(3)),
        ),
        np.frombuffer(bytes(385), offset=1).reshape(4, 4, 3),
    ]
    s, f = tubal.Spectrum(a), tubal.svd(a)
    functions = [getattr(tubal, name) for name in tubal.__all__ if name[0].islower()]
    functions.remove(tubal.set_thread_count)
    functions += [tubal.Spectrum, s.with_slices, s.__add__, s.__mul__, s.__truediv__, f.append]
    outcomes = {"returned": 0, "raised": 0}

    def attempt(function, *arguments, **options):
        try:
            with np.errstate(all="ignore"):
                function(*arguments, **options)
            outcomes["returned"] += 1
        except (ValueError, TypeError, OSError, MemoryError, OverflowError):
            outcomes["raised"] += 1

    for function in functions:
        parameters = inspect.signature(function).parameters.values()
        usual = [a for p in parameters if p.default is p.empty]
        for value in odd:
            for place, p in enumerate(parameters):
                if place < len(usual):
                    attempt(function, *usual[:place], value, *usual[place + 1 :])
                else:
                    attempt(function, *usual, **{p.name: value})
    attempt(tubal.svd, np.broadcast_to(1.0, (2**26, 2**26, 2)))

    for name in tubal.estimators.__all__:
        kind = getattr(tubal, name)
        for value in odd:
            attempt(kind().fit, value, np.arange(4) % 2)
            attempt(kind().fit, a, value)
            for parameter in kind().get_params():
                attempt(kind(**{parameter: value}).fit, a, np.arange(4) % 2)
    assert min(outcomes.values()) > 500

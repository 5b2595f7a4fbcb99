"""The library's threads, which threadpoolctl can limit."""

import operator

from . import _tubal


def thread_count() -> int:
    """Return the most threads that work on a call, the caller among them.

    Unless it is set, it is OMP_NUM_THREADS, or else what the process's affinity and its
    container's quota allow.
    """
    return _tubal.thread_count()


def set_thread_count(count: int) -> None:
    """Set the number of threads for the whole process. Results do not depend on it.

    Parameters
    ----------
    count : int
        From 1 to 1024, or 0 for the default.
    """
    _tubal.set_thread_count(operator.index(count))


def instruction_set() -> str:
    """Return the instructions that the kernels use: "avx512", "avx2", "baseline" or "neon"."""
    return _tubal.instruction_set()


def register_with_threadpoolctl() -> None:
    try:
        import threadpoolctl
    except ImportError:
        return

    class Controller(threadpoolctl.LibController):
        user_api = internal_api = "tubal"
        filename_prefixes = ("_tubal.",)

        def get_num_threads(self) -> int:
            return thread_count()

        def set_num_threads(self, num_threads: int) -> None:
            set_thread_count(min(num_threads, 1024))

        def get_version(self) -> str:
            return _tubal.version

    threadpoolctl.register(Controller)


register_with_threadpoolctl()

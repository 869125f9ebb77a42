"""The decorators that compile the simulator, and the one place that holds Numba's flags.

Numba is imported on the first call of an entry point, so importing the simulator stays quick.
"""

import functools
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

# Kernels allocate nothing, so reference counting is off. No fastmath: bakes must repeat.
_FLAGS = {"error_model": "numpy", "_nrt": False}
_unregistered: list[tuple[Callable[..., Any], bool]] = []
_cache = SimpleNamespace(root=os.environ.get("SKIDPAD_CACHE") or Path.home() / ".cache/skidpad/compiled")

# Numba compiles a callee again for each width of number and for each constant. These give it one type.
as_float: Any = np.float64
as_int: Any = np.int64
as_index: Any = np.uint64  # spares the test for a negative index
as_bool: Any = np.bool_


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Lets compiled code call the function. From Python it still runs as it is written."""
    _unregistered.append((function, False))
    return function


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that is always merged into its caller, for hot calls with many arguments."""
    _unregistered.append((function, True))
    return function


def entry(function: Callable[P, R]) -> Callable[P, R]:
    """Compiles the function for calls from Python. `__wrapped__` is the uncompiled one."""

    @functools.wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        result: R = _dispatcher(function)(*arguments, **keywords)
        return result

    return call


def use_cache(folder: str | Path) -> None:
    """Keeps compiled code under this folder."""
    _cache.root = folder


def cache_root() -> Path:
    return Path(_cache.root)


def cache_folder() -> Path:
    return cache_root() / _fingerprint()


@functools.cache
def _fingerprint() -> str:
    # Numba's own key misses an edit to a callee, and cached code imports us by our package's name.
    from importlib.metadata import version

    digest = hashlib.sha256(f"{__package__} {sys.version} {version('numba')} {version('numpy')}".encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(f"{source} {source.stat().st_mtime_ns}".encode() + source.read_bytes())
    return digest.hexdigest()[:16]


@functools.cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    while _unregistered:
        helper, inline = _unregistered.pop()
        register_jitable(forceinline=inline, no_cfunc_wrapper=True, **_FLAGS)(helper)
    # Numba reads this setting as it decorates. Other add-ons share it, so it goes straight back.
    shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        return numba.njit(cache=True, no_cfunc_wrapper=True, **_FLAGS)(function)
    finally:
        numba.config.CACHE_DIR = shared

"""Compiles the simulator once, in a child process, so that Blender's window stays alive."""

import os
import sys
import time
from pathlib import Path
from typing import Any

from .errors import SkidpadError
from .jit import cache_folder, cache_root
from .jit import use_cache as use_cache
from .vehicle.settings import ControlSource

_STALE_AFTER = 30 * 24 * 3600  # s; caches of other versions older than this are removed


class _Child:
    process: Any = None
    started = 0.0
    part = "ready"  # the marker that it will leave


_parts = ["ready"]  # the markers of what has to be compiled, in turn


def include_navigation() -> None:
    """From now on, ready means that navigation is compiled too. Only those who use it pay for that."""
    include("navigation")


def include(part: str) -> None:
    if part not in _parts:
        _parts.append(part)


def _missing() -> str:
    return next((part for part in _parts if not (cache_folder() / part).exists()), "")


def is_ready() -> bool:
    return not _missing()


def start() -> None:
    """Starts compiling unless that is done or under way. Returns at once."""
    import subprocess  # late, to keep Blender's start quick

    if is_ready() or _is_running():
        return
    cache_folder().mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "SKIDPAD_CACHE": str(cache_root())}
    script = Path(__file__).with_name("compile_child.py")
    _Child.part = _missing()
    with _log().open("wb") as log:
        _Child.process = subprocess.Popen(
            [_python(), "-P", str(script), __package__.removesuffix(".sim"), _Child.part],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    _Child.started = time.monotonic()


def has_failed() -> bool:
    return _Child.process is not None and not _is_running() and _missing() == _Child.part


def status() -> str:
    """One sentence for the user, or "" once the simulator is ready."""
    if is_ready():
        return ""
    if _is_running():
        what, about = ("the simulator", 45) if _Child.part == "ready" else (_Child.part, 15)
        return f"Compiling {what}, once only: {time.monotonic() - _Child.started:.0f} s of about {about}"
    return (
        f"Compiling the simulator failed; see {_log()}"
        if has_failed()
        else "The simulator is not compiled yet"
    )


def wait() -> None:
    """Blocks until the simulator is compiled."""
    while not is_ready():
        start()
        if _Child.process is not None:
            _Child.process.wait()
        if has_failed():
            raise SkidpadError(status())


def compile_here(part: str = "ready") -> None:
    """Fills the cache from this process, by running every entry point once."""
    import shutil  # late, to keep Blender's start quick

    from . import Ground, Manner, Manners, Placement, Route, Simulation, TriangleMesh, Wheel, sized_vehicle
    from .directing.settings import Brief, Direction

    if part == "navigation":
        from .navigation import compiling

        compiling.compile_here()
        (cache_folder() / part).touch()
        return
    mesh = TriangleMesh([(-9, -9, 0), (9, -9, 0), (0, 9, 0)], [(0, 1, 2)])
    car = sized_vehicle(
        [Wheel(hub=(x, y, 0.35)) for x in (-1, 1) for y in (-1, 1)], [(-1, -2, 0.3), (1, 2, 1)]
    )
    car.controller.control_source, car.route = ControlSource.AI, Route([(0, 0, 0), (0, -9, 0), (9, -9, 0)])
    if part == "traffic":
        car.manners = Manners(Manner.TRAFFIC)
    else:
        car.brief = Brief([Direction(time=1.0, place=(0, -1, 0))])
    Simulation([car], Ground([Placement(mesh)])).run([0.1])
    (cache_folder() / part).touch()
    for marker in cache_root().glob("*/ready"):
        if time.time() - marker.stat().st_mtime > _STALE_AFTER:
            shutil.rmtree(marker.parent, ignore_errors=True)


def _python() -> str:
    # A Blender that embeds the system's Python takes `sys.executable` from the PATH, where it may be another.
    own = Path(sys.base_prefix, "bin", f"python{sys.version_info.major}.{sys.version_info.minor}")
    return str(own) if own.exists() else sys.executable


def _is_running() -> bool:
    return _Child.process is not None and _Child.process.poll() is None


def _log() -> Path:
    return cache_folder() / "compile.log"

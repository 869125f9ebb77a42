"""What the benchmarks share. Each `bench/*.py` is a script that runs in a Blender of its own."""

import contextlib
import io
import time
from collections.abc import Callable


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least wall-clock time of `repeats` calls, which is the one that other processes disturbed least."""
    durations = []
    for _ in range(repeats):
        with contextlib.redirect_stdout(io.StringIO()):  # operators print their reports
            started = time.perf_counter()
            work()
            durations.append(time.perf_counter() - started)
    return min(durations)


def report(
    name: str, value: float, unit: str, at_most: float | None = None, at_least: float | None = None
) -> None:
    """Prints one figure, and whether it meets its goal."""
    goal = ""
    if at_most is not None:
        goal = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    elif at_least is not None:
        goal = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    figure = f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    print(f"{name:<66}{figure:>8} {unit:<4} {goal}".rstrip(), flush=True)

"""Turns a CSV, GeoJSON or GPX file into a centreline that can be driven."""

import os
from pathlib import Path

import numpy as np

from ...sim import SkidpadError
from ...sim.polylines import distances, lefts, lengths, smoothed
from . import splines
from .centreline import Centreline, check_length
from .easing import eased
from .settings import MAX_WIDTH

DEFAULT_WIDTH = 10.0  # m
MIN_RADIUS = 8.0
MAX_BYTES = 50_000_000
MAX_POINTS = 500_000
_SHORTEST = 10.0  # m
_STEP = 1.0  # m between samples while smoothing
_FAR = 10_000.0  # m from the origin: Blender's 32-bit coordinates are a millimetre apart there


def read_track(path: str | os.PathLike[str], spacing: float = 1.0, closed: bool | None = None) -> Centreline:
    """The middle of the road in a file. With `closed` None, it is closed if it ends near its start."""
    file = Path(path)
    try:
        return _shaped(_columns(file), closed).resampled(spacing)
    except SkidpadError as error:
        raise SkidpadError(f"{file.name}: {error}") from None


def _columns(file: Path) -> dict[str, np.ndarray]:
    from . import geographic, table  # their parsers would slow Blender's start

    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise SkidpadError(f"it cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(data) > MAX_BYTES:
        raise SkidpadError(f"it is over the limit of {MAX_BYTES // 1_000_000} MB")
    if not data.strip():
        raise SkidpadError("it is empty")
    suffix = file.suffix.lower()
    if suffix in {".geojson", ".json"}:
        columns = geographic.read_geojson(data)
    elif suffix in {".gpx", ".xml"}:
        columns = geographic.read_gpx(data)
    elif b"\0" in data:
        raise SkidpadError("it is not UTF-8 text; save it as CSV UTF-8, GeoJSON or GPX")
    elif max(data.count(b"\n"), data.count(b"\r")) > 2 * MAX_POINTS:
        raise SkidpadError(f"it is over the limit of {MAX_POINTS:,} points")
    else:
        columns = table.read_columns(data.decode("utf-8-sig", "replace"))
    for name, values in columns.items():
        if not 2 <= len(values) <= MAX_POINTS:
            raise SkidpadError(f"a track needs 2 to {MAX_POINTS:,} points, and it has {len(values):,}")
        for index in np.flatnonzero(~(np.abs(values) < 1e9)):
            raise SkidpadError(f"point {index + 1} has {values[index]:g} for its {name}")
    if not columns.keys() >= {"x", "y"}:
        columns["x"], columns["y"] = geographic.flattened(columns["longitude"], columns["latitude"]).T
    return columns


def _apart(points: np.ndarray, gap: float) -> np.ndarray:
    """The indices of points that are `gap` from the one kept before: a logger at rest wanders on the spot."""
    flat = (points[:, 0] + 1j * points[:, 1]).tolist()
    kept = [0]
    for index, point in enumerate(flat):
        if abs(point - flat[kept[-1]]) >= gap:
            kept.append(index)
    if len(kept) > 1:
        kept[-1] = len(flat) - 1
    return np.array(kept)


def _first_lap(points: np.ndarray) -> int | None:
    """How many points make the first lap, if the path then carries on over its own start."""
    line = splines.polyline(points, closed=False, spacing=_STEP)
    flat, ahead = line.points[:, :2], 30
    for start in np.flatnonzero(lengths(flat - flat[0]) < 5).tolist():
        again = line.points[start : start + ahead]
        if start > 2 * ahead and len(again) > 3 and lengths(again - line.points[: len(again)]).max() < 5:
            nearest = start + lengths(flat[start : start + 10] - flat[0]).argmin()
            rest = line.points[nearest:]
            # A figure of eight may start where its two loops touch: only a second lap stays on the first.
            later = rest[: min(nearest, 10 * ahead)]
            if lengths(later - line.points[: len(later)]).max() < 15:
                return int(np.ceil(line.control[nearest - 2]))
    return None


def _ends_at_its_start(points: np.ndarray) -> bool:
    steps, gap = lengths(np.diff(points[:, :2], axis=0)), points[0, :2] - points[-1, :2]
    if len(points) < 4 or lengths(gap) > min(max(1.5 * steps.max(), 15.0), 0.34 * steps.sum()):
        return False
    # The two ends of a hairpin or a horseshoe are close too, but neither points at the other.
    ways = np.array([points[1, :2] - points[0, :2], points[-1, :2] - points[-2, :2]])
    like_a_step = 0.5 * np.median(steps) < lengths(gap) < 1.5 * steps.max()
    aim = (ways @ gap / lengths(ways)).sum()
    return bool(lengths(gap) < 5 or aim > (-0.2 if like_a_step else 0.2) * lengths(gap))


def _with_long_steps_split(rows: np.ndarray, closed: bool) -> np.ndarray:
    """A long step between short ones is a straight, which a spline through its ends alone would bow."""
    along = distances(rows[:, :3], closed)
    steps = np.diff(along)
    beside = np.pad(steps, 1, "wrap" if closed else "edge")
    before, after = np.maximum(beside[:-2], 10), np.maximum(beside[2:], 10)
    extra = [(along[:-1] + before)[steps > 3 * before], (along[1:] - after)[steps > 3 * after]]
    wanted = np.sort(np.concatenate([along[: len(rows)], *extra]))
    period = along[-1] if closed else None
    return np.stack([np.interp(wanted, along[: len(rows)], axis, period=period) for axis in rows.T], axis=1)


def _rows(columns: dict[str, np.ndarray]) -> np.ndarray:
    """x, y, z, width, and how far left of the given line the middle of the road is."""
    zeros = np.zeros(len(columns["x"]))
    left, right = columns.get("left", zeros), columns.get("right", zeros)
    width = left + right if "left" in columns else columns.get("width", zeros + DEFAULT_WIDTH)
    for index in np.flatnonzero((width <= 0) | (width > MAX_WIDTH)):
        raise SkidpadError(
            f"point {index + 1} is {width[index]:g} m wide; it must be over 0 and at most {MAX_WIDTH:g} m"
        )
    rows = np.stack([columns["x"], columns["y"], columns.get("z", zeros), width, (left - right) / 2], axis=1)
    far = np.abs(rows[0, :2]).max() > _FAR
    if far or "longitude" in columns:
        rows[:, :3] -= (*rows[0, :2] * far, rows[:, 2].min())
    return rows


def _shaped(columns: dict[str, np.ndarray], closed: bool | None) -> Centreline:
    rows = _rows(columns)
    if "longitude" not in columns and np.ptp(rows[:, 2]) > max(
        3 * np.ptp(rows[:, 1]), np.ptp(rows[:, 0]) / 3
    ):
        raise SkidpadError("its z varies far more than its y; if y is the height, swap their names")
    if (size := np.ptp(rows[:, :2], axis=0).max()) < _SHORTEST:
        raise SkidpadError(
            f"it is only {size:.2g} m across; if its numbers are degrees, name the columns lat and lon"
        )
    rows = rows[_apart(rows, 2.0)]
    check_length(distances(rows[:, :3], closed=False)[-1])
    if closed is not False and (lap := _first_lap(rows[:, :3])):
        rows, closed = rows[:lap], True
    closed = _ends_at_its_start(rows) if closed is None else closed
    if closed and lengths(rows[-1, :2] - rows[0, :2]) < 2:
        rows = rows[:-1]
    if closed and len(rows) < 3:
        raise SkidpadError("a closed track needs three points that are apart")
    rows = _with_long_steps_split(rows, closed)
    line = splines.through(rows[:, :3], closed, rows[:, 3], rows[:, 4]).sampled(_STEP, width=1.0)
    offset, line.bank = smoothed(line.bank, 10, closed), np.zeros_like(line.bank)
    line.points[:, :2] += offset[:, None] * lefts(line.points, closed)
    # Blurring twice the line less its blur takes out the noise of a survey without cutting the bends.
    for axes, deviation in ((slice(2), 3.0), (2, 20.0 if "longitude" in columns else 2.0)):
        given = line.points[:, axes]
        line.points[:, axes] = smoothed(2 * given - smoothed(given, deviation, closed), deviation, closed)
    line = eased(
        line.resampled(_STEP), 1.08 * MIN_RADIUS
    )  # the margin is for the spline that is fitted to it
    line.control = np.arange(len(line.points), dtype=np.float64)
    return line

"""Reads a line of longitudes and latitudes from GeoJSON or GPX, and lays it flat in metres."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...sim import SkidpadError
from ...sim.polylines import distances

_EQUATOR, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.69437999014e-3  # WGS 84
_JOINED = 1.0  # m: lines whose ends are this close are one
_MOST_MEETING = 32  # ends in one square that are compared


def flattened(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """(n, 2) metres east and north of the first point, on the plane that touches the Earth there."""
    for index in np.flatnonzero(~((np.abs(longitude) <= 360) & (np.abs(latitude) <= 90))):
        raise SkidpadError(
            f"point {index + 1} is at longitude {longitude[index]:g}, latitude {latitude[index]:g}; "
            "save the file in degrees (WGS 84)"
        )
    east, north = np.radians(longitude - longitude[:1]), np.radians(latitude)
    radius = _EQUATOR / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(north) ** 2)
    ring, up = radius * np.cos(north), radius * (1 - _ECCENTRICITY_SQUARED) * np.sin(north)
    y = (up - up[:1]) * np.cos(north[:1]) - (ring * np.cos(east) - ring[:1]) * np.sin(north[:1])
    return np.stack([ring * np.sin(east), y], axis=1)


def _positions(line: Any) -> np.ndarray:
    """(n, 3) longitude, latitude and height. A missing height is NaN."""
    rows = []
    for number, position in enumerate(line, 1):
        try:
            longitude, latitude, *rest = position if isinstance(position, list) else list[Any]()
            height = rest[0] if rest and rest[0] not in (None, "") else "nan"
            rows.append((float(longitude), float(latitude), float(height)))
        except (TypeError, ValueError, OverflowError):
            raise SkidpadError(f"point {number} is not a position in numbers: {position!r:.60}") from None
    return np.array(rows).reshape(-1, 3)


class _LooseEnds:
    """The ends of lines by the square that they lie in, as a map may give a road in thousands of pieces."""

    def __init__(self, ends: list[tuple[complex, complex]]) -> None:
        self._ends = ends
        self._squares: dict[complex, dict[tuple[int, int], complex]] = defaultdict(dict)
        for index, pair in enumerate(ends):
            for side, end in enumerate(pair):
                self._squares[_square(end)][side, index] = end

    def take(self, index: int) -> None:
        for side, end in enumerate(self._ends[index]):
            del self._squares[_square(end)][side, index]

    def nearest(self, point: complex) -> tuple[int, int] | None:
        """Which end of which line joins the point. A line that runs the same way comes first."""
        around = (self._squares.get(_square(point) + x + y, {}) for x in (-1, 0, 1) for y in (-1j, 0, 1j))
        gaps = [
            (abs(end - point), key) for ends in around for key, end in islice(ends.items(), _MOST_MEETING)
        ]
        return min(gaps)[1] if gaps and min(gaps)[0] <= _JOINED else None


def _square(point: complex) -> complex:
    return complex(point.real // _JOINED, point.imag // _JOINED)


def _longest(lines: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The columns of the longest line, with the lines that carry on from its ends."""
    lines = [line for line in lines if len(line) > 1]
    if not lines:
        raise SkidpadError("it holds no line of two or more points")
    flat = flattened(*np.concatenate(lines)[:, :2].T)
    parts = np.split(flat, np.cumsum([len(line) for line in lines])[:-1])
    best = int(np.argmax([distances(part, closed=False)[-1] for part in parts]))
    ends = [(complex(*part[0]), complex(*part[-1])) for part in parts]
    chain, tips, loose = [lines[best]], list(ends[best]), _LooseEnds(ends)
    loose.take(best)
    for _ in range(2):  # grow one end, turn round, grow the other, turn back
        while abs(tips[1] - tips[0]) > _JOINED and (found := loose.nearest(tips[1])):
            side, index = found
            chain.append(lines[index][:: -1 if side else 1])
            tips[1] = ends[index][1 - side]
            loose.take(index)
        chain, tips = [line[::-1] for line in reversed(chain)], tips[::-1]
    longitude, latitude, height = np.concatenate(chain).T
    known = np.flatnonzero(np.isfinite(height))
    heights = {"z": np.interp(np.arange(len(height)), known, height[known])} if len(known) else {}
    return {"longitude": longitude, "latitude": latitude, **heights}


def _geometries(node: Any) -> Iterator[tuple[Any, list[Any]]]:
    if isinstance(node, list):
        for child in node:
            yield from _geometries(child)
    elif isinstance(node, dict):
        if isinstance(node.get("coordinates"), list):
            yield node.get("type"), node["coordinates"]
        yield from _geometries([node.get(key) for key in ("features", "geometry", "geometries")])


def read_geojson(data: bytes) -> dict[str, np.ndarray]:
    try:
        found = list(_geometries(json.loads(data)))
    except (ValueError, RecursionError) as error:
        raise SkidpadError(f"it is not valid JSON: {error}") from None
    lines = [line for kind, line in found if kind == "LineString"]
    lines += [line for kind, parts in found if kind == "MultiLineString" for line in parts]
    polygons = [rings for kind, rings in found if kind == "Polygon"]
    polygons += [rings for kind, parts in found if kind == "MultiPolygon" for rings in parts]
    outlines = [rings[0] for rings in polygons if isinstance(rings, list) and rings]
    points = [point for kind, point in found if kind == "Point"]
    points += [point for kind, parts in found if kind == "MultiPoint" for point in parts]
    return _longest([_positions(line) for line in lines or outlines or [points] if isinstance(line, list)])


def read_gpx(data: bytes) -> dict[str, np.ndarray]:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise SkidpadError(f"it is not valid XML: {error}") from None
    # A logger starts a new segment after each pause, so the segments of a track are one line.
    tracks = [track.findall("{*}trkseg/{*}trkpt") for track in root.findall("{*}trk")]
    routes = [route.findall("{*}rtept") for route in root.findall("{*}rte")]
    lines = next((kind for kind in (tracks, routes) if any(kind)), [root.findall("{*}wpt")])
    return _longest(
        [_positions([p.get("lon"), p.get("lat"), p.findtext("{*}ele")] for p in line) for line in lines]
    )

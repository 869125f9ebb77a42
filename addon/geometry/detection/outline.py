"""What the body's shape says about which end is the front."""

import numpy as np

from ...sim.polylines import unit
from ..detected import Layout
from .arrays import Floats, Ints
from .body import Body
from .model import Model

STATIONS = 40


def outline_cues(model: Model, frame: Floats, body: Body, layout: Layout) -> dict[str, float]:
    """Log odds that the front is at +Y."""
    if not len(body.samples):
        return {}
    x, y, z = body.samples.T
    place = body.lengthwise(y)
    station = np.clip(((place + 1) / 2 * STATIONS).astype(int), 0, STATIONS - 1)
    roof = _greatest(station, z)
    if layout == Layout.TWO_WHEELER:
        # The handlebars are the highest part, and the widest of the high ones.
        high = z > 0.7 * roof.max()
        bars = high & (np.abs(x) >= 0.8 * np.abs(x[high]).max())
        top = place[z > 0.9 * roof.max()].mean()
        return {"handlebars": 1.5 * np.tanh(place[bars].mean() / 0.3) + np.tanh(top / 0.3)}
    # Aerials and stacks have next to no area, so they do not set the height.
    height = float(np.quantile(z, 0.99))
    if height <= 0:
        return {}
    roof = np.minimum(roof / height, 1)
    a, b, c = model.pieces.points[model.pieces.triangles[body.sample_triangles].T]
    normals = unit(np.cross(b - a, c - a)) @ frame.T
    return {
        "low nose": _low_nose(roof),
        "windscreen": _windscreen(normals, z / height, roof[station], body.size[1] / height),
        "mirrors": _mirrors(np.abs(x), z / height, station),
        "tapered nose": _taper(_greatest(station, np.abs(x))),
    }


def _greatest(station: Ints, values: Floats) -> Floats:
    greatest = np.zeros(STATIONS)
    np.maximum.at(greatest, station, values)
    filled = np.flatnonzero(np.bincount(station))
    return np.interp(np.arange(STATIONS), filled, greatest[filled])


def _low_nose(roof: Floats) -> float:
    """The driver must see over the nose, so it is the lower end, with the cabin set back from it.

    A cab at the very end of a low bed has no nose.
    """
    end = STATIONS // 5
    odds = 1.2 * np.tanh((roof[:end].mean() - roof[-end:].mean()) / 0.12)
    tall = np.flatnonzero(roof > 0.85)
    middle = (tall.mean() + 0.5) / STATIONS * 2 - 1
    is_cab_over = abs(middle) > 0.55 and len(tall) > 0.12 * STATIONS and np.median(roof) < 0.65
    return float(np.sign(middle) if is_cab_over else odds - 0.4 * np.tanh(middle / 0.2))


def _windscreen(normals: Floats, level: Floats, roof: Floats, length: float) -> float:
    """Up high, glass that faces forwards leans back, where a tail or the back of a cab stands upright.

    Winding cannot be trusted, so a face's lean is read from its plane alone.
    """
    x, y, z = normals.T
    slope = np.abs(y) / np.maximum(np.hypot(y, z), 1e-9)
    is_glass = (level > 0.55) & (level > roof - 0.2) & (np.abs(x) < 0.6) & (slope > 0.35) & (slope < 0.985)
    seen = np.where(is_glass, y * np.sign(z), 0)  # its area seen from ahead, negative if from behind
    return float(1.5 * seen.sum() / (np.abs(seen).sum() + 0.01 * len(seen) / length))


def _mirrors(side: Floats, level: Floats, station: Ints) -> float:
    """Mirrors stick out above the waist over a short length, ahead of the driver."""
    upper = (level > 0.45) & (level < 0.92)
    if not upper.any():
        return 0.0
    widths = _greatest(station[upper], side[upper])
    padded = np.pad(widths, 2, mode="edge")
    standing_out = (widths - np.maximum(padded[:-4], padded[4:])) / max(widths.max(), 1e-300)
    standing_out[widths < 0.85 * widths.max()] = 0
    peak = int(np.argmax(standing_out))
    place = (peak + 0.5) / STATIONS * 2 - 1
    return float(np.interp(standing_out[peak], (0.03, 0.08), (0, 1.8)) * np.tanh(place / 0.15))


def _taper(widths: Floats) -> float:
    end = STATIONS // 3
    return float(
        0.5 * np.tanh((widths[:end].mean() - widths[-end:].mean()) / max(widths.max(), 1e-300) / 0.15)
    )

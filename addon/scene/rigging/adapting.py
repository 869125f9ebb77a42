"""Fits what detection found to the kind of vehicle that the user asks for."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...geometry.detected import DetectedBelts, DetectedWheel, Detection, Layout
from ...sim import SkidpadError
from .choices import Choices

FORMS = {
    Layout.WHEELED: sim.Form.WHEELED,
    Layout.TRACKED: sim.Form.TRACKED,
    Layout.TWO_WHEELER: sim.Form.TWO_WHEELER,
    Layout.TRAILER: sim.Form.TRAILER,
}
BELT_THICKNESS = (0.1, 0.35)  # least and most, in wheel radii


def form_of(found: Detection, choices: Choices) -> sim.Form:
    return FORMS[found.layout] if choices.form is None else choices.form


def adapt(found: Detection, choices: Choices) -> None:
    """Drops what the form has no use for. A tracked vehicle's idlers join its wheels."""
    form = form_of(found, choices)
    if form == sim.Form.TWO_WHEELER and found.wheels and found.layout != Layout.TWO_WHEELER:
        raise SkidpadError(f"A two-wheeler has two wheels in line, and this model has {len(found.wheels)}")
    if form == sim.Form.TRACKED and found.layout == Layout.TWO_WHEELER:
        raise SkidpadError("A tank has wheels on both sides, and this model has two in line")
    if form != sim.Form.TWO_WHEELER:
        found.fork = found.swing_arm = None
    if form == sim.Form.TRACKED:
        found.wheels, found.steering_wheel = found.wheels + found.idlers, None
    else:
        found.belts, found.idlers = None, []
    if form == sim.Form.TRACKED or not choices.solid_axles:
        found.beams = []
    if form == sim.Form.TRACKED or not choices.split_trailers:
        found.trailers = []


def belts_to_suit(found: Detection) -> DetectedBelts:
    """The model's own belts at a thickness that links can have, or new ones as wide as its wheels."""
    radius = float(np.median([wheel.radius for wheel in found.wheels]))
    if found.belts:
        return replace(
            found.belts, thickness=float(np.clip(found.belts.thickness / radius, *BELT_THICKNESS)) * radius
        )
    across = np.array([wheel.hub for wheel in found.wheels]) @ np.cross(found.up, found.forward)
    width = max(wheel.width for wheel in found.wheels)
    return DetectedBelts({}, float(np.ptp(across)), 1.1 * width, 1.5 * BELT_THICKNESS[0] * radius)


def wheels_to_suit(
    points: NDArray[np.float64], axes: NDArray[np.float64], form: sim.Form
) -> list[DetectedWheel]:
    """Wheels where a vehicle of this outline and form would have them."""
    local = points @ axes.T
    if not len(local) or not np.ptp(local, axis=0)[:2].min() > 0:
        raise SkidpadError("The model has no width or length to put wheels under")
    low, high = local.min(axis=0), local.max(axis=0)
    (width, length, _), middle = high - low, (low + high) / 2
    radius, sides = min(0.08 * length, 0.24 * width), [1, -1]
    places = {sim.Form.TRAILER: [0.15], sim.Form.TRACKED: [-0.38, -0.19, 0, 0.19, 0.38]}.get(
        form, [-0.3, 0.3]
    )
    tread = 0.68 * radius
    if form == sim.Form.TWO_WHEELER:
        radius, tread, sides, places = 0.17 * length, 0.08 * length, [0], [-0.42, 0.38]
    hubs = [
        (middle[0] + side * (width - 0.8 * tread) / 2, middle[1] + place * length, low[2] + 0.4 * radius)
        for place in places
        for side in sides
    ]
    return [DetectedWheel(np.array(hub) @ axes, axes[0], radius, tread, {}, {}) for hub in hubs]

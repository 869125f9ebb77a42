"""The steps of detection, in order."""

from dataclasses import replace

import numpy as np

from ..detected import DetectedSteeringWheel, DetectedWheel, Detection, Layout, Part
from . import welded, wheelless
from .arrays import Floats, Mask
from .belts import find_belts, raised_wheels
from .body import describe, find_scenery, piece_boxes
from .discs import Disc, find_discs, stacked
from .gathering import Assembly, assemble
from .heading import forward_cues, usual_axes
from .labels import label_cues
from .model import Model
from .mudguards import find_mudguards
from .outline import outline_cues
from .stance import Stance, find_stance, levelled
from .steering_wheel import find_steering_wheel
from .units import real_scale


def detect(parts: list[Part], metres_per_unit: float = 1.0) -> Detection:
    """`metres_per_unit` is the scene's unit scale. Raises `SkidpadError` for a parts kit or no faces."""
    model = Model(parts)
    pieces = model.pieces
    discs, stance = _search(model)
    if stance is None:
        return _without_wheels(model, discs, metres_per_unit)

    low, high = piece_boxes(model, stance)
    belts = find_belts(stance, low, high)
    layout = Layout.TRACKED if belts.any() else Layout.WHEELED if stance.pairs() else Layout.TWO_WHEELER
    free = (pieces.area > 0) & ~belts
    wheels = _assembled(model, stance, stance.wheels, free, layout)
    idlers = _assembled(model, stance, raised_wheels(stance, discs) if belts.any() else [], free, layout)
    stance = levelled(stance, [wheel.disc for wheel in wheels])

    low, high = piece_boxes(model, stance)
    scenery = find_scenery(stance, low, high, belts) & free
    free &= ~scenery
    body = describe(model, stance, low, high, np.flatnonzero(free | belts))
    discs = [disc for disc in discs if free[pieces.owning(disc.vertices[:1])].all()]
    steering = find_steering_wheel(model, stance, body, discs, free) if layout == Layout.WHEELED else None
    for wheel in wheels if layout != Layout.TRACKED else []:
        guards = find_mudguards(model, stance, body, wheel.disc)
        wheel.carried = np.r_[wheel.carried, pieces.vertices_of(guards[free[guards]])]
        free[guards] = False

    forward, cues = _facing(stance, forward_cues(model, stance, body, layout, discs, steering))
    up = stance.frame[2]
    radius = max(wheel.radius for wheel in stance.wheels)
    return Detection(
        up,
        forward,
        *real_scale(body.size[0], body.size[1], radius, layout, metres_per_unit),
        layout,
        _in_order(model, wheels, up, forward),
        _steering_wheel(model, steering, up, forward) if steering else None,
        model.selection(pieces.vertices_of(np.flatnonzero(scenery))),
        _in_order(model, idlers, up, forward),
        cues,
    )


def _search(model: Model) -> tuple[list[Disc], Stance | None]:
    """Loose pieces usually give the answer. The slower ways are for when they give under two full axles."""
    found = find_discs(model.pieces) + welded.axle_ends(model.pieces)
    discs = stacked(found)
    stance = find_stance(model, discs)
    if stance and stance.pairs() >= 2:
        return discs, stance
    more = stacked(found + welded.whole_parts(model) + welded.smooth_patches(model.pieces))
    other = find_stance(model, more)
    if other and (stance is None or other.score > 1.25 * stance.score):
        return more, other
    return discs, stance


def _assembled(model: Model, stance: Stance, discs: list[Disc], free: Mask, layout: Layout) -> list[Assembly]:
    assemblies = []
    for disc in discs:
        side = stance.local(disc.centre)[0]
        outboard = disc.axis * np.copysign(1, side * (disc.axis @ stance.frame[0]))
        is_central = abs(side) < disc.width / 2
        assemblies.append(
            assemble(model, replace(disc, axis=outboard), free, is_central, layout == Layout.TRACKED)
        )
    return assemblies


def _facing(stance: Stance, cues: dict[str, float]) -> tuple[Floats, dict[str, float]]:
    sign = 1 if sum(cues.values()) > 0 else -1
    return stance.frame[1] * sign + 0.0, {name: float(odds * sign) for name, odds in cues.items()}


def _in_order(model: Model, wheels: list[Assembly], up: Floats, forward: Floats) -> list[DetectedWheel]:
    left = np.cross(up, forward)
    found = [
        DetectedWheel(
            wheel.disc.centre + model.origin,
            wheel.disc.axis * np.copysign(1, wheel.disc.axis @ left),
            wheel.disc.radius,
            wheel.disc.width,
            model.selection(wheel.disc.vertices),
            model.selection(wheel.carried),
        )
        for wheel in wheels
    ]
    rows: list[list[DetectedWheel]] = []
    for wheel in sorted(found, key=lambda wheel: -wheel.hub @ forward):
        if not rows or (rows[-1][0].hub - wheel.hub) @ forward > 0.7 * wheel.radius:
            rows.append([])
        rows[-1].append(wheel)
    return [wheel for row in rows for wheel in sorted(row, key=lambda wheel: -wheel.hub @ left)]


def _steering_wheel(model: Model, disc: Disc, up: Floats, forward: Floats) -> DetectedSteeringWheel:
    axis = disc.axis * np.copysign(1, disc.axis @ (up - forward))
    return DetectedSteeringWheel(disc.centre + model.origin, axis, model.selection(disc.vertices))


def _without_wheels(model: Model, discs: list[Disc], metres_per_unit: float) -> Detection:
    pieces = model.pieces
    chosen = wheelless.without_floors(model)
    stance = wheelless.guessed_stance(model, chosen)
    wheelless.refuse_kit(model, chosen, stance, discs)
    body = describe(model, stance, *piece_boxes(model, stance), chosen)
    cues = {"usual axes": usual_axes(stance.frame), **label_cues(model, stance, body)}
    forward, cues = _facing(stance, cues | outline_cues(model, stance.frame, body, Layout.WHEELED))
    width, length = max(body.size[0], 0.2 * body.size[1]), body.size[1]
    scale = real_scale(width, length, 0.0, Layout.WHEELED, metres_per_unit)
    floors = model.selection(pieces.vertices_of(np.setdiff1d(np.flatnonzero(pieces.area), chosen)))
    return Detection(stance.frame[2], forward, *scale, Layout.WHEELED, [], None, floors, forward_cues=cues)

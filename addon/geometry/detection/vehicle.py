"""The steps of detection, in order."""

from dataclasses import replace

import numpy as np

from ..detected import DetectedBelts, DetectedCoupling, DetectedSteeringWheel, Detection, Layout, Part
from . import welded
from .arrays import Floats, Ints, Mask
from .articulation import find_trailers
from .bare_belts import find_bare_belts
from .beams import find_beams
from .belts import find_belts, raised_wheels, whole_belts
from .body import describe, find_scenery, piece_boxes
from .cycles import find_swing_arm, is_bicycle
from .discs import Disc, find_discs, stacked
from .forks import find_fork
from .gathering import Assembly, assemble, in_order
from .heading import facing, forward_cues
from .model import Model
from .mudguards import find_mudguards
from .stance import Stance, find_stance, levelled, with_twins
from .steering_wheel import find_steering_wheel
from .trailers import find_trailer, over_the_axles
from .units import real_scale
from .view import View
from .wheelless import on_bare_belts, without_floors, without_wheels


def detect(
    parts: list[Part],
    metres_per_unit: float = 1.0,
    flip_forward: bool = False,
    as_trailer: bool | None = None,
) -> Detection:
    """`metres_per_unit` is the scene's unit scale. Raises `SkidpadError` for a parts kit or no faces.

    `as_trailer` overrules the guess of whether the whole model is a trailer.
    """
    model = Model(parts)
    pieces = model.pieces
    discs, stance = _search(model)
    if (stance is None or stance.pairs() < 2) and (bare := find_bare_belts(model, without_floors(model))):
        return on_bare_belts(model, bare, metres_per_unit, flip_forward)
    trailer = None if as_trailer is False else find_trailer(model, discs, stance, bool(as_trailer))
    stance = trailer.stance if trailer else stance
    if stance is None:
        return without_wheels(model, discs, metres_per_unit, flip_forward)

    stance = with_twins(stance, discs)
    low, high = piece_boxes(model, stance)
    belts = find_belts(stance, low, high) & (trailer is None)
    layout = Layout.TRAILER if trailer else Layout.WHEELED if stance.pairs() else Layout.TWO_WHEELER
    if belts.any():
        layout, belts = Layout.TRACKED, whole_belts(pieces.area, low, high, belts, stance.wheels[0].radius)
    free = (pieces.area > 0) & ~belts
    wheels = _assembled(model, stance, stance.wheels, free, layout)
    idlers = _assembled(model, stance, raised_wheels(stance, discs) if belts.any() else [], free, layout)
    stance = levelled(stance, [wheel.disc for wheel in wheels])

    low, high = piece_boxes(model, stance)
    scenery = find_scenery(stance, low, high, over_the_axles(stance, low, high) if trailer else belts) & free
    free &= ~scenery
    body = describe(model, stance, low, high, np.flatnonzero(free | belts))
    discs = [disc for disc in discs if free[pieces.owning(disc.vertices[:1])].all()]
    steering = find_steering_wheel(model, stance, body, discs, free) if layout == Layout.WHEELED else None
    for wheel in wheels if layout in (Layout.WHEELED, Layout.TWO_WHEELER) else []:
        guards = find_mudguards(model, stance, body, wheel.disc)
        wheel.carried = np.r_[wheel.carried, pieces.vertices_of(guards[free[guards]])]
        free[guards] = False

    up = stance.frame[2]
    cues = {"coupling": 8.0} if trailer else forward_cues(model, stance, body, layout, discs, steering)
    towing = {}
    if layout == Layout.WHEELED and len(stance.axles) > 2:
        for sign in (1, -1):
            ahead = sign * stance.frame[1]
            view = View.of(model, stance, body, free, ahead)
            towing[sign] = find_trailers(view, in_order(model, wheels, up, ahead))
        if more := len(towing[1]) - len(towing[-1]):
            cues["trailer"] = 8.0 * np.sign(more)
    forward, cues = facing(stance, cues, flip_forward)
    found = Detection(
        up,
        forward,
        metres_per_unit,
        "",
        layout,
        in_order(model, wheels, up, forward),
        _steering_wheel(model, steering, up, forward) if steering else None,
        model.selection(pieces.vertices_of(np.flatnonzero(scenery))),
        in_order(model, idlers, up, forward),
        cues,
        trailers=towing.get(round(forward @ stance.frame[1]), []),
    )
    view = View.of(model, stance, body, free, forward)
    if trailer:
        point = trailer.coupling * (1, -1 if flip_forward else 1, 1) @ trailer.stance.frame
        found.coupling = DetectedCoupling(
            point + trailer.stance.origin + model.origin, trailer.is_fifth_wheel
        )
    carried = pieces.owning(np.concatenate([wheel.carried for wheel in wheels]))
    _add_running_gear(found, view, np.flatnonzero(belts), carried)
    radius = max(wheel.radius for wheel in stance.wheels)
    found.metres_per_unit, found.unit_name = real_scale(
        body.size, radius, layout, metres_per_unit, found.is_bicycle
    )
    return found


def _add_running_gear(found: Detection, view: View, belts: Ints, carried: Ints) -> None:
    if found.layout == Layout.TRACKED:
        low, high = view.low[belts], view.high[belts]
        inner, outer = low[low[:, 0] > 0, 0].min(), high[:, 0].max()
        bottom = min(view.local(wheel.hub)[2] - wheel.radius for wheel in found.wheels)
        found.belts = DetectedBelts(
            view.selection(belts), inner + outer, outer - inner, max(bottom - low[:, 2].min(), 0)
        )
    elif found.layout == Layout.TWO_WHEELER and len(view.samples):
        front, rear = found.wheels
        found.is_bicycle = is_bicycle(view, front, rear)
        found.swing_arm = None if found.is_bicycle else find_swing_arm(view, front, rear)
        found.fork = find_fork(view, front, carried)
    elif len(view.samples):
        found.beams = find_beams(view, found.wheels)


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


def _steering_wheel(model: Model, disc: Disc, up: Floats, forward: Floats) -> DetectedSteeringWheel:
    axis = disc.axis * np.copysign(1, disc.axis @ (up - forward))
    return DetectedSteeringWheel(disc.centre + model.origin, axis, model.selection(disc.vertices))

"""Models on no wheels: a bare body, whose axes are guessed, a tank on bare belts, or a kit."""

from dataclasses import replace

import numpy as np

from ...sim.errors import SkidpadError
from ...sim.polylines import unit
from ..detected import DetectedBelts, DetectedWheel, Detection, Layout
from .arches import wheels_for_arches
from .arrays import Floats, Ints, snapped, spans
from .bare_belts import BareBelts, wheels_within
from .belts import whole_belts
from .body import describe, find_scenery, piece_boxes
from .discs import Disc
from .gathering import Assembly, in_order
from .heading import facing, forward_cues, usual_axes
from .labels import label_cues
from .model import Model
from .outline import outline_cues
from .stance import Stance
from .units import real_scale

CELLS = 14


def without_wheels(model: Model, discs: list[Disc], metres_per_unit: float, flip: bool) -> Detection:
    pieces = model.pieces
    chosen = without_floors(model)
    stance = guessed_stance(model, chosen)
    refuse_kit(model, chosen, stance, discs)
    stance, arches = _on_its_arches(model, chosen, stance)
    body = describe(model, stance, *piece_boxes(model, stance), chosen)
    cues = {"usual axes": usual_axes(stance.frame), **label_cues(model, stance, body)}
    forward, cues = facing(stance, cues | outline_cues(model, stance.frame, body, Layout.WHEELED), flip)
    scale = real_scale(
        np.maximum(body.size, (0.2 * body.size[1], 0, 0)), 0.0, Layout.WHEELED, metres_per_unit
    )
    floors = model.selection(pieces.vertices_of(np.setdiff1d(np.flatnonzero(pieces.area), chosen)))
    found = Detection(stance.frame[2], forward, *scale, Layout.WHEELED, [], None, floors, forward_cues=cues)
    found.arches = _to_generate(model, arches, found.up, forward)
    return found


def _on_its_arches(model: Model, chosen: Ints, stance: Stance) -> tuple[Stance, list[Disc]]:
    """Arches open downwards, so they turn over a body that was guessed to lie the other way up."""
    if (wheels := wheels_for_arches(model, chosen, stance)) or stance.frame[2, 2] > 0.99:
        return stance, wheels
    top = stance.local(model.pieces.points[model.pieces.vertices_of(chosen)])[:, 2].max()
    over = replace(
        stance, frame=stance.frame * [[1], [-1], [-1]], origin=stance.origin + top * stance.frame[2]
    )
    wheels = wheels_for_arches(model, chosen, over)
    return over if wheels else stance, wheels


def _to_generate(model: Model, discs: list[Disc], up: Floats, forward: Floats) -> list[DetectedWheel]:
    return in_order(model, [Assembly(disc, disc.vertices) for disc in discs], up, forward)


def on_bare_belts(model: Model, bare: BareBelts, metres_per_unit: float, flip: bool) -> Detection:
    """Its wheels select nothing: they are where generated ones go."""
    pieces, stance = model.pieces, bare.stance
    road, ends, thickness = wheels_within(model, bare)
    low, high = piece_boxes(model, stance)
    belts = np.isin(np.arange(len(low)), bare.pieces)
    belts = whole_belts(pieces.area, low, high, belts, road[0].radius)
    scenery = find_scenery(replace(stance, wheels=road), low, high, belts) & ~belts & (pieces.area > 0)
    body = describe(model, stance, low, high, np.flatnonzero(~scenery & (pieces.area > 0)))
    forward, cues = facing(stance, forward_cues(model, stance, body, Layout.TRACKED, [], None), flip)
    up = stance.frame[2]
    wheels, idlers = (_to_generate(model, discs, up, forward) for discs in (road, ends))
    static, left_out = (
        model.selection(pieces.vertices_of(np.flatnonzero(mask))) for mask in (belts, scenery)
    )
    scale = real_scale(body.size, road[0].radius, Layout.TRACKED, metres_per_unit)
    found = DetectedBelts(static, bare.gauge, bare.width, thickness)
    return Detection(up, forward, *scale, Layout.TRACKED, wheels, None, left_out, idlers, cues, found)


def without_floors(model: Model) -> Ints:
    """All pieces but flat ones that dwarf the rest."""
    pieces = model.pieces
    largest = np.argsort(-pieces.area, kind="stable")[:50]
    values = np.linalg.eigvalsh(pieces.spread[largest])
    flat = largest[values[:, 0] < 0.002 * values[:, 1]]
    rest = np.setdiff1d(np.flatnonzero(pieces.area), flat)
    floors = flat[pieces.area[flat] > pieces.area[rest].sum()] if len(rest) else []
    return np.setdiff1d(np.flatnonzero(pieces.area), floors)


def guessed_stance(model: Model, chosen: Ints) -> Stance:
    """A body is longest from nose to tail, and mirrored from side to side."""
    samples = model.pieces.scatter(chosen, 8000)[0]
    centre = samples.mean(axis=0)
    world = np.eye(3)
    axes = np.linalg.eigh(np.cov(samples.T))[1].T
    # A wedge tips its principal axes, so a body that is mirrored in a world plane keeps the world's axes.
    if min(_asymmetry((samples - centre) @ world, axis) for axis in range(3)) < 0.2:
        axes = world[np.argsort(np.ptp(samples, axis=0), kind="stable")]
    local = (samples - centre) @ axes.T
    extent = np.ptp(local, axis=0)
    # Only a clearly long shape is taken to be standing on its nose.
    lengthwise = 1 if abs(axes[2, 2]) > 0.9 and extent[2] < 1.5 * extent[1] else 2
    others = [axis for axis in range(3) if axis != lengthwise]
    sideways = min(others, key=lambda axis: _asymmetry(local, axis) + 0.15 * abs(axes[axis, 2]))
    upward = sum(others) - sideways
    up = axes[upward]
    # The underside is the fuller half.
    fuller = np.median(local[:, upward]) - (local[:, upward].min() + local[:, upward].max()) / 2
    up = snapped(up * np.copysign(1, up[2] - 0.02 * up[1] - 3 * fuller / max(extent[upward], 1e-300)), 0.01)
    side = unit(axes[sideways] - up * (axes[sideways] @ up))
    origin = centre + up * ((model.pieces.points[model.pieces.vertices_of(chosen)] - centre) @ up).min()
    return Stance([], [], np.array([side, np.cross(up, side), up]), origin, 0.0)


def _asymmetry(local: Floats, axis: int) -> float:
    """0 for points that are mirrored along an axis, up to 1."""
    counts = np.histogramdd(local, bins=np.where(np.arange(3) == axis, CELLS - 1, CELLS // 2))[0]
    return float(np.abs(counts - np.flip(counts, axis)).sum() / (2 * len(local)))


def refuse_kit(model: Model, chosen: Ints, stance: Stance, discs: list[Disc]) -> None:
    """A kit has loose wheels and several bodies, either piled on one spot or laid out apart."""
    pieces = model.pieces
    low, high = (ends.T for ends in spans(stance.local(pieces.points).T, pieces.vertex_starts[:-1]))
    volume = np.prod(high - low, axis=1)
    bodies = chosen[np.argsort(-volume[chosen], kind="stable")[:12]]
    bodies = bodies[volume[bodies] > 0.08 * volume[bodies[0]]]
    length = np.median((high - low)[bodies].max(axis=1)) if len(bodies) else 0
    for disc in discs:
        if not (0.03 * length < disc.radius < 0.3 * length and 0.2 < disc.width / disc.radius < 2):
            continue
        hub = stance.local(disc.centre)
        around = ((low[bodies] - disc.radius < hub) & (hub < high[bodies] + disc.radius)).all(axis=1)
        is_side_on = abs(disc.axis @ stance.frame[0]) > 0.98
        is_piled = around.sum() > 1 and is_side_on and abs(hub[0]) < disc.width
        gaps = (low[bodies, None, :2] - high[bodies, :2]).max(axis=2)
        is_laid_out = not around.any() and (np.maximum(gaps, gaps.T)[0] > 0.1 * length).any()
        if is_piled or is_laid_out:
            wheel = model.parts[model.piece_part[pieces.owning(disc.vertices)[0]]].name
            raise SkidpadError(
                f"This is a parts kit, not an assembled vehicle: it has several bodies, and the wheel in "
                f"'{wheel}' is fitted to none. Put wheels in place on one body, and select only those."
            )

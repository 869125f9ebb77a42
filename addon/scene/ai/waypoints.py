"""Edits a vehicle's list of waypoints, and its cues. A cue stays with its waypoint."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ... import sim
from ...sim import SkidpadError, fields
from .. import keyframes
from ..places import add_place, delete_if_unused
from ..properties import declared
from ..tracks import curve_of
from ..vehicles import settings_of
from .routes import ai_of, waypoints_of


def new_waypoint(root: Any, location: Any, context: Any) -> Any:
    return add_place(root, "Waypoint", location, "SPHERE", 0.2, context.scene)


def insert(root: Any, obj: Any, index: int) -> None:
    """The vehicle then follows its waypoints, and no curve. Cues that were at a curve's points go."""
    ai, rows = ai_of(root), list(enumerate(waypoints_of(root)))
    if ai.path is not None:
        ai.path = None
        _write_cues(root, [])
    settings_of(root).controller.control_source = "AI"
    rows.insert(index, (-1, obj))
    _store(root, rows, index)


def remove(root: Any, index: int) -> None:
    rows = list(enumerate(waypoints_of(root)))
    _, obj = rows.pop(index)
    _store(root, rows, min(index, len(rows) - 1))
    delete_if_unused(obj)


def move(root: Any, index: int, to: int) -> None:
    rows = list(enumerate(waypoints_of(root)))
    rows.insert(to, rows.pop(index))
    _store(root, rows, to)


def _store(root: Any, rows: list[tuple[int, Any]], chosen: int) -> None:
    """Each row is a waypoint's number so far, and its object."""
    keyframes.take_ownership(root)
    ai = ai_of(root)
    with suppress(TypeError):  # which an override raises at the first row of its library's
        declared.sized(ai.waypoints, len(rows))
    for index, entry in enumerate(ai.waypoints):
        entry.is_dropped, entry.target = (False, rows[index][1]) if index < len(rows) else (True, None)
    ai.active_waypoint = max(chosen, 0)
    if ai.path is None:
        now = {before: index for index, (before, _) in enumerate(rows)}
        _write_cues(root, [replace(c, point=now[c.point]) for c in _cues(root) if c.point in now])
    root.update_tag()


def _cues(root: Any) -> list[sim.Cue]:
    return declared.read(ai_of(root), sim.AiSettings).cues


def _write_cues(root: Any, cues: list[sim.Cue]) -> None:
    declared.write_rows(ai_of(root), "cues", fields.checked(sim.AiSettings(cues=cues), root.name).cues)


def controls_of(curve: Any) -> Any:
    """The points of the spline that is driven: the longest."""
    splines = curve.data.splines if curve.type == "CURVE" else ()
    spline = max(splines, key=lambda spline: spline.calc_length(), default=None)
    return () if spline is None else spline.bezier_points or spline.points


def selected_points(curve: Any) -> list[int]:
    return [
        index
        for index, point in enumerate(controls_of(curve))
        if (point.select_control_point if hasattr(point, "select_control_point") else point.select)
    ]


def add_cue(root: Any, cue: sim.Cue) -> None:
    """It replaces one of its kind at the same point."""
    path, cue = curve_of(ai_of(root).path), fields.checked(cue, root.name)
    count = len(controls_of(path) if path else waypoints_of(root))
    if cue.point >= count:
        has = f"{path.name} has {count} points" if path else f"it has {count} waypoints"
        raise SkidpadError(f"{root.name}: there is no point {cue.point}; {has}, numbered from 0")
    keyframes.take_ownership(root)
    others = [other for other in _cues(root) if (other.point, other.kind) != (cue.point, cue.kind)]
    _write_cues(root, sorted([*others, cue], key=lambda each: each.point))
    root.update_tag()

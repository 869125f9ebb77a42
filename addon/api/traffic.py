"""Traffic, races and chases."""

from dataclasses import replace
from typing import Any

import bpy

from .. import sim
from ..scene import keyframes
from ..scene.bake import parts
from ..scene.properties import declared
from ..scene.selection import leave_edit_mode
from ..scene.tracks import curve_of
from ..scene.tracks.curves import check_curve
from ..scene.traffic import manners_of, traffic_of
from ..scene.vehicles import settings_of
from ..sim import SkidpadError, fields
from .arguments import checked_objects, checked_root

__all__ = ["chase_vehicle", "fill_road", "line_up_grid", "remove_traffic"]

CHASING_PACE, CHASING_SPEED = 0.85, 100.0


def _checked_path(path: Any) -> bpy.types.Object:
    curve = curve_of(checked_objects([path])[0])
    check_curve(curve)
    if curve.library:
        raise SkidpadError(f"{curve.name} is linked from another file; make a library override of it")
    return curve


def fill_road(
    path: bpy.types.Object,
    vehicles: bpy.types.Collection | None = None,
    *,
    hide_originals: bool = True,
    **settings: Any,
) -> list[bpy.types.Object]:
    """Fills a curve or a track with copies of a collection's vehicles, and returns their roots.

    They replace its last copies. `settings` are fields of `sim.FillSettings`; whatever is left out is as
    `path.skidpad.traffic` has it.
    """
    from ..scene.traffic import filling

    curve = _checked_path(path)
    if not (vehicles is None or isinstance(vehicles, bpy.types.Collection)):
        raise SkidpadError(f"vehicles must be a collection, not {vehicles!r}")
    names = [spec.name for spec in fields.specs(sim.FillSettings)]
    for name in settings.keys() - set(names):
        raise SkidpadError(f"Traffic has no setting {name}; it has {', '.join(names)}")
    wanted = fields.checked(
        replace(declared.read(traffic_of(curve), sim.FillSettings), **settings), "Traffic"
    )
    leave_edit_mode()
    return filling.fill(
        bpy.context, curve, vehicles or traffic_of(curve).vehicles, wanted, bool(hide_originals)
    )


def line_up_grid(
    path: bpy.types.Object, vehicles: bpy.types.Collection | None = None, **settings: Any
) -> list[bpy.types.Object]:
    """`fill_road` for a race. The roots are in the order of the grid."""
    settings["formation"] = "GRID"
    return fill_road(path, vehicles, **settings)


def remove_traffic(path: bpy.types.Object) -> int:
    """Deletes the copies that fill a road, but for locked ones. Returns how many."""
    from ..scene.traffic import filling

    return filling.remove(_checked_path(path))


def chase_vehicle(chaser: bpy.types.Object, quarry: bpy.types.Object, time_gap: float = 0.6) -> None:
    """Has the AI drive one vehicle on the tail of another, from where it stands and whoever drives that."""
    root, ahead = checked_root(chaser), checked_root(quarry)
    stored = settings_of(root)
    if root == ahead or stored.controller.form == "TRAILER":
        raise SkidpadError(
            f"{root.name} cannot chase {'itself' if root == ahead else 'anything: it is a trailer'}"
        )
    manners = fields.checked(sim.MannerSettings(sim.Manner.CHASE, time_gap), root.name)
    parts.require_unlocked(root)
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    declared.write(manners_of(root), manners)
    manners_of(root).quarry, stored.controller.control_source = ahead, "AI"
    stored.ai.pace, stored.ai.max_speed = max(stored.ai.pace, CHASING_PACE), CHASING_SPEED
    stored.ai.corner_speed = CHASING_SPEED
    root.update_tag()

"""Props that start on a vehicle. They meet its real faces, since its hull has no room for an open bed."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...sim.bodies.frames import Frame, relative
from ..ground.gather import Gatherer
from ..hierarchy import Hierarchy
from ..vehicles import settings_of
from . import prop_of, shapes

if TYPE_CHECKING:
    from ..bake.reading import Rig

HEADROOM = 3.0  # m above a vehicle within which a prop is its cargo
_gatherer = Gatherer()


def carriers_of(rigs: list["Rig"], positions: np.ndarray) -> np.ndarray:
    """For each place, the vehicle whose body it is in or above; -1 for none."""
    carriers = np.full(len(positions), -1)
    for index, rig in enumerate(rigs):
        vehicle, half = rig.vehicle, np.divide(rig.vehicle.body.box_size, 2)
        own = relative(Frame(vehicle.position, vehicle.orientation), Frame(positions)).position
        offset = np.subtract(own, vehicle.body.box_centre)
        carriers[((offset > -half) & (offset < np.add(half, (0, 0, HEADROOM)))).all(axis=1)] = index
    return carriers


def shell_of(context: Any, rig: "Rig") -> tuple[np.ndarray, np.ndarray] | None:
    """The vertices and triangles of its body, in the vehicle's space."""
    stored, hierarchy = settings_of(rig.root), Hierarchy()
    moving = {part for wheel in stored.wheels for part in hierarchy.below(wheel.hub)}
    body = {
        part
        for part in set(hierarchy.below(stored.chassis)) - moving
        if not (prop_of(part) or part.hide_render) and settings_of(part).ground.collides != "NEVER"
    }
    _gatherer.restart()
    batches = _gatherer.gather(context.evaluated_depsgraph_get(), body, ())
    size = float(np.linalg.norm(rig.chassis_space()[:3, 2])) * context.scene.unit_settings.scale_length
    meshes = shapes.meshes_of(batches, stored.chassis)
    return shapes.joined(meshes, (float(f"{size:.5g}"),) * 3) if meshes else None

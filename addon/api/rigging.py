"""Rig and Unrig."""

from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from numbers import Real
from typing import Any

import bpy

from .. import sim
from ..scene.ground import placing
from ..scene.ground.survey import survey
from ..scene.rigging import assembling
from ..scene.rigging.choices import LONGEST, SHORTEST, Choices
from ..scene.rigging.survey import NoWheelsError
from ..scene.selection import select_only
from ..sim import SkidpadError
from .arguments import checked_kind, checked_objects, checked_root

__all__ = ["NoWheelsError", "rig", "unrig"]


def rig(
    objects: bpy.types.Object | Iterable[bpy.types.Object],
    *,
    flip_forward: bool = False,
    real_length: float | None = None,
    kind: str | sim.Kind | None = None,
    generate_wheels: bool = False,
    split_trailers: bool = True,
    solid_axles: bool = True,
    report: Callable[[str], object] | None = None,
) -> bpy.types.Object:
    """Rigs the vehicle that these objects are, or are part of. Returns its root, selected and active.

    `real_length` is in metres; it and `kind` are guessed if left out. A model with no wheels raises
    `NoWheelsError` unless `generate_wheels` is set. `report` is called with each sentence on what was done.
    A trailer that is split off gets a rig of its own, hitched to the root that is returned.
    """
    options = flip_forward, real_length, kind, generate_wheels, split_trailers, solid_axles
    stages = rig_in_stages(objects, checked_choices(*options), report)
    while True:
        try:
            next(stages)
        except StopIteration as done:
            return done.value


def checked_choices(flip_forward: bool, real_length: float | None, kind: Any, *switches: bool) -> Choices:
    if real_length is not None and not (isinstance(real_length, Real) and SHORTEST <= real_length <= LONGEST):
        raise SkidpadError(f"real_length must be {SHORTEST:g} to {LONGEST:g} m, not {real_length!r}")
    return Choices(
        flip_forward, float(real_length or 0), None if kind is None else checked_kind(kind), *switches
    )


def rig_in_stages(
    objects: Any, choices: Choices, report: Callable[[str], object] | None
) -> Generator[str, None, bpy.types.Object]:
    """`rig`, pausing before each stage to name it. Closing it early leaves the scene as it was."""
    (root, *_), notes = yield from assembling.rig(checked_objects(objects), choices)
    notes += _raise_if_sunk(root)
    select_only([root])
    for note in notes:
        if report:
            report(note)
    return root


def unrig(vehicle: bpy.types.Object) -> list[bpy.types.Object]:
    """Takes apart the rig that this object is in, and puts its model back. Returns the model, selected."""
    objects = assembling.unrig(checked_root(vehicle))
    select_only(objects)
    return objects


def _raise_if_sunk(root: bpy.types.Object) -> list[str]:
    """Many models have their origin at hub height or above, and so import into the floor."""
    scene, height = bpy.context.scene, root.location.z
    with suppress(SkidpadError):  # ground that cannot be read is for the bake to report
        ground = survey(bpy.context)
        if placing.is_sunk(root, scene, ground):
            placing.place(root, scene, ground, align=True)
            rise = (root.location.z - height) * scene.unit_settings.scale_length
            return [f"Raised it {rise:.3g} m out of the ground"]
    return []

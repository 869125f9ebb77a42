"""What a root stores for its director: the target that it follows, and its list of directions."""

from typing import Any

import bpy

from ... import sim
from .declared import Row, declares, listed, nested
from .options import FIXED, HIDDEN


def _found(description: str) -> Any:
    """What the last bake found."""
    return bpy.props.StringProperty(description=description, **HIDDEN)


@declares(sim.Direction)
class SkidpadDirection(bpy.types.PropertyGroup, Row):
    use: bpy.props.BoolProperty(name="Use", description="Carry out this direction", default=True, **FIXED)
    frame: bpy.props.IntProperty(
        name="Frame",
        description="When it is at the mark, or begins the stunt",
        **FIXED,
    )
    place: nested(
        bpy.types.Object, name="Place", description="Its origin is the place; move it like any object"
    )
    end: nested(bpy.types.Object, name="End", description="Its origin is where the drift ends")
    problem: _found("Why the last bake did not carry it out; empty if it did")
    result: _found("How it went in the last bake")
    earliest_frame: bpy.props.IntProperty(
        description="The first frame that the vehicle can make, if the mark is too soon; otherwise its own",
        **HIDDEN,
    )


class SkidpadDirector(bpy.types.PropertyGroup):
    target: nested(
        bpy.types.Object,
        name="Follow",
        description="The AI drives this object's animation in time, in place of its path and its marks",
    )
    problem: _found("Why the last bake could not keep to the target; empty if it did")
    directions: listed(SkidpadDirection, name="Directions", options=set())
    active_direction: bpy.props.IntProperty(name="Direction", min=0, **HIDDEN)


CLASSES = (SkidpadDirection, SkidpadDirector)

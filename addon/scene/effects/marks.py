"""Skid marks in the scene. Each face knows the frame that it appears at, so any frame can be shown."""

from typing import Any

import bpy
import numpy as np

from ...geometry.effects import marks
from ...geometry.effects.settings import MarkSettings
from ...sim.ground.rays import cast_rays
from ...sim.records import Floats
from .. import arrays, mending, nodes
from ..bake.drives import Drive
from ..nodes import Nodes
from ..properties import declared
from . import owned, wakes

NAME = "Skid Marks"
LUGS = 2.2  # of a tread's pattern, in a length of one tyre width
EDGE = 0.75  # of the half width, beyond which a mark fades out
ROUGHNESS, SPECULAR = 0.8, 0.08


def _shader(n: Nodes) -> tuple[Any, Any]:
    along, across, tread = n.add("ShaderNodeSeparateXYZ", {0: n.attribute("pattern", "Vector")}).outputs
    outward = n.math("ABSOLUTE", across)
    stretched = n.vector("MULTIPLY", n.attribute("pattern", "Vector"), (0.06, 3.5, 0))
    grain = n.out("ShaderNodeTexNoise", {"Vector": stretched, "Scale": 1, "Detail": 2, "Roughness": 0.7})
    streaks = n.remap(grain, (0.3, 0.6), (0.55, 1))
    # Chevrons, with the two halves out of step.
    phase = n.math("MULTIPLY_ADD", along, LUGS, n.math("MULTIPLY", outward, 0.6))
    phase = n.math("MULTIPLY_ADD", n.math("GREATER_THAN", across, 0), 0.5, phase)
    lugs = n.remap(n.math("PINGPONG", phase, 0.5), (0.15, 0.3), (0.35, 1))
    printed = n.remap(n.product(tread, n.attribute("soft")), (0, 1), (1, lugs))
    edge = n.remap(outward, (EDGE, 1), (1, 0), "SMOOTHSTEP")
    rubber = {"Roughness": ROUGHNESS, "Specular IOR Level": SPECULAR}
    shader = n.out("ShaderNodeBsdfPrincipled", {"Base Color": n.attribute("colour", "Color"), **rubber})
    return shader, n.product(n.attribute("opacity"), streaks, printed, edge)


def _up_to_now(n: Nodes, geometry: Any) -> Any:
    later = n.math("GREATER_THAN", n.named("born"), n.add("GeometryNodeInputSceneTime").outputs["Frame"])
    return n.out("GeometryNodeDeleteGeometry", {"Geometry": geometry, "Selection": later}, domain="FACE")


def new_object(root: bpy.types.Object) -> Any:
    obj = wakes.new_object(root, NAME)
    obj.visible_shadow = obj.visible_diffuse = False
    obj.display.show_shadows = False
    return obj


def dress(obj: Any) -> None:
    mending.ensure_modifier(obj, NAME, lambda: nodes.geometry_group(NAME, _up_to_now))
    mending.ensure_material(obj, lambda: nodes.see_through_material(NAME, (0.01, 0.01, 0.01, 0.45), _shader))


def write(obj: Any, drive: Drive) -> None:
    def cast(rays: Floats) -> tuple[Floats, Floats]:
        hits = cast_rays(drive.simulation.ground.arrays, np.hstack([rays, np.zeros((len(rays), 1))]))
        return hits[:, 0], hits[:, 1:4]

    stored = owned.effects_of(drive.root).marks
    made = marks.marks(wakes.trails(drive), declared.read(stored, MarkSettings), cast)
    mesh = wakes.own_mesh(obj)
    quads = 2 * made.joined[:, None] + (0, 1, 3, 2)
    arrays.fill(mesh, made.vertices.reshape(-1, 3) - wakes.origin(drive), quads)
    along, tread, soft, opacity = (np.repeat(v, 2) for v in (made.along, made.tread, made.soft, made.opacity))
    pattern = np.stack([along, np.tile((1, -1), len(made.along)), tread], axis=1)
    colour = wakes.mixed(stored.rubber_colour, stored.track_colour, soft)
    owned.store(mesh, "POINT", pattern=pattern, soft=soft, opacity=opacity, colour=colour)
    owned.store(mesh, "FACE", born=made.born)
    wakes.place(obj, drive)

"""Add Lights: gives each of a body's lamps a glow and a beam, and leaves the model's meshes as they are."""

import math
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.effects.lamps import Lamp, find_lamps
from .. import arrays
from ..vehicles import settings_of
from . import daylight, emission, lights, owned
from .skin import Skin

CAR_SIZE = 1.85  # m; the powers below suit a body this wide
GAP = 0.0012  # of the body's size, between a lamp and its glow
WHITE, COLD, RED = (1.0, 0.93, 0.8), (0.85, 0.92, 1.0), (1.0, 0.002, 0.002)


class Beam(NamedTuple):
    colour: tuple[float, float, float]
    spread: float  # degrees from side to side
    flatness: float  # its height over its width
    dip: float  # degrees


class Fitting(NamedTuple):
    name: str
    lamps: str  # a member of `Lamps`
    beam: Beam
    watts: dict[str, float]  # of all its beams together, in each list
    glow: dict[str, float]


FITTINGS = (
    Fitting(
        "Headlight",
        "head",
        Beam(WHITE, 75, 0.22, 3),
        {"HEADLIGHTS": 24_000},
        {"HEADLIGHTS": 12, "HIGH_BEAMS": 40},
    ),
    Fitting("High Beam", "head", Beam(WHITE, 38, 0.4, -1), {"HIGH_BEAMS": 160_000}, {}),
    Fitting(
        "Accessory Light",
        "accessory",
        Beam(COLD, 115, 0.3, 2),
        {"ACCESSORY_LIGHTS": 24_000},
        {"ACCESSORY_LIGHTS": 25},
    ),
    Fitting(
        "Tail Light",
        "tail",
        Beam(RED, 160, 1, 10),
        {"TAIL_LIGHTS": 25, "BRAKE_LIGHTS": 160},
        {"TAIL_LIGHTS": 1.0, "BRAKE_LIGHTS": 5},
    ),
    Fitting(
        "Reverse Light", "reverse", Beam(COLD, 130, 0.7, 15), {"REVERSE_LIGHTS": 400}, {"REVERSE_LIGHTS": 10}
    ),
)


def _glow(root: bpy.types.Object, fitting: Fitting, lamps: list[Lamp], size: float) -> Any:
    """A skin just outside the lamps, which is wholly transparent while they are off."""
    corners = np.concatenate([lamp.triangles for lamp in lamps])
    way = 1 if fitting.lamps in ("tail", "reverse") else -1
    # Up and outward too, for lenses that wrap round a corner or lie on a bonnet.
    outward = np.stack(np.broadcast_arrays(0.6 * np.sign(corners[..., 0]), way, 0.5), axis=-1)
    corners = corners + outward * GAP * size * (2 if fitting.lamps == "reverse" else 1)
    name = f"{fitting.name} Glow"
    mesh = bpy.data.meshes.new(f"{root.name} {name}")
    arrays.fill(mesh, corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3))
    owned.store(mesh, "POINT", colour=np.tile(fitting.beam.colour, (3 * len(corners), 1)))
    mesh.materials.append(emission.glow_material())
    obj = owned.new_object(name, mesh, settings_of(root).chassis, root)
    obj.visible_shadow = obj.visible_diffuse = obj.display.show_shadows = False
    return obj


def _sources(lamps: list[Lamp], size: float) -> dict[str, Any]:
    """Where the beams start: one on each side, or one in the middle."""
    centres = np.array([lamp.centre for lamp in lamps])
    sides = {" L": centres[centres[:, 0] > 0.1 * size], " R": centres[centres[:, 0] < -0.1 * size]}
    sides = sides if all(map(len, sides.values())) else {"": centres}
    places = {}
    for name, side in sides.items():
        x, _, z = side.mean(axis=0)
        y = max(side[:, 1], key=abs)
        places[name] = x, y, z
    return places


def _beam(root: bpy.types.Object, name: str, fitting: Fitting, place: Any, size: float) -> Any:
    beam, way = fitting.beam, 1 if fitting.lamps in ("tail", "reverse") else -1
    light: Any = bpy.data.lights.new(f"{root.name} {name}", "SPOT")
    light.color, light.spot_size, light.spot_blend = beam.colour, math.radians(beam.spread), 0.9
    light.shadow_soft_size, light.use_shadow = 0.0, way < 0  # EEVEE has room for few shadows
    obj = owned.new_object(name, light, settings_of(root).chassis, root)
    obj.location = np.add(place, (0, way * 0.03 * size, 0))
    obj.rotation_euler = math.radians(90 - beam.dip), 0, math.pi * (way < 0)
    obj.scale = np.array([1, beam.flatness, 1]) * 0.02 * size  # or its cone would fill the viewport
    return obj


def add_lights(root: bpy.types.Object) -> list[str]:
    """Replaces the lamps that it made before. Returns the kinds of lamp that the model has of its own."""
    skin = Skin(root)
    narrow = all(abs(wheel.hub.location.x) < wheel.width for wheel in settings_of(root).wheels)
    found = find_lamps(skin.corners, skin.sample, narrow)
    if not lights.entries(root) and (stored := owned.effects_of(root).lights).beams == 1:
        stored.beams = daylight.beam_share(bpy.context.scene)
    lights.remove_made(root)
    scale = settings_of(root).chassis.matrix_world.median_scale * found.size / CAR_SIZE
    filled = {entry.list for entry in lights.entries(root) if entry.object.type == "LIGHT"}
    for fitting in FITTINGS:
        lamps = getattr(found, fitting.lamps)
        for side, place in _sources(lamps or found.head, found.size).items():
            if watts := {name: power for name, power in fitting.watts.items() if name not in filled}:
                obj = _beam(root, fitting.name + side, fitting, place, found.size)
                for name, power in watts.items():
                    lights.enlist(root, obj, name, power * scale**2 / (2 if side else 1))
        if lamps and fitting.glow:
            obj = _glow(root, fitting, lamps, found.size)
            for name, power in fitting.glow.items():
                lights.enlist(root, obj, name, power)
    every = [lamp for lamps in found[:4] for lamp in lamps]
    # A lamp that the model keeps lit would never go out.
    for material in {skin.slots[lamp.material].material for lamp in every if lamp.glows}:
        for slot in skin.slots:
            if slot.material == material and not slot.obj.library:
                emission.dim(slot.obj, [material])
    lights.update(root)
    return [
        name
        for name, lamps in zip(found._fields, found[:4], strict=False)
        if lamps and lamps[0].material is not None
    ]

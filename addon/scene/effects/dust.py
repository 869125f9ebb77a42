"""Dust and tyre smoke in the scene: a vertex for each puff, which nodes fly and grow from its age alone."""

from typing import Any

import bpy
import numpy as np

from ...geometry.effects import puffs
from ...geometry.effects.settings import DustSettings
from .. import arrays, compat, mending, nodes
from ..bake.drives import Drive
from ..nodes import Nodes
from ..properties import declared
from ..vehicles import root_of
from . import owned, wakes

NAME = "Dust"
THICKNESS = 0.75  # optical depth through the middle of a new puff of density 1
MARGIN = 1.25  # of a point over its puff, which has to fit within EEVEE's diamond
TUMBLE = 0.01  # of an object in place of a puff; about a radian a second
TRANSPARENT_BOUNCES = 256  # Cycles draws black behind more puffs than this


def _sphere(n: Nodes, incoming: Any) -> tuple[Any, Any]:
    """Where the ray meets a ball within the point: its normal in object space, and how squarely.

    Cycles draws a point as a sphere and EEVEE as a diamond, so their own normals would give two sizes.
    """
    toward = n.vector("NORMALIZE", n.out("ShaderNodeVectorTransform", {0: incoming}, convert_to="OBJECT"))
    offset = n.vector(
        "SUBTRACT", n.add("ShaderNodeTexCoord").outputs["Object"], n.attribute("centre", "Vector")
    )
    aside = n.vector("SUBTRACT", offset, n.vector("PROJECT", offset, toward))
    aside = n.vector("SCALE", aside, n.math("DIVIDE", 1, n.attribute("reach")))
    facing = n.math("SQRT", n.math("SUBTRACT", 1, n.vector("DOT_PRODUCT", aside, aside)))
    return n.vector("ADD", aside, n.vector("SCALE", toward, facing)), facing


def _shader(n: Nodes) -> tuple[Any, Any]:
    surface = n.add("ShaderNodeNewGeometry").outputs
    outward, facing = _sphere(n, surface["Incoming"])
    # Tied to the puff, so that it turns no faster than the camera goes round it.
    place = n.vector("ADD", outward, n.attribute("swirl", "Vector"))
    billows = n.out("ShaderNodeTexNoise", {"Vector": place, "Scale": 1.9, "Detail": 3, "Roughness": 0.62})
    solid = n.math("MULTIPLY_ADD", billows, 1.8, n.product(facing, facing))
    body = n.product(n.remap(solid, (1.1, 2.1), how="SMOOTHSTEP"), n.remap(facing, (0.35, 0.7)))
    # It thins towards the ground, which would otherwise cut it along a line.
    height = n.add("ShaderNodeSeparateXYZ", {0: n.add("ShaderNodeTexCoord").outputs["Object"]}).outputs["Z"]
    height = n.math("DIVIDE", n.math("SUBTRACT", height, n.attribute("floor")), n.attribute("reach"))
    outside = n.math("SUBTRACT", 1, surface["Backfacing"])
    depth = n.product(n.attribute("depth"), body, n.remap(height, (0, 0.35), how="SMOOTHSTEP"), outside)
    # A cloud is lit from every side, and most from above.
    normal = n.vector("NORMALIZE", n.vector("MULTIPLY_ADD", surface["Normal"], (0.8,) * 3, (0, 0, 1)))
    # Its underside and its hollows are darker, in place of shadows.
    upward = n.vector("DOT_PRODUCT", outward, (0, 0, 0.3))
    colour = n.vector(
        "SCALE",
        n.attribute("colour", "Color"),
        n.remap(n.math("ADD", upward, billows), (0.3, 0.75), (0.6, 1)),
    )
    front = n.out("ShaderNodeBsdfDiffuse", {"Color": colour, "Normal": normal})
    through = n.out("ShaderNodeBsdfTranslucent", {"Color": colour})
    shader = n.out("ShaderNodeMixShader", {0: 0.3, 1: front, 2: through})
    return shader, n.math("SUBTRACT", 1, n.math("EXPONENT", n.product(depth, -1)))


def _seconds(n: Nodes, geometry: Any) -> Any:
    """The drive's time at this frame, which a speed ramp bends. The first vertices hold a table of it."""

    def clock(index: Any) -> Any:
        inputs = {"Geometry": geometry, "Value": n.named("clock"), "Index": index}
        return n.out("GeometryNodeSampleIndex", inputs, data_type="FLOAT")

    frame = n.add("GeometryNodeInputSceneTime").outputs["Frame"]
    place = n.math("MULTIPLY_ADD", n.math("SUBTRACT", frame, clock(0)), clock(1), 3)
    row = n.math("MINIMUM", n.math("MAXIMUM", n.math("FLOOR", place), 3), clock(2))
    before, after = clock(row), clock(n.math("ADD", row, 1))
    return n.math("MULTIPLY_ADD", n.math("SUBTRACT", after, before), n.math("SUBTRACT", place, row), before)


def _clock(drive: Drive) -> Any:
    """The first frame, the rows in a frame, the last row but one, then the seconds at each row."""
    rows = drive.timing.subframes + 1
    frames = drive.frames[0] + np.arange(round(np.ptp(drive.frames) * rows) + 1) / rows
    seconds = np.interp(frames, drive.frames, drive.recording.times)
    return np.concatenate([(frames[0], rows, len(frames) + 1), seconds])


def _as_copies(n: Nodes, points: Any, shape: Any, seed: Any, age: Any) -> Any:
    """The user's object at each puff, where 1 is the puff's radius. Each tumbles from its own turn."""
    turn = n.vector("SCALE", (53, 97, 31), n.math("MULTIPLY_ADD", age, TUMBLE, seed))
    own = n.add("GeometryNodeObjectInfo", {0: shape, "As Instance": True}).outputs
    inputs = {
        "Points": points,
        "Instance": own["Geometry"],
        "Rotation": turn,
        "Scale": n.vector("SCALE", own["Scale"], n.named("reach")),
    }
    return n.out("GeometryNodeInstanceOnPoints", inputs)


def _flying(n: Nodes, geometry: Any, shape: Any, has_shape: Any) -> Any:
    age = n.math("SUBTRACT", _seconds(n, geometry), n.named("born"))
    alive = n.product(n.math("GREATER_THAN", age, 0), n.math("LESS_THAN", age, n.named("life")))
    points = n.out("GeometryNodeMeshToPoints", {"Mesh": geometry, "Selection": alive})
    share = n.math("DIVIDE", age, n.named("life"))
    slowed = n.math("SUBTRACT", 1, n.math("EXPONENT", n.math("DIVIDE", age, -puffs.DRAG_TIME)))
    thrown = n.vector("SCALE", n.named("throw", "FLOAT_VECTOR"), slowed)
    flight = n.vector("ADD", thrown, n.vector("SCALE", n.named("drift", "FLOAT_VECTOR"), age))
    points = n.out("GeometryNodeSetPosition", {"Geometry": points, "Offset": flight})
    radius = n.remap(n.math("POWER", share, 0.55), (0, 1), (n.named("first_radius"), n.named("last_radius")))
    points = n.out("GeometryNodeSetPointRadius", {"Points": points, "Radius": n.product(radius, MARGIN)})
    fading = n.product(n.remap(age, (0, 0.04)), n.math("POWER", n.math("SUBTRACT", 1, share), 1.8))
    seed = n.math("FRACT", n.product(n.named("born"), 37))
    swirl = n.out("ShaderNodeCombineXYZ", {0: n.product(seed, 90), 2: n.product(age, -0.35)})
    for name, kind, value in (
        ("depth", "FLOAT", n.product(n.named("density"), fading, THICKNESS)),
        ("reach", "FLOAT", radius),
        ("centre", "FLOAT_VECTOR", n.out("GeometryNodeInputPosition")),
        ("swirl", "FLOAT_VECTOR", swirl),
    ):
        inputs = {"Geometry": points, "Name": name, "Value": value}
        points = n.out("GeometryNodeStoreNamedAttribute", inputs, data_type=kind)
    soft = n.out("GeometryNodeSetMaterial", {"Geometry": points, "Material": _material()})
    choices = {"Switch": has_shape, "False": soft, "True": _as_copies(n, points, shape, seed, age)}
    return n.out("GeometryNodeSwitch", choices, input_type="GEOMETRY")


def _material() -> Any:
    return nodes.see_through_material(NAME, (0.8, 0.77, 0.73, 0.05), _shader)


def new_object(root: bpy.types.Object) -> Any:
    obj = wakes.new_object(root, NAME)
    # Each shadow ray would cross every puff, which takes Cycles several times as long.
    obj.visible_shadow = obj.visible_diffuse = obj.display.show_shadows = False
    for scene in root.users_scene:
        cycles = getattr(scene, "cycles", None)
        if cycles and cycles.transparent_max_bounces < TRANSPARENT_BOUNCES:
            cycles.transparent_max_bounces = TRANSPARENT_BOUNCES
    return obj


def puffs_of(drive: Drive) -> puffs.Puffs:
    return puffs.puffs(wakes.trails(drive), declared.read(owned.effects_of(drive.root).dust, DustSettings))


def _group() -> Any:
    return nodes.geometry_group(NAME, _flying, Shape="Object", Shaped="Bool")


def dress(obj: Any) -> None:
    modifier, shape = mending.ensure_modifier(obj, NAME, _group), owned.effects_of(root_of(obj)).dust.shape
    mending.ensure_material(obj, _material, modifier)
    if modifier:
        compat.set_modifier_input(modifier, "Shape", shape)
        compat.set_modifier_input(modifier, "Shaped", shape is not None)


def write(obj: Any, drive: Drive) -> None:
    stored, origin = owned.effects_of(drive.root).dust, wakes.origin(drive)
    made = puffs_of(drive)
    columns = made._asdict() | {"start": made.start - origin, "floor": made.floor - origin[2]}
    columns["colour"] = wakes.mixed(stored.smoke_colour, stored.dust_colour, columns.pop("dusty"))
    columns["clock"] = _clock(drive)
    # A vertex that only carries the clock has no life, so it never shows.
    count = max(map(len, columns.values()))
    for name, values in columns.items():
        columns[name] = np.concatenate([values, np.zeros((count - len(values), *values.shape[1:]))])
    mesh = wakes.own_mesh(obj)
    arrays.fill(mesh, columns.pop("start"))
    owned.store(mesh, "POINT", **columns)
    wakes.place(obj, drive)

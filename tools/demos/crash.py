"""A loaded pickup runs through a swing gate and cones, and into a wall of crates and barrels."""

from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from skidpad import api

from . import _scenery as scenery

CRATE, WALL, GATE = 0.62, -45.0, -18.0  # m: a crate's side, and where the wall and the gate stand
ORANGE, WHITE, WOOD, BLUE = (0.9, 0.16, 0.01), (0.8, 0.8, 0.78), (0.42, 0.25, 0.1), (0.02, 0.13, 0.45)


def _mesh(name: str, *pieces: tuple[Any, dict[str, Any], Any]) -> Any:
    """Each piece is one of `bmesh.ops`' create functions, its arguments and its colour."""
    shape, colours, mesh = bmesh.new(), [], bpy.data.meshes.new(name)
    for create, arguments, colour in pieces:
        colours += [colour] * len(create(shape, **arguments)["verts"])
    shape.to_mesh(mesh)
    shape.free()
    scenery.paint(mesh, np.array(colours))
    return mesh


def _block(size: Any, centre: Any, colour: Any) -> Any:
    return bmesh.ops.create_cube, {"size": 1, "matrix": Matrix.LocRotScale(centre, None, size)}, colour


def _round(low: float, high: float, radii: tuple[float, float], colour: Any) -> Any:
    arguments = {
        "cap_ends": True,
        "segments": 20,
        "radius1": radii[0],
        "radius2": radii[1],
        "depth": high - low,
    }
    return bmesh.ops.create_cone, arguments | {"matrix": Matrix.Translation((0, 0, (low + high) / 2))}, colour


def _copies(mesh: Any, places: Any) -> list[Any]:
    objects = [scenery.add_object(mesh.name, mesh) for _ in places]
    for obj, place in zip(objects, places, strict=True):
        obj.location = place
    return objects


def _crate() -> Any:
    edge, dark = (CRATE - 0.07) / 2, np.multiply(WOOD, 0.55)
    battens = [
        _block(np.roll((CRATE - 0.002 * axis, 0.07, 0.07), axis), np.roll((0, a, b), axis), dark)
        for axis in range(3)
        for a in (-edge, edge)
        for b in (-edge, edge)
    ]
    return _mesh("Crate", _block([CRATE - 0.03] * 3, (0, 0, 0), WOOD), *battens)


def _add_props(truck: Any) -> None:
    bands = (
        (0.03, 0.25, (0.13, 0.09), ORANGE),
        (0.25, 0.37, (0.09, 0.068), WHITE),
        (0.37, 0.6, (0.068, 0.025), ORANGE),
    )
    cone = _mesh("Cone", _block((0.3, 0.3, 0.03), (0, 0, 0.015), ORANGE), *(_round(*band) for band in bands))
    places: list[Any] = [
        (0.8 * (place - row / 2), -31 - 1.1 * row, 0) for row in range(7) for place in range(row + 1)
    ]
    api.make_props(_copies(cone, places), "HULL", mass=3)

    crate = _crate()
    places = [
        (0.66 * (n - (6 - row) / 2), WALL, CRATE * (row + 0.5)) for row in range(6) for n in range(7 - row)
    ]
    api.make_props(_copies(crate, places), mass=12)
    body = truck.skidpad.body
    bed = body.box_centre[1] + 0.33 * body.box_size[1]
    api.make_props(_copies(crate, [(-0.33, bed, 1.4), (0.33, bed, 1.4), (0, bed, 1.42 + CRATE)]), mass=25)

    hoops = (_round(z, z + 0.04, (0.3, 0.3), WHITE) for z in (0.27, 0.59))
    barrel = _mesh("Barrel", _round(0, 0.9, (0.29, 0.29), BLUE), *hoops)
    places = [
        (0.63 * (n - (3 - row) / 2) + 1, WALL - 5, 0.9 * row) for row in range(3) for n in range(4 - row)
    ]
    api.make_props(_copies(barrel, places), "CYLINDER", mass=18)


def _add_gate() -> None:
    """Two leaves on hinges, whose weak motors shut them again."""
    _copies(_mesh("Post", _block((0.2, 0.2, 1.6), (0, 0, 0.8), WHITE)), [(x, GATE, 0) for x in (-2.65, 2.65)])
    for side in (-1, 1):
        rails = [
            _block((2.4, 0.06, 0.14), (-side * 1.2, 0, z), (0.55, 0.03, 0.02)) for z in (0.45, 0.85, 1.25)
        ]
        stiles = [_block((0.1, 0.07, 1), (-side * x, 0, 0.85), WHITE) for x in (0.05, 1.2, 2.35)]
        (leaf,) = api.make_props(_copies(_mesh("Gate", *rails, *stiles), [(side * 2.45, GATE, 0)]), mass=30)
        api.set_motor(api.add_joint(leaf, limits=(-1.9, 1.9)), position=0, max_force=120)


def build() -> bpy.types.Object:
    scene: Any = bpy.context.scene
    scene.frame_end = 216

    def heights(x: Any, y: Any) -> Any:
        return 25 * scenery.rise(np.hypot(x, y + 50), 90, 400) * (1.2 + np.sin(x / 70) * np.cos(y / 90))

    lines = np.unique([*np.arange(-600, 601, 12.0), -9, -8.8, 8.8, 9])
    terrain, points = scenery.add_terrain(heights, lines, lines)
    paved = (np.abs(points[:, :1]) < 8.9) & (np.abs(points[:, 1:2] + 50) < 90)
    scenery.paint(terrain.data, np.where(paved, 0.09, scenery.grass(points[:, 0] / 3, points[:, 1] / 3)))
    truck: Any = api.add_vehicle("PICKUP")
    truck.location, truck.skidpad.start_speed = (0, 0, 0), 14
    for frame, throttle, brake in ((1, 0.35, 0), (88, 0.35, 0), (96, 0, 0.6)):
        truck.skidpad.intent.throttle, truck.skidpad.intent.brake = throttle, brake
        for name in ("throttle", "brake"):
            truck.keyframe_insert(f"skidpad.intent.{name}", frame=frame)
    _add_props(truck)
    _add_gate()
    scenery.add_daylight()
    path = api.bake().recording.position[:-1, 0]
    views = {12: (160.0, 11.0, 3.5), 32: (140.0, 11.0, 4.0), 58: (60.0, 11.0, 2.6), 80: (75.0, 13.0, 2.5)}
    scenery.add_chase_camera(path, heights, views | {94: (65.0, 16.0, 3.0), 210: (110.0, 19.0, 9.0)})
    return truck  # type: ignore[no-any-return]

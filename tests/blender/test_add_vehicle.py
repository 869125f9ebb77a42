"""Add Vehicle: the built-in models, and where they are put."""

import itertools

import bpy
import numpy as np
import pytest
from cars import key_intent, path_of, world_matrices
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from skidpad import api, sim
from skidpad.geometry.models.mesh import Finish
from skidpad.scene import arrays
from skidpad.scene.finishes import finish_of
from skidpad.sim.vehicle.kinds import CHARACTERS

KINDS = list(sim.Kind.__members__)
DRIVEN = [kind.name for kind in sim.Kind if CHARACTERS[kind].form != sim.Form.TRAILER]


def part(root, name):
    return next(obj for obj in root.children_recursive if obj.name == f"{root.name} {name}")


def points(obj):
    return arrays.transformed(arrays.positions(obj.data), obj.matrix_world)


def bounds(root):
    seen = np.concatenate([points(obj) for obj in (root, *root.children_recursive) if obj.type == "MESH"])
    return np.array([seen.min(axis=0), seen.max(axis=0)])


def tree(obj, finish=None):
    slots = [index for index, m in enumerate(obj.data.materials) if finish in (None, finish_of(m))]
    quads = arrays.corner_vertices(obj.data).reshape(-1, 4)
    chosen = np.isin(arrays.read(obj.data.polygons, "material_index"), slots)
    return BVHTree.FromPolygons(points(obj).tolist(), quads[chosen].tolist())


@pytest.mark.parametrize("kind", DRIVEN)
def test_each_bakes_drives_nose_first_and_turns(scene, kind):
    bpy.ops.skidpad.add_vehicle(preset=kind)
    root = bpy.context.object
    assert root.skidpad.kind == kind and bpy.context.selected_objects == [root]
    assert bounds(root)[0, 2] == pytest.approx(0, abs=0.005)
    key_intent(root, "throttle", {1: 0.7})
    key_intent(root, "steer", {60: 0, 70: 0.4})
    scene.frame_end = 110
    bpy.ops.skidpad.bake()
    straight, turned = path_of(root.skidpad.chassis, [60, 110])
    assert straight[1] < -3 and abs(straight[0]) < 0.05 and abs(straight[2]) < 0.1
    assert turned[0] < -1
    if CHARACTERS[sim.Kind[kind]].form != sim.Form.WHEELED:
        return
    column = world_matrices([root.skidpad.chassis, root.skidpad.steering_wheel], [1, 110])
    before, after = np.linalg.inv(column[:, 0]) @ column[:, 1]
    assert after[:3, 2] == pytest.approx(before[:3, 2], abs=1e-4) and before[1, 2] > 0
    assert before[2, 1] > 0 and np.abs(after[:3, 1] - before[:3, 1]).max() > 0.3


@pytest.mark.parametrize("kind", KINDS)
def test_tyres_clear_the_body_through_their_travel_and_lock(kind):
    root = api.add_vehicle(kind)
    body, stored = tree(part(root, "Body")), root.skidpad
    for wheel in (wheel for wheel in stored.wheels if wheel.hub.location.x >= 0):
        axle = stored.axles[wheel.axle]
        if stored.controller.form == "TWO_WHEELER" and axle.steered:
            continue  # its fork is raked: see test_moving_parts.py
        # Ackermann turns the inner wheel past the lock.
        for travel, lock in [
            (1, 0),
            (-1, 0),
            *itertools.product((0, 0.5) if axle.steered else (), (1.2, -1)),
        ]:
            wheel.hub.delta_location.z = travel * axle.travel_up
            wheel.hub.rotation_euler.z = lock * stored.controller.max_steer_angle
            bpy.context.view_layer.update()
            assert not body.overlap(tree(wheel.spin.children[0], Finish.TYRE)), (wheel.name, travel, lock)


@pytest.mark.parametrize("unit", [1, 0.01])
def test_visible_suspension_follows_the_hub(scene, unit):
    scene.unit_settings.scale_length = unit
    root = api.add_vehicle("BUGGY")
    hub, arm = root.skidpad.wheels[1].hub, part(root, "Arm Front Right")
    hub.delta_location.z = 0.2
    bpy.context.view_layer.update()
    for link, target in ((arm, hub), (part(root, "Spring Front Right"), arm.children[0])):
        tip = link.matrix_world @ Vector((0, arrays.positions(link.data)[:, 1].max(), 0))
        assert (tip - target.matrix_world.translation).length * unit < 0.005


@pytest.mark.parametrize("unit", [1, 0.01])
def test_vehicles_stand_clear_of_the_cube_and_of_each_other(scene, unit):
    scene.unit_settings.scale_length = unit
    bpy.ops.mesh.primitive_cube_add(size=2 / unit)
    placed = [bpy.context.object] + [api.add_vehicle(kind) for kind in ("KART", "ROAD_CAR", "TRUCK", "KART")]
    boxes = [bounds(obj) * unit for obj in placed]
    assert np.ptp(boxes[2][:, 1]) == pytest.approx(4.6, abs=0.1)
    for one, other in itertools.combinations(boxes, 2):
        assert one[1, 0] < other[0, 0] or other[1, 0] < one[0, 0]  # side by side, so each can drive off
    assert [box[0, 2] for box in boxes[1:]] == pytest.approx([0] * 4, abs=0.005)


@pytest.mark.parametrize("cursor_height", [-20, 0, 30])
def test_it_stands_on_a_slope_above_or_below_the_cursor(scene, cursor_height):
    bpy.ops.mesh.primitive_plane_add(size=100, location=(0, 0, 1), rotation=(0.2, -0.1, 0))
    slope = bpy.context.object
    scene.cursor.location = (3, 4, cursor_height)
    root = api.add_vehicle()
    assert root.location[:2] == pytest.approx((3, 4))
    for wheel in root.skidpad.wheels:
        above = (slope.matrix_world.inverted() @ wheel.hub.matrix_world.translation).z
        assert above == pytest.approx(wheel.radius, abs=1e-3)


def test_it_avoids_a_pole_that_is_part_of_the_ground_and_stays_on_a_narrow_road():
    bpy.ops.mesh.primitive_plane_add(size=1)
    bpy.context.object.data.transform(np.diag([3.0, 200, 1, 1]).tolist())
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.primitive_cylinder_add(radius=0.02, depth=6, location=(0.2, 0.2, 3))
    first, second = api.add_vehicle(), api.add_vehicle()
    assert first.location.x == second.location.x == 0
    assert 0.3 < bounds(first)[0, 1] < bounds(first)[1, 1] < bounds(second)[0, 1]


def test_bad_input_adds_nothing():
    with pytest.raises(api.SkidpadError, match="SLEDGE"):
        api.add_vehicle("SLEDGE")
    with pytest.raises(api.SkidpadError, match="location"):
        api.add_vehicle(location=(0, float("nan"), 0))
    assert not bpy.data.objects


@pytest.mark.parametrize("degrees", [70, 180])
def test_on_a_track_it_faces_along_the_road_and_the_ai_drives_off(scene, degrees):
    track = api.add_track("CIRCUIT", seed=3)
    track.rotation_euler.z = np.radians(degrees)
    line = api.track_path(track)
    first, second = api.add_vehicle(), api.add_vehicle()
    ahead = Vector(line.points[1] - line.points[0]).normalized()
    assert -first.matrix_world.col[1].xyz.dot(ahead) > 0.99
    assert (first.location - second.location).length > 2
    first.skidpad.ai.path, first.skidpad.controller.control_source = track, "AI"
    scene.frame_end = 120
    api.bake()
    driven = path_of(first.skidpad.chassis, range(1, 121, 10))
    assert Vector(driven[-1]).dot(ahead) > 15
    assert np.linalg.norm(driven[:, None] - line.points, axis=2).min(axis=1).max() < 3


def test_beside_a_track_it_faces_the_usual_way():
    api.add_track("CIRCUIT", seed=3).rotation_euler.z = 1
    assert api.add_vehicle(location=(2000, 0, 0)).rotation_euler.z == pytest.approx(0)


def test_rocks_ahead_do_not_send_an_off_roader_far_from_the_cursor():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=80, y_subdivisions=80, size=40)
    for vertex in bpy.context.object.data.vertices:
        x, y, _ = vertex.co
        vertex.co.z = (0.7 if y < -4 and abs(x) < 12 else 0.3) * abs(np.sin(2 * x) * np.sin(2 * y))
    assert api.add_vehicle("ROCK_CRAWLER").location.xy.length < 0.01

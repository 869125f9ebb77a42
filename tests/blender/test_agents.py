"""Agents, from the scene to evaluated matrices."""

import bpy
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, world_matrices
from test_prop_scenes import box, key, select

from skidpad import api
from skidpad.scene import compat
from skidpad.scene.agents import preview
from skidpad.scene.bake import live, reading, stamps


@pytest.fixture(autouse=True)
def floor(scene):
    scene.frame_end = 240
    return box("Floor", (0, 0, -0.5), (1000, 1000, 1))


def person(x, y, name="Person"):
    return box(name, (x, y, 0.9), (0.5, 0.3, 1.8))


def walk_of(obj, frames=range(1, 241, 2)):
    return world_matrices([obj], frames).reshape(-1, 4, 4)[:, :3, 3]


def is_stale():
    shot = reading.read_shot(bpy.context)
    return bool(stamps.outdated(shot, stamps.stamps_of(shot)))


def test_the_operators_walk_a_character_around_a_wall_in_a_scene_with_no_vehicle(scene):
    box("Wall", (0, 0, 1), (4, 0.2, 2))
    character = person(0, 3)
    select(character)
    assert bpy.ops.skidpad.add_agent() == {"FINISHED"}
    scene.cursor.location = (0, -3, 0)
    assert bpy.ops.skidpad.add_order(kind="MOVE_TO") == {"FINISHED"}
    assert bpy.ops.skidpad.bake() == {"FINISHED"}
    walk = walk_of(character)
    assert walk[0] == pytest.approx((0, 3, 0.9), abs=1e-4)
    assert walk[-1] == pytest.approx((0, -3, 0.9), abs=0.03)
    assert np.hypot(*np.maximum(np.abs(walk[:, :2]) - (2, 0.1), 0).T).min() >= 0.399
    assert api.is_moving(character, 50)
    assert not api.is_moving(character, 240)
    ahead = -world_matrices([character], [41])[0, 0, :3, 1]
    assert ahead == pytest.approx((walk[21] - walk[20]) / np.linalg.norm(walk[21] - walk[20]), abs=0.03)
    assert len(preview.trail_of(character.parent, 1)) > 100
    assert not is_stale()
    character.parent.skidpad.agent.orders[0].point.x = 1
    assert is_stale()
    api.clear_bake()
    assert np.ptp(walk_of(character), axis=0).max() == 0
    assert [curve.data_path for curve in compat.fcurves(character.parent)] == ["skidpad.agent.order"]


def test_the_characters_own_keys_play_on_and_removing_leaves_nothing_behind():
    character = person(2, 0)
    key(character, "location", {1: (2, 0, 0.9), 101: (2, 0, 1.4)})
    bpy.context.scene.frame_set(1)
    before = all_keys()
    api.move_to(agent := api.add_agent(character), (8, 0, 0))
    api.bake()
    assert walk_of(character, [240])[0] == pytest.approx((8, 0, 1.4), abs=0.03)
    api.remove_agent(agent)
    assert walk_of(character, [240])[0] == pytest.approx((2, 0, 1.4), abs=1e-5)
    assert (len(bpy.data.actions), len(bpy.data.objects)) == (1, 2)
    np.testing.assert_equal(all_keys(), before)


@pytest.mark.parametrize("metres", [1.0, 0.01])
def test_orders_and_speed_follow_their_keys(scene, metres):
    scene.unit_settings.scale_length = metres
    agent = api.add_agent(person(0, 0), 1.0)
    api.follow_path(agent, [(0, -4 / metres, 0), (-4 / metres, -4 / metres, 0)], 25)
    api.stop_agent(agent, 73)
    api.move_to(agent, (3 / metres, 0, 0), 121)
    for frame, speed in ((120, 1.0), (121, 2.0)):
        agent.skidpad.agent.speed = speed
        agent.keyframe_insert("skidpad.agent.speed", frame=frame)
    api.bake()
    expected = [(0, 0, 0), (0, -2, 0), (0, -2, 0), (3, 0, 0)]
    assert walk_of(agent, [24, 100, 120, 200]) * metres == pytest.approx(np.array(expected), abs=0.06)
    api.remove_order(agent, 2)
    api.bake()
    assert walk_of(agent, [120])[0, 1] * metres < -3.5


def test_an_unreachable_target_stops_it_with_a_warning():
    box("House", (10, 0, 2), (6, 6, 4))
    api.move_to(agent := api.add_agent(person(0, 0)), (10, 0, 0), 1)
    assert "Person Agent finds no way" in api.bake().warnings[0]
    assert not api.is_moving(agent, 10)
    assert np.abs(walk_of(agent)).max() < 1e-4


def test_it_goes_after_a_vehicle_and_an_animated_object():
    root, ball = base_car(), box("Ball", (20, 0, 3), (0.2, 0.2, 0.2))
    key(ball, "location", {1: (20, 0, 0.1), 120: (26, 6, 0.1)})
    key_intent(root, "throttle", {60: 0.6, 61: 0})
    key_intent(root, "brake", {60: 0, 61: 1})
    runner, fetcher = api.add_agent(person(0, 6), 4), api.add_agent(person(15, 0, "Dog"), 3)
    api.chase(runner, root, 1)
    api.chase(fetcher, ball, 1, distance=0.5)
    assert not api.bake().warnings
    car = walk_of(root.skidpad.chassis, [240])[0]
    assert car[1] < -3
    gap = walk_of(runner, [240])[0, 1] - car[1] - root.skidpad.body.box_size[1] / 2 - 0.4
    assert gap == pytest.approx(1, abs=0.3)
    assert np.linalg.norm(walk_of(fetcher, [240])[0] - (26, 6, 0)) == pytest.approx(1.04, abs=0.1)


@pytest.mark.parametrize("leaves", [False, True])
def test_it_keeps_clear_of_a_standing_vehicle_and_a_prop(leaves):
    root, (crate,) = base_car(), api.make_props(box("Crate", (4, 0, 0.5)))
    if leaves:
        key_intent(root, "throttle", {200: 0, 201: 1})
    api.move_to(agent := api.add_agent(person(-4, 0.2), 2), (7, 0, 0), 1)
    assert not api.bake().warnings
    walk, half = walk_of(agent)[:, :2], np.array(root.skidpad.body.box_size[:2]) / 2
    assert np.hypot(*np.maximum(np.abs(walk) - half, 0).T).min() > 0.38
    assert walk[-1] == pytest.approx((7, 0), abs=0.03)
    assert np.ptp(walk_of(crate), axis=0).max() < 0.005


@pytest.mark.parametrize("avoids", [False, True])
def test_an_ai_driver_sees_an_agent(avoids):
    root = base_car()
    curve = bpy.data.curves.new("Road", "CURVE")
    points = curve.splines.new("POLY").points
    points.add(1)
    points.foreach_set("co", (0, 0, 0, 1, 0, -200, 0, 1))
    bpy.context.scene.collection.objects.link(road := bpy.data.objects.new("Road", curve))
    root.skidpad.controller.control_source, ai = "AI", root.skidpad.ai
    ai.path, ai.max_speed, ai.end_mode, ai.avoid_obstacles = road, 8, "STOP", avoids
    api.add_agent(person(0, -30))
    warnings = api.bake().warnings
    assert (walk_of(root.skidpad.chassis)[:, 1].min() > -28) == avoids
    assert any("passes through Person Agent" in warning for warning in warnings) != avoids


def test_queries_and_the_count_leave_out_what_moves(scene):
    box("Wall", (0, 0, 1), (4, 0.2, 2))
    api.make_props(box("Crate", (9, 0, 0.5)))
    key(box("Gate", (-9, 0, 1)), "location", {1: (-9, 0, 1), 50: (-9, 5, 1)})
    assert bpy.ops.skidpad.bake_navigation() == {"FINISHED"}
    assert preview.shown_in(scene).summary.startswith("2 objects, 24 triangles")
    assert max(abs(point.x) for point in api.find_path((0, 3, 0), (0, -3, 0))) == pytest.approx(2.4, abs=0.03)
    assert api.find_path((0, 3, 0), (900, 0, 0)) is None
    assert api.nearest_point((0, 0.2, 0))[:] == pytest.approx((0, 0.55, 0), abs=0.05)
    assert 0 < (api.random_point((0, 3, 0), 5, seed=3).xy - api.nearest_point((0, 3, 0)).xy).length <= 5


def test_bad_input_is_named_and_changes_nothing():
    agent, target = api.add_agent(person(0, 0)), box("Flag", (5, 0, 0.5))
    for call, message in (
        (lambda: api.move_to(agent, (0, np.nan, 0)), "three finite numbers"),
        (lambda: api.move_to(target, (0, 0, 0)), "Flag is not an agent"),
        (lambda: api.chase(agent, agent), "its own target"),
        (lambda: api.follow_path(agent, target), "not a curve"),
        (lambda: api.wander(agent, -1), "radius"),
        (lambda: api.add_agent(base_car()), "is a vehicle"),
        (lambda: api.is_moving(agent), "not baked"),
    ):
        with pytest.raises(api.SkidpadError, match=message):
            call()
    assert not agent.skidpad.agent.orders
    api.chase(agent, target)
    bpy.data.objects.remove(target)
    with pytest.raises(api.SkidpadError, match="Person Agent, order 1: choose a target"):
        api.bake()


@pytest.mark.parametrize("name", ["cesium-man", "kaykit-knight", "quaternius-human"])
def test_with_no_walk_an_imported_character_plays_its_own_animation(scene, import_model, name):
    objects = import_model(name)
    armature = next(obj for obj in objects if obj.type == "ARMATURE")

    def pose(frame):
        scene.frame_set(frame)
        return np.array([bone.matrix for bone in armature.pose.bones]), np.array(armature.matrix_world)

    before, action = pose(9), armature.animation_data.action
    select(*(obj for obj in objects if obj.visible_get()))
    assert bpy.ops.skidpad.add_agent() == {"FINISHED"}
    (agent,) = bpy.context.selected_objects
    assert np.abs(agent.location).max() < 0.15
    agent.skidpad.agent.walk = None
    api.move_to(agent, (0, -6, 0), 1)
    assert not api.bake().warnings
    assert armature.animation_data.action == action
    assert pose(9)[0] == pytest.approx(before[0], abs=1e-5)
    assert (pose(240)[1] - before[1])[:3, 3] == pytest.approx((0, -6, 0), abs=0.2)


def test_a_copy_walks_by_itself_and_a_reopened_file_is_up_to_date(tmp_path):
    agent = api.add_agent(person(0, 0))
    api.move_to(agent, (5, 0, 0), 1)
    api.bake()
    select(*agent.children, agent)
    bpy.ops.object.duplicate(linked=True)
    bpy.context.object.location.y = 4
    api.move_to(bpy.context.object, (-3, 4, 0), 1)
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "walk.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "walk.blend"))
    assert not is_stale()
    for name, end in (("Person", (5, 0, 0.9)), ("Person.001", (-3, 4, 0.9))):
        assert walk_of(bpy.data.objects[name], [240])[0] == pytest.approx(end, abs=0.03)


def test_live_update_follows_an_order_and_a_scene_needs_no_ground(scene, floor):
    bpy.data.objects.remove(floor)
    order = api.move_to(agent := api.add_agent(person(0, 0)), (5, 0, 0), 1)
    api.bake()
    scene.skidpad.bake.live_update, order.point = True, (0, 3, 0)
    watcher = live.Monitor()
    while watcher.step(bpy.context) == 0:
        pass
    assert not watcher.status.problem
    assert walk_of(agent, [240])[0] == pytest.approx((0, 3, 0), abs=0.03)

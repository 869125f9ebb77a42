"""The built-in off-roaders, tank, two-wheelers and trailers, baked: what follows what."""

import bmesh
import bpy
import numpy as np
import pytest
from cars import key_intent, mesh_object, path_of, world_matrices
from mathutils import Matrix, Vector
from tanks import assert_rigid_and_closed, link_points, plates
from test_add_vehicle import part, points, tree

from skidpad import api
from skidpad.geometry.models.mesh import Finish
from skidpad.scene.vehicles import tower_of


def add_bumps(unit=1):
    """A floor, with a low ridge for each side in turn."""
    size = Matrix.Scale(1 / unit, 4)
    mesh_object("Floor", bmesh.ops.create_grid, size=100, matrix=size)
    for x, y in ((1.1, -5), (-1.1, -7)):
        place = Matrix.Translation((x, y, -0.6)) @ Matrix.Rotation(np.pi / 2, 4, "Y")
        shape = {"radius1": 0.8, "radius2": 0.8, "depth": 1.4, "segments": 48}
        mesh_object("Ridge", bmesh.ops.create_cone, matrix=size @ place, **shape)


def drive(root, last, **intent):
    for name, value in intent.items():
        key_intent(root, name, {1: value})
    bpy.context.scene.frame_end = last
    api.bake()


def stretches(root, frames):
    """Each stretched part's length over its length at rest, after checking that its tip is on its mount."""
    links = [obj for obj in root.children_recursive if obj.constraints]
    poses = world_matrices(links, frames)
    mounts = world_matrices([link.constraints[0].target for link in links], frames)
    rest = np.array([link.constraints[0].rest_length for link in links])
    scale = root.scale.x
    tips = poses[..., :3, 3] + poses[..., :3, 1] * rest[:, None]
    assert np.abs(tips - mounts[..., :3, 3]).max() < 1e-3 * scale
    shares = np.linalg.norm(poses[..., :3, 1], axis=-1) / scale
    return {link.name.removeprefix(f"{root.name} "): shares[:, n] for n, link in enumerate(links)}


@pytest.mark.parametrize(("kind", "unit"), [("ROCK_CRAWLER", 1), ("OVERLANDER", 0.01)])
def test_beams_stay_between_their_hubs_and_springs_work(scene, kind, unit):
    scene.unit_settings.scale_length = unit
    root = api.add_vehicle(kind)
    add_bumps(unit)
    drive(root, 140, throttle=0.3)
    stored, frames = root.skidpad, range(1, 141, 2)
    chassis = np.linalg.inv(world_matrices([stored.chassis], frames))
    for end, wheels in (("Front", stored.wheels[:2]), ("Rear", stored.wheels[2:])):
        poses = chassis @ world_matrices([part(root, f"Housing {end}"), *(w.hub for w in wheels)], frames)
        reach = poses[:, 0, :3, 0] * wheels[0].hub.location.x
        assert poses[:, 0, :3, 3] + reach == pytest.approx(poses[:, 1, :3, 3], abs=0.002)
        assert poses[:, 0, :3, 3] - reach == pytest.approx(poses[:, 2, :3, 3], abs=0.002)
        assert np.ptp(reach[:, 2]) > 0.06
    for name, share in stretches(root, frames).items():
        assert np.ptp(share) > 0.08 if "Spring" in name else np.ptp(share) < 0.15, name


def test_a_tanks_bottom_run_stands_still_on_the_ground():
    root = api.add_vehicle("TANK")
    root.skidpad.start_speed = 5
    drive(root, 40, throttle=0.15)
    for belt in (root.skidpad.belts.left, root.skidpad.belts.right):
        before, after = (plates(link_points(belt, frame)) for frame in (30, 36))
        start, end = path_of(root.skidpad.chassis, (30, 36))
        down = (np.abs(before[:, 1] - start[1]) < 2.1) & (np.abs(after[:, 1] - end[1]) < 2.1)
        down &= before[:, 2] < 0.1
        assert down.sum() > 10 and start[1] - end[1] > 1
        assert np.abs(after - before)[down].max() < 0.01 * (start[1] - end[1])


def test_a_pivoting_tanks_belts_stay_whole_and_run_opposite_ways():
    root = api.add_vehicle("TANK")
    belts = (root.skidpad.belts.left, root.skidpad.belts.right)
    rest = link_points(belts[0])
    drive(root, 300, throttle=1, left_ratio=1, right_ratio=-1)
    noses = world_matrices([root.skidpad.chassis], range(1, 301, 5))[:, 0, :2, 1]
    assert np.ptp(np.unwrap(np.arctan2(*noses.T))) > 2 * np.pi
    for frame in range(30, 300, 30):
        for belt, way in zip(belts, (1, -1), strict=True):
            now, soon = (link_points(belt, frame + step, world=False) for step in (0, 0.5))
            assert_rigid_and_closed(now, rest)
            below = plates(now)[:, 2] < 0.15
            assert (way * (plates(soon) - plates(now))[below, 1] > 0.005).all()


def test_a_tanks_belts_follow_its_wheels_over_bumps():
    root = api.add_vehicle("TANK")
    add_bumps()
    belt = root.skidpad.belts.left
    rest = link_points(belt)
    drive(root, 90, throttle=0.3)
    highest = 0
    for frame in range(1, 90, 3):
        links = link_points(belt, frame, world=False)
        assert_rigid_and_closed(links, rest)
        lower = (np.abs(plates(links)[:, 1]) < 1.5) & (plates(links)[:, 2] < 0.7)
        highest = max(highest, plates(links)[lower, 2].max())
        assert not tree(part(root, "Body")).overlap(
            tree(belt.evaluated_get(bpy.context.evaluated_depsgraph_get()))
        )
    assert highest > 0.14


@pytest.mark.parametrize("kind", ["SPORT_BIKE", "BICYCLE"])
def test_the_fork_slides_in_line_and_the_hands_stay_on_the_bars(kind):
    root = api.add_vehicle(kind)
    key_intent(root, "steer", {1: 0, 20: 0.6})
    key_intent(root, "brake", {50: 0, 55: 0.7})
    drive(root, 70, throttle=0.3)
    frames = range(1, 71, 3)
    bars, legs = world_matrices([part(root, "Handlebars"), part(root, "Fork Legs")], frames).swapaxes(0, 1)
    between, rake = np.linalg.inv(bars) @ legs, root.skidpad.controller.rake
    assert np.abs(between[:, :3, :3] - np.eye(3)).max() < 1e-3
    slide = between[:, :3, 3] - between[0, :3, 3]
    assert np.abs(np.cross(slide, (0, np.sin(rake), np.cos(rake)))).max() < 1e-3 < np.abs(slide).max()
    shares = stretches(root, frames)
    assert np.ptp(shares["Rider Arm Left"]) > 0.02
    assert np.ptp(shares.get("Swing Arm", 1)) < 0.06
    body = part(root, "Body")
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        assert not tree(body).overlap(tree(root.skidpad.wheels[0].spin.children[0], Finish.TYRE))


def test_the_cyclist_pedals_with_legs_of_one_length():
    root = api.add_vehicle("BICYCLE")
    drive(root, 120, throttle=1)
    frames = range(1, 121, 3)
    assert all(np.ptp(share) < 0.02 for name, share in stretches(root, frames).items() if "Arm" not in name)
    cranks = np.linalg.inv(world_matrices([part(root, "Cranks")], frames))[:, 0]
    pedal, turns = part(root, "Pedal Left"), []
    for frame, into in zip(frames, cranks, strict=True):
        bpy.context.scene.frame_set(frame)
        assert (Matrix(into.tolist()) @ Vector(points(pedal).mean(axis=0)))[1:] == pytest.approx(
            (-0.17, 0), abs=0.003
        )
        turns.append(part(root, "Cranks").rotation_euler.x)
    assert turns[-1] > 4 * np.pi


def test_the_rider_can_be_hidden():
    root = api.add_vehicle("SPORT_BIKE")
    root.skidpad.style.show_rider = False
    hidden = [obj.name for obj in root.children_recursive if obj.hide_render and not obj.visible_get()]
    assert len(hidden) == 3 and all("Rider" in name for name in hidden)
    root.skidpad.style.show_rider = True
    assert not any(obj.hide_render for obj in root.children_recursive)


@pytest.mark.parametrize("kind", ["BICYCLE", "TANK", "TRAIL_RIG"])
def test_unrig_leaves_the_parts_in_place_with_no_broken_link(kind):
    root = api.add_vehicle(kind)
    before = {obj: points(obj) for obj in root.children_recursive if obj.type == "MESH"}
    assert set(before) <= set(api.unrig(root))
    for obj, was in before.items():
        assert all(link.target for link in obj.constraints) and not (
            obj.animation_data and obj.animation_data.drivers
        ), obj.name
        assert np.abs(points(obj) - was).max() < 1e-4, obj.name


@pytest.mark.parametrize(("first", "second"), [("SEMI_TRACTOR", "SEMI_TRAILER"), ("PICKUP", "BOX_TRAILER")])
def test_a_trailer_is_hitched_to_the_active_vehicle_and_follows_it(first, second):
    tower = api.add_vehicle(first, location=(30, 0, 0))
    bpy.ops.skidpad.add_vehicle(preset=second)
    trailer = bpy.context.object
    assert tower_of(trailer) == tower and trailer.skidpad.kind == second
    drive(tower, 150, throttle=0.5, steer=0.3)
    ahead, behind = world_matrices(
        [tower.skidpad.chassis, trailer.skidpad.chassis], range(1, 151, 10)
    ).swapaxes(0, 1)
    ball = ahead @ (*tower.skidpad.controller.tow_point, 1)
    assert np.abs(ball - behind @ (*trailer.skidpad.controller.coupling, 1)).max() < 0.005
    assert np.linalg.norm(ball[-1] - ball[0]) > 10
    assert np.abs(np.linalg.inv(ahead[-1]) @ behind[-1])[0, 1] > 0.05


def test_a_trailer_stands_alone_if_asked_to_or_given_a_place():
    assert tower_of(api.add_vehicle("BOX_TRAILER")) is None
    api.add_vehicle("PICKUP")
    assert tower_of(api.add_vehicle("BOX_TRAILER", hitch=False)) is None
    assert tower_of(api.add_vehicle("BOX_TRAILER", location=(20, 0, 0))) is None


def test_a_preset_brings_its_engine_and_keeps_what_the_model_shows():
    crawler, bike = api.add_vehicle("ROCK_CRAWLER"), api.add_vehicle("BICYCLE")
    api.apply_preset(crawler, "OVERLANDER")
    assert (crawler.skidpad.controller.peak_torque, crawler.skidpad.body.mass) == pytest.approx((650, 3200))
    api.apply_preset(crawler, "BUGGY")
    assert all(axle.solid for axle in crawler.skidpad.axles)
    api.apply_preset(bike, "SPORT_BIKE")
    assert bike.skidpad.controller.rake == pytest.approx(np.radians(18)) and bike.skidpad.controller.gears

"""Fill Road, grids, chases, and what traffic keys."""

import bpy
import numpy as np
import pytest
from cars import path_of

from skidpad import api
from skidpad.geometry.thinning import needed
from skidpad.scene import keyframes
from skidpad.scene.vehicles import root_of, roots_in


def garage(*kinds, lit=False):
    before, cars = set(bpy.data.objects), bpy.data.collections.new("Cars")
    roots = [api.add_vehicle(kind) for kind in kinds]
    for root in roots if lit else ():
        api.add_lights(root)
    bpy.context.scene.collection.children.link(cars)
    for obj in set(bpy.data.objects) - before:
        obj.users_collection[0].objects.unlink(obj)
        cars.objects.link(obj)
    return cars


def starts(roots):
    return np.array([root.matrix_world for root in roots])


def progress(baked, root):
    path = baked.recording.position[:, baked.roots.index(root)]
    return np.linalg.norm(np.diff(path, axis=0), axis=1).sum()


@pytest.mark.parametrize("seed", range(2))
def test_mixed_traffic_flows_both_ways_with_no_collision(scene, seed):
    scene.frame_end = 600
    cars = garage("ROAD_CAR", "SPORT_BIKE", "TRUCK", "SEMI_TRACTOR", "SEMI_TRAILER")
    road, meshes = api.add_track("CIRCUIT", seed=seed, width=16), set(bpy.data.meshes)
    roots = api.fill_road(road, cars, count=24, lanes=2, spread=0.3, seed=seed)
    baked = api.bake()
    assert set(bpy.data.meshes) == meshes and len(baked.roots) == 24 + 6
    assert not baked.recording.drive["impacts"].any() and not api.is_stale(roots[0])
    assert min(progress(baked, root) for root in roots) > 130
    assert sum(root.skidpad.manners.oncoming for root in roots) == 12
    speeds = [root.skidpad.ai.max_speed for root in roots]
    assert 0.7 * 14 <= min(speeds) < 12 and 16 < max(speeds) <= 1.3 * 14


@pytest.mark.parametrize("keep_left", [False, True])
def test_each_keeps_to_its_side_at_any_unit_scale(scene, keep_left):
    scene.unit_settings.scale_length, scene.frame_end = 0.01, 48
    cars, road = garage("ROAD_CAR"), api.add_track("SKID_PAD", width=8)
    api.fill_road(road, cars, count=6, keep_left=keep_left)
    path, line = api.bake().recording.position, api.track_path(road, 0.5).points
    nearest = line[np.linalg.norm(line[:, None] - path[-1], axis=2).argmin(axis=0)]
    heading = (path[-1] - path[-2]) / np.linalg.norm(path[-1] - path[-2], axis=1, keepdims=True)
    right = np.cross(path[-1] - nearest, heading)[:, 2]
    assert right == pytest.approx(np.full(6, -2 if keep_left else 2), abs=0.3)


def test_a_seed_repeats_and_refilling_or_removing_leaves_nothing_behind(scene):
    scene.frame_end = 10
    cars, road = garage("ROAD_CAR", "TANK", lit=True), api.add_track("OVAL")
    blocks = bpy.data.objects, bpy.data.actions, bpy.data.lights, bpy.data.meshes, bpy.data.collections
    before = list(map(len, blocks))
    first = starts(api.fill_road(road, cars, count=6, seed=1))
    api.bake()
    assert not np.allclose(first, starts(api.fill_road(road, seed=2)))
    assert np.array_equal(first, starts(api.fill_road(road, seed=1)))
    for obj in road.skidpad.traffic.made.objects:
        targets = [getattr(each, "target", None) for each in obj.constraints]
        for block in (obj, obj.data):
            curves = block.animation_data.drivers if block and block.animation_data else ()
            targets += [v.targets[0].id for curve in curves for v in curve.driver.variables]
        assert {root_of(each) for each in targets if isinstance(each, bpy.types.Object)} <= {root_of(obj)}
    api.bake()
    assert bpy.ops.skidpad.remove_traffic() == {"FINISHED"}
    assert list(map(len, blocks)) == before


def test_traffic_keys_its_motion_and_what_its_lights_read(scene):
    scene.frame_end = 240
    cars, road = garage("ROAD_CAR", lit=True), api.add_track("CIRCUIT")
    road.skidpad.traffic.vehicles, road.skidpad.traffic.count = cars, 3
    assert bpy.ops.skidpad.fill_road() == {"FINISHED"}
    baked = api.bake()
    chassis = baked.roots[0].skidpad.chassis
    keyed = {path.strip('[]"') for path, _ in keyframes.baked_channels(chassis)}
    assert keyed == {
        "location",
        "rotation_quaternion",
        "brake",
        "throttle",
        "speed",
        "gear",
        "reversing",
        "drifting",
    }
    assert path_of(chassis, range(1, 241)) == pytest.approx(baked.recording.position[:240, 0], abs=0.002)


@pytest.mark.parametrize("seed", range(5))
def test_thinned_keys_stay_within_their_tolerance(seed):
    random = np.random.default_rng(seed)
    frames = np.cumsum(random.uniform(0.5, 1, random.integers(200, 400)))
    values = np.sin(frames / 40) + (frames > 90) * np.sin(frames) * (frames < 110)
    kept = needed(frames, values, 0.003)
    assert np.abs(np.interp(frames, frames[kept], values[kept]) - values).max() <= 0.003
    assert kept.mean() < 0.5


def test_racers_do_not_weave_into_each_other(scene):
    scene.frame_end = 1000
    cars, road = garage("ROAD_CAR", "PICKUP", "STANDARD"), api.add_track("CIRCUIT", seed=2, width=12)
    roots = api.line_up_grid(road, cars, count=10, seed=2)
    baked = api.bake()
    assert min(progress(baked, root) for root in roots) > 500 and not baked.recording.drive["impacts"].any()


def test_a_grid_races_and_overtakes(scene):
    scene.frame_end = 1200
    cars, road = garage("ROAD_CAR", "DRIFT_CAR", "PICKUP"), api.add_track("CIRCUIT", seed=1)
    roots = api.line_up_grid(road, cars, count=8)
    baked = api.bake()
    along = baked.recording.drive["path_distance"][:, [baked.roots.index(root) for root in roots]]
    along = np.unwrap(along, period=api.track_path(road).length, axis=0)
    assert (np.diff(along[0]) < 0).all() and (np.diff(along[-1]) > 0).any()
    assert (along[-1] - along[0]).min() > 700 and not baked.recording.drive["impacts"].any()


@pytest.mark.parametrize("driver", ["AI", "KEYS", "LOCKED"])
def test_a_chaser_stays_on_the_tail_of_any_quarry(scene, driver):
    scene.frame_end = 400
    quarry = api.add_vehicle("ROAD_CAR")
    if driver == "AI":
        quarry.skidpad.ai.pace, quarry.skidpad.ai.max_speed = 0.5, 20
        api.put_on_start(quarry, api.add_track("CIRCUIT"))
    else:
        quarry.skidpad.intent.throttle, quarry.skidpad.intent.steer = 0.3, 0.06
    if driver == "LOCKED":
        api.bake()
        api.lock_bake(quarry)
    chaser = api.add_vehicle("DRIFT_CAR")
    chaser.matrix_world = quarry.matrix_world
    chaser.location += quarry.matrix_world.col[1].xyz * 15
    for obj in scene.objects:
        obj.select_set(obj in (chaser, quarry))
    bpy.context.view_layer.objects.active = quarry
    assert bpy.ops.skidpad.chase_vehicle() == {"FINISHED"}
    baked = api.bake()
    apart = np.linalg.norm(np.diff(baked.recording.position, axis=1), axis=2)
    assert progress(baked, quarry) > 100 and 6 < apart.min() < apart[100:].max() < 30
    assert not baked.recording.drive["impacts"].any() and not api.is_stale(chaser)


def test_filling_again_keeps_a_locked_copy_and_the_place_of_its_collection(scene):
    scene.frame_end, road = 4, api.add_track("OVAL")
    kept = api.fill_road(road, garage("KART"), count=2)[0]
    api.bake()
    api.lock_bake(kept)
    layers, name = bpy.context.view_layer.layer_collection.children, road.skidpad.traffic.made.name
    layers[name].holdout, before = True, layers.keys()
    fresh = api.fill_road(road, count=3)
    assert layers.keys() == before and layers[name].holdout and len(bpy.data.collections) == len(before)
    assert {kept, *fresh} <= set(road.skidpad.traffic.made.objects) & set(scene.objects)


def test_a_truck_cannot_push_a_locked_kart(scene):
    scene.frame_end = 72
    wall = api.add_vehicle("KART", location=(0, -14, 0))
    api.bake()
    api.lock_bake(wall)
    ram = api.add_vehicle("TRUCK", location=(0, 0, 0))
    ram.location.x, ram.skidpad.start_speed = 0, 8
    baked = api.bake()
    index = baked.roots.index(ram)
    assert baked.recording.drive["impacts"][-1, index] and baked.recording.position[:, index, 1].min() > -13


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"count": 900}, "room for about"),
        ({"count": 900, "formation": "GRID"}, "room for a grid of"),
        ({"lanes": 6}, "too narrow for Road Car"),
        ({"count": 10**6}, "count is 1e.06, outside"),
        ({"colour": 1}, "no setting colour"),
        ({"vehicles": "Cars"}, "must be a collection"),
    ],
)
def test_a_refusal_leaves_the_last_traffic(scene, settings, message):
    cars, road = garage("ROAD_CAR"), api.add_track("OVAL")
    api.fill_road(road, cars, count=2)
    before = roots_in(scene)
    with pytest.raises(api.SkidpadError, match=message):
        api.fill_road(road, **settings)
    assert roots_in(scene) == before and road.skidpad.traffic.count == 2

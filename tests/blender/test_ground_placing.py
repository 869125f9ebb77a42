"""Place on Ground."""

import bpy
import numpy as np
import pytest
from cars import RADIUS, base_car
from grounds import box, grid
from mathutils import Vector

from skidpad import api


def feet(car):
    return [wheel.hub.matrix_world @ Vector((0, 0, -RADIUS)) for wheel in car.skidpad.wheels]


@pytest.mark.parametrize("seed", range(8))
def test_every_wheel_lands_on_a_slope_and_the_heading_stays(scene, seed):
    random = np.random.default_rng(seed)
    unit = scene.unit_settings.scale_length = (1, 0.01)[seed % 2]
    slope = grid(size=100 / unit)
    slope.rotation_euler = random.uniform(-0.5, 0.5, 3)
    slope.scale.z = random.choice([-1, 1])
    car = base_car(location=random.uniform(-15, 15, 3) / unit)
    heading = car.rotation_euler.z = random.uniform(-3, 3)
    start, scale = car.location.copy(), car.scale.copy()
    api.place_on_ground(car.skidpad.chassis)
    normal = slope.rotation_euler.to_matrix().col[2]
    assert [foot.dot(normal) * unit for foot in feet(car)] == pytest.approx([0] * 4, abs=1e-4)
    back = car.matrix_world.col[1]
    assert np.arctan2(-back.x, back.y) == pytest.approx(heading, abs=1e-5)
    assert car.location.xy[:] == pytest.approx(start.xy[:]) and car.scale[:] == pytest.approx(scale[:])


@pytest.mark.parametrize(("start", "end"), [(0, 0), (-9, 0), (2, 0), (4, 6), (5.2, 6), (50, 6)])
def test_the_nearest_level_wins_and_an_underside_is_none(start, end):
    grid()
    box("Bridge", (10, 10, 2), (0, 0, 5))
    car = base_car(location=(0, 0, start))
    api.place_on_ground(car)
    assert car.location.z == pytest.approx(end, abs=1e-5)


def test_a_car_inside_a_block_comes_out_on_top():
    grid()
    box("Block", (10, 10, 8), (0, 0, 4))
    car = base_car()
    api.place_on_ground(car)
    assert car.location.z == pytest.approx(8)


def test_no_tyre_ends_up_in_a_bump():
    grid()
    box("Kerb", (0.5, 0.5, 0.3), (0.8, -1.3, 0))
    car = base_car(location=(0, 0, 3))
    api.place_on_ground(car)
    gaps = np.array([foot.z for foot in feet(car)]) - (0.15, 0, 0, 0)
    assert gaps.min() == pytest.approx(0, abs=1e-5) and gaps.max() < 0.1


def test_the_operator_places_the_selection_and_says_what_it_cannot():
    grid().rotation_euler.x = 0.2
    assert not bpy.ops.skidpad.place_on_ground.poll()
    near, far = base_car("Near", (0, 0, 5)), base_car("Far", (500, 0, 5))
    far.select_set(True)
    with pytest.raises(RuntimeError, match="Far has no ground"):
        bpy.ops.skidpad.place_on_ground()
    near.select_set(True)
    assert bpy.ops.skidpad.place_on_ground(align=False) == {"FINISHED"}
    assert near.rotation_euler[:] == (0, 0, 0) and far.location.z == 5
    assert near.location.z == pytest.approx(1.3 * np.tan(0.2), abs=1e-5)
    with pytest.raises(api.SkidpadError, match="Road is not part of a rigged vehicle"):
        api.place_on_ground(bpy.data.objects["Road"])


@pytest.mark.parametrize("floor", [False, True])
@pytest.mark.parametrize(("size", "heading"), [((2, 2, 2), 0), ((3, 3, 2), 0.7), ((0.3, 30, 8), 0)])
def test_a_car_in_a_prop_or_a_wall_steps_aside_and_can_drive_off(size, heading, floor):
    if floor:
        grid()
    box("Cube", size, (0, 0, 0))
    car = base_car()
    car.rotation_euler.z, car.skidpad.intent.throttle = heading, 0.3
    api.place_on_ground(car)
    assert car.location.z == pytest.approx(0, abs=1e-5) and 1 < car.location.length < 4
    assert car.rotation_euler[:] == pytest.approx((0, 0, heading), abs=1e-5)
    api.bake()
    assert api.drive_state(car, 60).speed > 1 and api.drive_state(car, 60).grounded_wheels == 4


@pytest.mark.parametrize("preset", ["KART", "MONSTER_TRUCK", "TRUCK"])
@pytest.mark.parametrize("scale", [0.4, 1])
def test_a_vehicle_of_any_size_leaves_the_startup_cube(preset, scale):
    car = api.add_vehicle(preset)
    car.scale *= scale
    box("Cube", (2, 2, 2), (0, 0, 0))
    api.place_on_ground(car)
    assert car.location.z == pytest.approx(0, abs=1e-5) and abs(car.location.x) > 1
    assert abs(api.bake().recording.position[-1, 0, 2]) < 0.05


def test_place_and_bake_moves_only_the_buried_and_takes_it_back_on_failure():
    grid()
    cars = [base_car("Car", (0, 0, 2)), base_car("Car 2", (9, 0, -0.5)), base_car("Van", (-9, 0, -4))]
    cars[2].keyframe_insert("location", frame=1)
    with pytest.raises(RuntimeError, match="hold Van in place"):
        bpy.ops.skidpad.bake_placed()
    assert [car.location.z for car in cars] == [2, -0.5, -4]
    cars[2].animation_data_clear()
    assert bpy.ops.skidpad.bake_placed() == {"FINISHED"}
    assert [car.location.z for car in cars] == pytest.approx([2, 0, 0], abs=1e-5)
    assert not api.is_stale()

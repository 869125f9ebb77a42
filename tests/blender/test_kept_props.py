"""Lock and Re-Bake From hold props to their keys."""

import grounds
import numpy as np
import pytest
from cars import base_car, world_matrices

from skidpad import api

FRAMES = range(1, 73)


@pytest.fixture
def crates(scene):
    scene.frame_end = FRAMES[-1]
    grounds.grid(size=400)
    places = [(0.3, -8, 0.4), (0.1, -8, 1.2), (30, 0, 0.4)]
    return api.make_props([grounds.box("Crate", (0.8,) * 3, place) for place in places], mass=20)


@pytest.fixture
def car():
    root = base_car()
    root.skidpad.start_speed = 10
    return root


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ"])
def test_a_re_bake_keeps_props_up_to_its_frame_and_they_fly_on_from_there(crates, car, mode):
    crates[1].rotation_mode = mode
    api.bake()
    before = world_matrices(crates, FRAMES)
    for crate in crates:
        crate.skidpad.prop.mass, crate.skidpad.prop.friction = 400, 1.5
    api.bake(from_frame=24)
    after = world_matrices(crates, FRAMES)
    assert np.abs(before[23] - before[0]).max() > 2
    assert after[:24] == pytest.approx(before[:24], abs=1e-4)
    assert after[24, :, :3, 3] == pytest.approx(before[24, :, :3, 3], abs=0.05)
    assert np.abs(after[-1] - before[-1]).max() > 0.5


def test_with_no_vehicle_a_re_bake_keeps_them_too(scene, crates):
    crates[2].location.z = 30
    api.bake()
    scene.gravity = 0, 0, 0
    api.bake(from_frame=25)
    heights = world_matrices(crates[2:], [25, 49])[:, 0, 2, 3]
    assert heights == pytest.approx([30 - 9.81 / 2, 30 - 9.81 * 1.5], abs=0.25)


def test_bake_and_clear_leave_a_locked_prop_alone(crates, car):
    with pytest.raises(api.SkidpadError, match="Crate has no bake to lock"):
        api.lock_bake(crates[0])
    api.bake()
    before = world_matrices(crates, FRAMES)
    for crate in (crates[0], crates[2]):
        api.lock_bake(crate)
    car.location.x = 30
    car.location.y = 8
    api.bake()
    assert not api.is_stale()
    assert world_matrices(crates[::2], FRAMES) == pytest.approx(before[:, ::2], abs=1e-6)
    assert np.abs(world_matrices(crates[1:2], [72])[0, 0] - before[-1, 1]).max() > 0.5
    api.clear_bake()
    assert world_matrices(crates[::2], FRAMES) == pytest.approx(before[:, ::2], abs=1e-6)
    api.lock_bake(crates[0], False)
    api.clear_bake()
    assert world_matrices(crates[:1], [72])[0, 0] == pytest.approx(before[0, 0], abs=1e-3)

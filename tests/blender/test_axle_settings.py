"""Track Width, and an axle's telemetry from the API and in a CSV file."""

import csv

import bpy
import numpy as np
import pytest
from cars import base_car

from skidpad import api
from skidpad.scene.vehicles import stored_vehicle


def across(root, axle):
    return sorted(wheel.hub[0] for wheel in stored_vehicle(root).wheels if wheel.axle == axle)


def test_track_width_moves_both_sides_of_one_axle():
    root = base_car()
    front, rear = root.skidpad.axles
    before = rear.track_width
    front.track_width = 2.2
    assert across(root, 0) == pytest.approx([-1.1, 1.1]) and rear.track_width == before
    front.track_width = 0  # dragged too far, and back
    front.track_width = 1.5
    assert across(root, 0) == pytest.approx([-0.75, 0.75], abs=1e-6)


def test_twin_wheels_keep_their_gap_and_a_lone_wheel_has_no_track():
    root = base_car()
    outer = root.skidpad.wheels[2].hub.location.copy()
    for side in (1, -1):
        api.add_generated_wheel(root, (side * (abs(outer.x) - 0.3), outer.y, outer.z), 0.35, 0.2)
    root.skidpad.axles[1].track_width = 2
    assert across(root, 1) == pytest.approx([-1, -0.7, 0.7, 1])
    axle = api.add_vehicle("SPORT_BIKE").skidpad.axles[0]
    axle.track_width = 1
    assert axle.track_width == 0


def test_a_solid_axle_stretches_from_tyre_to_tyre_with_the_feet_of_its_springs():
    root = api.add_vehicle("TRAIL_RIG")
    housing, foot = (bpy.data.objects[f"{root.name} {n}"] for n in ("Housing Rear", "Spring Rear Left Mount"))

    def reaches():
        bpy.context.view_layer.update()
        return np.array([housing.dimensions.x / 2, foot.matrix_world.translation.x])

    rear, tyre = root.skidpad.axles[1], root.skidpad.wheels[-1].width
    track, before = rear.track_width, reaches()
    rear.track_width = track + 0.6
    assert reaches() == pytest.approx(before * (track + 0.6 - tyre) / (track - tyre))
    assert (track + 0.6 - tyre) / 2 < reaches()[0] < (track + 0.6) / 2  # it ends inside the wheel
    rear.track_width = 0
    rear.track_width = track
    assert reaches() == pytest.approx(before, rel=1e-3)


def test_the_api_and_the_table_give_an_axles_telemetry(scene, tmp_path):
    scene.frame_end, root = 48, api.add_vehicle("TRAIL_RIG")
    with pytest.raises(api.SkidpadError, match="bake it first"):
        api.axle_telemetry(root, 0)
    root.skidpad.start_speed = 10
    api.set_intent(root, throttle=0.3, steer=0.4)
    api.bake()
    front, axle = api.axle_telemetry(root, 0, frame=40), root.skidpad.axles[0]
    scene.frame_set(40)
    assert front.articulation == pytest.approx(-axle.carrier.matrix_local.to_euler().y, abs=1e-4)
    assert front.anti_roll_force > 50 and front.steer_angle > 0.05 and front.grounded_wheels == 2

    api.export(tmp_path / "drive.csv")
    row = list(csv.DictReader((tmp_path / "drive.csv").read_text("utf-8-sig").splitlines()))[39]
    assert float(row["axle_0_articulation [rad]"]) == pytest.approx(front.articulation)
    assert float(row["axle_0_anti_roll_force [N]"]) == pytest.approx(front.anti_roll_force)
    assert float(row["drive_torque [N·m]"]) == pytest.approx(api.drive_state(root, 40).drive_torque)
    for bad, words in [({"axle": 2}, r"axles \[0, 1\]"), ({"axle": 0, "frame": float("nan")}, "finite")]:
        with pytest.raises(api.SkidpadError, match=words):
            api.axle_telemetry(root, **bad)

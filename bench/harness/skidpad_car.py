"""Skidpad's own car on the course."""

import dataclasses

import bpy
import numpy as np

from skidpad import api, sim

from . import course

# At full throttle and full steer, these hold the course's speed and circle.
_CONTROLLER = {
    "top_speed": 1.05 * course.SPEED,
    "max_steer_angle": course.STEER_ANGLE,
    "steer_at_top_speed": course.STEER_ANGLE,
}
FULL_LEFT = sim.Intent(throttle=1, steer=-1)


def vehicle():
    """The car for the simulator alone, with the peers' wheels and body."""
    wheels = [sim.Wheel(hub=hub, radius=course.WHEEL_RADIUS) for hub in course.HUBS]
    corners = [
        np.array((0, 0, course.BODY_HEIGHT)) + side * np.array(course.BODY_SIZE) / 2 for side in (-1, 1)
    ]
    car = sim.sized_vehicle(wheels, corners)
    car.controller = dataclasses.replace(car.controller, **_CONTROLLER)
    car.start.start_speed = course.SPEED
    return car


def vehicle_with_everything():
    """That car with an engine, limited differentials and every aid. Its one gear tops out near the speed."""
    car = vehicle()
    car.controller = dataclasses.replace(
        sim.with_preset(car.controller, "V6"),
        gears=[5.75],
        differential="LIMITED",
        counter_steer=0.3,
        steer_ease=6,
        steer_return=10,
        air_control=4,
        recover_after=3,
    )
    return car


def add_keyed_car():
    """The built-in car, with curves on throttle and steer that never stand still, as an artist's are."""
    root = api.add_vehicle("ROAD_CAR")
    for name, value in _CONTROLLER.items():
        setattr(root.skidpad.controller, name, value)
    intent = root.skidpad.intent
    for second in range(0, course.SECONDS + 1, 5):
        intent.throttle, intent.steer = (1.0, -1.0) if second % 2 else (0.8, -0.9)
        for name in ("throttle", "steer"):
            intent.keyframe_insert(name, frame=1 + second * course.FPS)
    bpy.context.view_layer.update()
    return root


def baked_positions(root):
    """Where the keys put the chassis, each second."""
    scene, positions = bpy.context.scene, []
    for frame in range(scene.frame_start, scene.frame_end + 1, course.FPS):
        scene.frame_set(frame)
        positions.append(tuple(root.skidpad.chassis.matrix_world.translation))
    scene.frame_set(scene.frame_start)
    return positions

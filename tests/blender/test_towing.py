"""Hitch and Unhitch, and how a train bakes."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from skidpad import api


def add(preset, location):
    return api.add_vehicle(preset, location)


def select(*roots):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in roots)
    bpy.context.view_layer.objects.active = roots[-1]


def widest_gap(scene, tower, trailer):
    gaps = []
    for frame in range(1, scene.frame_end, 7):
        scene.frame_set(frame)
        point = tower.skidpad.chassis.matrix_world @ Vector(tower.skidpad.controller.tow_point)
        gaps.append(
            (
                point - trailer.skidpad.chassis.matrix_world @ Vector(trailer.skidpad.controller.coupling)
            ).length
        )
    return max(gaps)


@pytest.mark.parametrize(
    ("tower", "trailer"),
    [
        ("SEMI_TRACTOR", "SEMI_TRAILER"),
        ("PICKUP", "BOX_TRAILER"),
        ("SEMI_TRACTOR", "BOX_TRAILER"),
        ("TRUCK", "ROAD_CAR"),
    ],
)
def test_hitch_joins_two_rigs_in_one_click(scene, tower, trailer):
    trailer, tower = add(trailer, (30, 5, 0)), add(tower, (0, 0, 0))
    tower.rotation_euler.z = 0.7
    select(trailer, tower)
    assert bpy.ops.skidpad.hitch() == {"FINISHED"}
    assert trailer.parent == tower and widest_gap(scene, tower, trailer) < 1e-4
    tower.skidpad.intent.throttle, tower.skidpad.intent.steer = 0.6, 0.3
    baked = api.bake()
    assert widest_gap(scene, tower, trailer) < 0.005
    assert np.ptp(baked.recording.position[:, baked.roots.index(trailer)], axis=0).max() > 10
    assert baked.recording.wheels["contact"][0].all()


def test_trailers_chain_and_move_with_their_tower(scene):
    first, second, car = (
        add("BOX_TRAILER", (9, 0, 0)),
        add("BOX_TRAILER", (18, 0, 0)),
        add("PICKUP", (0, 0, 0)),
    )
    api.hitch(first, car)
    api.hitch(second, car)
    assert (first.parent, second.parent) == (car, first)
    car.location.x, car.scale = 40, (0.5, 0.5, 0.5)
    car.skidpad.intent.throttle = 0.5
    api.bake()
    assert widest_gap(scene, first, second) < 0.005
    with pytest.raises(api.SkidpadError, match="itself or to a trailer that it tows"):
        api.hitch(car, second)


def test_unhitch_leaves_the_trailer_standing_where_it_was(scene):
    trailer, car = add("BOX_TRAILER", (9, 0, 0)), add("ROAD_CAR", (0, 0, 0))
    select(trailer)
    bpy.ops.skidpad.hitch()
    place = trailer.matrix_world.translation.copy()
    bpy.ops.skidpad.unhitch()
    assert not bpy.ops.skidpad.unhitch.poll()
    car.skidpad.intent.throttle = 1
    api.bake()
    scene.frame_set(scene.frame_end)
    assert (trailer.skidpad.chassis.matrix_world.translation - place).length < 0.1


def test_a_hub_that_leaves_its_beam_stands_upright_again(scene):
    root = add("TRAIL_RIG", (0, 0, 0))
    root.skidpad.intent.throttle = root.skidpad.intent.steer = 1
    api.bake()
    scene.frame_set(100)
    hub = root.skidpad.wheels[0].hub
    assert abs(hub.delta_rotation_euler.y) > 0.005
    root.skidpad.axles[0].solid = False
    api.bake()
    assert hub.delta_rotation_euler[:] == (0, 0, 0) and hub.delta_location.x == 0

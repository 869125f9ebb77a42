"""A bake pauses in every long part, and stopping it there leaves the scene as it was."""

import bpy
import pytest
from cars import all_keys
from mathutils import Vector
from test_fill_road import garage
from test_prop_scenes import box

from skidpad import api
from skidpad.scene.bake import reading, simulating, writing
from skidpad.sim.work import completed

GROUPS = {"skidpad", "cycles"}  # Blender 4.3 lists these among the custom properties once they are read


def bake_in_steps():
    shot = yield from reading.read_shot_to_bake.steps(bpy.context)
    run = yield from simulating.simulated(shot, "Simulating")
    return (yield from writing.finish.steps(run))


def state():
    objects = {
        obj.name: (
            obj.rotation_mode,
            obj.matrix_basis.copy(),
            set(obj.keys()) - GROUPS,
            obj.skidpad.bake.stamp,
        )
        for obj in bpy.data.objects
    }
    return all_keys(), objects, len(bpy.data.actions), len(bpy.data.scenes), bpy.context.scene.frame_current


@pytest.mark.parametrize("baked_before", [False, True])
def test_a_busy_shot_can_be_stopped_in_each_part_and_ends_as_the_plain_bake_does(scene, baked_before):
    scene.frame_end = 60
    road = api.add_track("CIRCUIT", width=16)
    roots = api.fill_road(road, garage("ROAD_CAR"), count=3)
    api.add_mark(roots[0], location=roots[0].matrix_world @ Vector((0, -20, 0)), frame=50)
    above = roots[1].location + Vector((0, 0, 30))
    api.make_props([box("Crate", above, (1, 1, 1))])
    api.add_agent(box("Person", roots[2].matrix_world @ Vector((3, 0, 0.9)), (0.5, 0.3, 1.8)))
    lift = box("Lift", (0, 0, -50), (1, 1, 1))
    lift.keyframe_insert("location", frame=1)
    if baked_before:
        api.bake()
        roots[1].skidpad.ai.max_speed = 5
    roots[2].skidpad.chassis.rotation_mode = "ZYX"
    scene.frame_set(30)
    before, stopped_in = state(), []
    while True:
        work = bake_in_steps()
        step = next(step for step in work if step.doing.partition(":")[0] not in stopped_in)
        work.close()
        assert state() == before, step
        stopped_in.append(step.doing.partition(":")[0])
        if not step.can_stop:
            break
    parts = {"Reading vehicles", f"Rehearsing {roots[0].name}", "Planning walks", "Rehearsing for the agents"}
    assert parts | {"Simulating", "Keying vehicles", "Keying props", "Keying walks"} <= set(stopped_in)
    completed(bake_in_steps())
    sliced = all_keys()
    assert sliced != before[0]
    api.clear_bake()
    api.bake()
    assert all_keys() == sliced

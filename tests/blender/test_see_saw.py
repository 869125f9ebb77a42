"""What a new joint guesses from the shapes, and what it passes through."""

import bpy
import grounds
import numpy as np
import pytest
from cars import path_of
from mathutils import Matrix, Vector

from skidpad import api


@pytest.mark.parametrize(
    ("size", "centre", "axis"),
    [
        ((2, 8, 0.1), (0, 0, 0), 0),  # a see-saw
        ((8, 2, 0.1), (0, 0, 0), 1),
        ((2, 8, 0.1), (0, 4, 0), 0),  # a drawbridge
        ((2, 8, 0.1), (1, 0, 0), 1),  # a lid
        ((4, 4, 0.1), (0, 0, 0), 2),  # a turntable
        ((1, 0.05, 2), (0.5, 0, 1), 2),  # a door
    ],
)
@pytest.mark.parametrize("y_is_up", [False, True])
def test_a_hinge_lies_where_such_a_thing_has_one(size, centre, axis, y_is_up):
    thing, turn = grounds.box("Thing", size, (0, 0, 3)), Matrix.Rotation(np.pi / 2 * y_is_up, 4, "X")
    thing.data.transform(turn.inverted() @ Matrix.Translation(centre))
    thing.rotation_euler = turn.to_euler()
    along = api.add_joint(thing).matrix_world.to_3x3() @ Vector((0, 0, 1))
    assert np.abs(along) == pytest.approx(np.eye(3)[axis], abs=1e-5)


@pytest.mark.parametrize("anchor", ["Trestle", "Field"])
def test_it_passes_through_its_trestle_and_lands_on_the_field(scene, anchor):
    scene.frame_end = 72
    grounds.grid("Field", 60)
    if anchor == "Trestle":
        grounds.box("Trestle", (1.5, 0.6, 1.02), (0, 0, 0.51))
    plank = grounds.box("Plank", (2, 8, 0.1), (0, 0, 1))
    hinge = api.add_joint(plank, bpy.data.objects[anchor])
    api.make_props(grounds.box("Weight", (0.5, 0.5, 0.5), (0, -3, 1.31)), mass=100)
    api.bake()
    assert api.joint_value(hinge, 72) == pytest.approx(np.arcsin(0.95 / 4), abs=0.01)
    if anchor == "Trestle":
        plank.location.z, hinge.skidpad.joint.collide = 1.07, True
        bpy.data.objects["Weight"].location.z += 0.07
        api.bake()
        assert abs(api.joint_value(hinge, 72)) < 0.02


def test_agents_still_walk_round_a_post_that_holds_a_gate():
    grounds.grid("Field", 30)
    api.add_joint(grounds.box("Gate", (2, 0.1, 1), (2, 0, 1)), grounds.box("Post", (2, 2, 2), (0, 0, 1)))
    walker = api.add_agent(grounds.box("Walker", (0.4, 0.4, 1.7), (0, 4, 0.85)))
    api.move_to(walker, (0, -4, 0), frame=1)
    api.bake()
    path = path_of(walker, range(1, 250, 4))
    assert path[-1, 1] < -3 and np.abs(path[:, :2]).max(axis=1).min() > 1

"""The modelling toolkit and the built-in models, without Blender."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skidpad import sim
from skidpad.geometry import models
from skidpad.geometry.models import shapes, wheels
from skidpad.geometry.models.decals import Canvas
from skidpad.geometry.models.mesh import Finish, both_sides
from skidpad.sim.vehicle.kinds import CHARACTERS

lengths = st.floats(0.05, 3)


def volume(mesh):
    a, b, c, d = np.moveaxis(mesh.vertices[mesh.quads], 1, 0)
    return (np.vdot(a, np.cross(b, c)) + np.vdot(a, np.cross(c, d))) / 6


@pytest.mark.parametrize("kind", sim.Kind.__members__)
def test_each_kind_has_a_sound_model_with_its_lamps_at_the_right_ends(kind):
    model = models.built_in(kind)
    body = model.body
    assert np.isfinite(body.vertices).all()
    assert np.array_equal(np.unique(body.quads), np.arange(len(body.vertices)))
    assert body.vertices[:, 2].min() > 0.03
    assert model.axles[0].y == pytest.approx(-model.axles[-1].y, abs=1e-6)

    def along(finish):
        return body.vertices[body.quads[body.finishes == finish], 1]

    form = CHARACTERS[sim.Kind[kind]].form
    ahead, behind = (0, 0) if form == sim.Form.TWO_WHEELER else (model.axles[0].y, model.axles[-1].y)
    assert along(Finish.TAIL_LAMP).min() > behind
    if form != sim.Form.TRAILER:
        assert along(Finish.HEADLAMP).min() < ahead
    if form != sim.Form.TWO_WHEELER:
        assert along(Finish.REVERSING_LAMP).min() > behind
    assert all(np.isfinite(part.mesh.vertices).all() for part in model.parts if part.mesh)


@settings(max_examples=25)
@given(lengths, lengths, lengths)
def test_solids_face_outwards_and_have_their_volume(x, y, z):
    block = shapes.block((5, 1, 2), (x, y, z), Finish.TRIM, 0.002)
    assert volume(block) == pytest.approx(x * y * z, rel=0.01)
    assert volume(both_sides(block.turned("y", 30))) == pytest.approx(2 * x * y * z, rel=0.01)
    bar = shapes.tube([(0, 0, 0), (x, y, z)], 0.1, Finish.TRIM, sides=64)
    assert volume(bar) == pytest.approx(np.pi * 0.01 * np.linalg.norm((x, y, z)), rel=0.01)


@settings(max_examples=15)
@given(lengths, lengths, st.sampled_from([wheels.SLICK, wheels.ROAD, wheels.ALL_TERRAIN, wheels.CHEVRON]))
def test_a_wheel_has_the_radius_and_width_asked_for(radius, width, tread):
    points = wheels.wheel(radius, width, wheels.WheelStyle(tread)).vertices
    assert np.hypot(points[:, 1], points[:, 2]).max() == pytest.approx(radius, rel=0.002)
    assert np.ptp(points[:, 0]) == pytest.approx(width)


def test_a_decal_lies_on_the_near_side_of_its_body_even_when_drawn_past_the_edge():
    angle = np.linspace(0, np.pi, 60)
    ball = shapes.lathe(np.c_[np.cos(angle), np.sin(angle)], Finish.PAINT, 120)
    points = Canvas(ball, "front").panel((0.2, 1.2), (-0.2, 0.3), Finish.HEADLAMP, lift=0.01).vertices
    assert np.linalg.norm(points, axis=1) == pytest.approx(1.004, abs=0.008)
    assert points[:, 1].max() < 0

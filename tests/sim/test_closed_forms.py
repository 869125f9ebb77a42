"""The simulator against textbook results. Those that give a figure are shared with docs/validation.md."""

import numpy as np
import pytest
from scenes import TRACK, G, axis, bare_car, drive, plane, roll, sized_car, wheels_at
from validation.closed_forms import CLOSED_FORMS, RIGID, arcade_turn_radii

from skidpad import sim


@pytest.mark.parametrize("measure", [*CLOSED_FORMS, arcade_turn_radii])
def test_closed_form(measure):
    figures = list(measure())
    assert figures and [figure for figure in figures if not figure.holds] == []


@pytest.mark.parametrize("height", [0.8, 1.3])
@pytest.mark.parametrize(("share", "tips"), [(0.97, False), (1.03, True)])
def test_tipping_threshold_on_a_tilt_table(height, share, tips):
    car = bare_car(centre_of_mass=(0, 0, height), side_friction=3, forward_friction=3, settle=False, **RIGID)
    result = drive(car, 6, plane(), gravity=(G * share * TRACK / (2 * height), 0, -G))
    assert result.drive["overturned"].any() == tips
    assert tips or np.abs(roll(result)).max() < 2e-3


def test_a_spinning_body_keeps_its_angular_momentum():
    simulation = sim.Simulation([bare_car(position=(0, 0, 500))], sim.Ground([plane()]))
    simulation.state.bodies["spin"] = (2, 1, 0.5)

    def momentum():
        body = simulation.state.bodies[0]
        return body["axes"].T @ (simulation.model.bodies["inertia"][0] * (body["axes"] @ body["spin"]))

    before = momentum()
    result = simulation.run(np.arange(30) / 10)
    assert np.linalg.norm(momentum() - before) < 0.03 * np.linalg.norm(before)
    assert axis(result, (0, 0, 1))[:, 2].min() < 0


@pytest.mark.parametrize("ys", [(-2, 0.5, 2), (-3, -1.5, 1, 3)])
def test_more_axles_stand_level_and_carry_the_weight(ys):
    car = sized_car(wheels=wheels_at(*ys), settle=False)
    result = drive(car, 2, plane())
    assert result.wheels["load"][-1].sum() == pytest.approx(car.body.mass * G, rel=1e-3)
    assert np.abs(result.travel[-1]).max() < 1e-4

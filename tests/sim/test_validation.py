"""The scenarios and bounds of docs/validation.md."""

import numpy as np
import pytest
from scenes import drive, plane
from validation import cars, drives, manual

# The page gives the physics behind each of these. One that starts to hold must leave the list and the text.
EXPLAINED = {
    "held_slide": ["The held slide gains speed"],
    "stability": ["Full brake at steer 0.8: stability at least halves the slide"],
}


@pytest.fixture
def multibody():
    pytest.importorskip("vehiclemodels", reason="needs the `validate` dependency group")
    from validation import multibody

    return multibody


@pytest.mark.parametrize("scenario", manual.SCENARIOS)
def test_the_manuals_figures_and_orderings(scenario):
    missed = [result for result in scenario() if not result.holds]
    assert [result.label for result in missed] == EXPLAINED.get(scenario.__name__, []), missed


def test_circles_and_step_steers_match_the_multi_body_model(multibody):
    for name in multibody.CARS:
        for level in multibody.LEVELS:
            reached = np.radians(multibody.theirs(name, level).yaw_rate[-1]) * multibody.SPEED / 9.81
            assert reached == pytest.approx(level, rel=0.01)
            worst = np.abs(multibody.errors(name, level)).max(axis=1)
            assert (worst <= multibody.TOLERANCES).all(), (name, level, worst)


@pytest.mark.usefixtures("multibody")
def test_the_page_is_up_to_date():
    from validation import page

    text = page.PAGE.read_text(encoding="utf-8")
    lines = zip(text.splitlines(), page.refreshed(text).splitlines(), strict=True)
    assert [pair for pair in lines if not page.agree(*pair)] == [], "run `python tools/dev.py validate`"
    assert not page.agree("| Stop | 31.8 m |", "| Stop | 32.8 m |")


@pytest.mark.parametrize("counter_steer", [0, 1])
def test_stability_holds_a_slide_without_flapping_the_wheels(counter_steer):
    result = drives.held_slide("0.25 s ahead", counter_steer, True)
    assert result.drive["stabilizing"][result.times > 2.5].all()
    assert np.degrees(np.abs(np.diff(result.drive["steer_angle"][result.times > 2.5, 0])).sum()) < 8


def test_the_flywheel_does_not_spin_the_wheels_at_the_end_of_a_stop():
    assert drives.road_stop(False).wheels["slip_ratio"].max() < 0.05
    reversing = drive(cars.road_car(start_speed=10), 4, plane(), rate=240, throttle=-0.4)
    assert reversing.drive["speed"][-1, 0] < -3
    assert np.abs(reversing.wheels["slip_ratio"]).max() < 0.15


def test_a_downshift_in_a_bend_does_not_snatch_at_the_wheels():
    result = drives.swerve(1, 0, True, 0)
    assert result.drive["gear"][-1, 0] < result.drive["gear"][0, 0]
    assert result.wheels["slip_ratio"].min() > -0.06

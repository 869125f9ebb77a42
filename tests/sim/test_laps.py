"""Every built-in vehicle on the sample circuits."""

from functools import cache

import numpy as np
import pytest
from laps import LIMIT, built_in, lap, point_mass_seconds, route_of
from scenes import rate_of

from skidpad import sim
from skidpad.geometry import tracks

FILES = {
    "spa": "tum-spa/Spa.csv",
    "suzuka": "tum-suzuka/Suzuka.csv",
    "monaco": "geojson-monaco/mc-1929.geojson",
}
read = cache(tracks.read_track)
pytestmark = pytest.mark.parametrize("name", FILES)
CARS = [kind for kind in sim.Kind if kind <= sim.Kind.TRUCK]
OTHERS = [kind for kind in sim.Kind if kind not in CARS and not kind.name.endswith("TRAILER")]
each_car = pytest.mark.parametrize("kind", CARS, ids=lambda kind: kind.name)


def lap_of(samples, name, kind, **ai):
    return lap(built_in(kind), route_of(read(samples / "tracks" / FILES[name])), **ai)


@each_car
def test_with_default_settings_no_wheel_leaves_the_road(samples, name, kind):
    assert lap_of(samples, name, kind).clearance() > 0


@each_car
def test_at_the_calm_pace_it_holds_its_line_with_no_weave(samples, name, kind):
    done = lap_of(samples, name, kind, pace=0)
    assert np.sqrt(np.mean(done.errors**2)) < 0.15
    assert np.abs(done.errors).max() < 0.5
    assert np.sqrt(np.mean(rate_of(done.result, done.result.drive["path_error"][:, 0]) ** 2)) < 0.05


@each_car
def test_at_the_limit_it_is_within_8_percent_of_a_point_mass(samples, name, kind, request):
    done = lap_of(samples, name, kind, **LIMIT)
    assert done.clearance() > 0
    if (name, kind.name) == ("monaco", "TRUCK"):
        assert done.seconds < 1.1 * point_mass_seconds(done)
        reason = "a point mass has no tandem axle to drag round hairpins; see docs/validation.md"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    assert done.seconds < 1.08 * point_mass_seconds(done)


@pytest.mark.parametrize("kind", OTHERS, ids=lambda kind: kind.name)
def test_off_roaders_tanks_and_two_wheelers_stay_on_the_road_and_upright(samples, name, kind):
    for pace in ({}, LIMIT) if name != "spa" else (LIMIT,):
        done = lap_of(samples, name, kind, **pace)
        assert done.clearance() > 0
        assert not done.result.drive["overturned"].any()

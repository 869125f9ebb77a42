"""Detection on seeded vehicles, as built and in disguise."""

import numpy as np
import pytest
from disguises import AS_IT_IS, disguised, split_at_seams
from generated_vehicles import ALL_KINDS, generate

from skidpad.geometry.detection import detect


def roles_found(found, parts):
    """The role that detection gives each vertex, in the order of the parts."""
    selections = {"scenery": [found.scenery], "idler": [idler.spinning for idler in found.idlers]}
    selections["steering"] = [found.steering_wheel.turning] if found.steering_wheel else []
    for number, wheel in enumerate(found.wheels):
        selections |= {("spinning", number): [wheel.spinning], ("carried", number): [wheel.carried]}
    roles = [np.full(len(part.vertices), "body", dtype="U20") for part in parts]
    for role, group in selections.items():
        for index, vertices in (item for selection in group for item in selection.items()):
            chosen = slice(None) if vertices is None else vertices
            assert (roles[index][chosen] == "body").all(), "a vertex has two roles"
            roles[index][chosen] = str(role)
    return np.concatenate(roles)


def check(vehicle, parts, placement):
    found = detect(parts)
    assert (found.layout, len(found.wheels)) == (vehicle.layout, len(vehicle.wheels))
    assert found.up @ placement.direction([0, 0, 1]) > 0.999
    assert found.forward @ placement.direction([0, -1, 0]) > 0.999, found.forward_cues
    for wheel, (hub, axis, radius) in zip(found.wheels, vehicle.wheels, strict=True):
        miss = np.linalg.norm(wheel.hub - placement.point(hub)) / placement.scale
        assert miss < 0.05 * radius
        assert wheel.radius / placement.scale == pytest.approx(radius, rel=0.03)
        off_axis = np.linalg.norm(np.cross(wheel.hub - placement.point(hub), wheel.axis)) / placement.scale
        wobble = radius * np.linalg.norm(wheel.axis - placement.direction(axis))
        assert 2 * max(off_axis, wobble) < 0.001, "run-out"
    expected = np.repeat(
        [str(role) for role in vehicle.roles], [len(part.vertices) for part in vehicle.parts]
    )
    actual = roles_found(found, parts)
    wrong = expected != actual
    assert not wrong.any(), set(zip(expected[wrong].tolist(), actual[wrong].tolist(), strict=True))
    return found


def check_seed(kind, seed):
    vehicle = generate(kind, seed)
    if seed % 3 == 0:
        assert check(vehicle, vehicle.parts, AS_IT_IS).unit_name == ""
        return
    if seed % 6 == 2:
        vehicle.parts = [split_at_seams(part) for part in vehicle.parts]
    check(vehicle, *disguised(vehicle.parts, np.random.default_rng(seed), join=seed % 3 == 2))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ALL_KINDS)
def test_generated_vehicle(kind, seed):
    check_seed(kind, seed)

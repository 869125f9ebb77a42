"""A rig with a part gone or a size of nothing is refused by name, and can be mended."""

import bpy
import pytest
from cars import all_keys, base_car, path_of

from skidpad import api


@pytest.fixture
def car():
    root = base_car()
    root.skidpad.intent.throttle = 0.5
    bpy.context.scene.frame_end = 24
    api.bake()
    return root


@pytest.mark.parametrize(
    "harm",
    [
        lambda tyre: bpy.data.batch_remove([tyre]),
        lambda tyre: tyre.users_collection[0].objects.unlink(tyre),
        lambda tyre: setattr(tyre, "parent", None),
        lambda tyre: setattr(tyre, "scale", (0, 0, 0)),
    ],
)
def test_a_wheel_without_its_mesh_is_named(car, harm):
    keys = all_keys()
    harm(bpy.data.objects["Car Tyre Rear Left"])
    with pytest.raises(api.SkidpadError, match="Car, wheel Rear Left: its mesh"):
        api.bake()
    assert all_keys() == keys
    api.remove_wheel(car, 2)
    assert len(car.skidpad.wheels) == 3


def test_a_hidden_wheel_still_carries_the_vehicle(car):
    keys, tyre = all_keys(), bpy.data.objects["Car Tyre Rear Left"]
    tyre.hide_viewport = tyre.hide_render = True
    api.bake()
    assert all_keys() == keys


@pytest.mark.parametrize("value", [0, -1])
@pytest.mark.parametrize(
    ("group", "field"), [("wheels[1]", "radius"), ("wheels[1]", "width"), ("body", "mass")]
)
def test_a_size_or_mass_of_nothing_is_named_and_not_clamped(car, group, field, value):
    keys = all_keys()
    setattr(car.skidpad.path_resolve(group), field, value)
    with pytest.raises(api.SkidpadError, match=f"{field} is 0"):
        api.bake()
    assert all_keys() == keys


def test_power_curves_name_a_wheel_of_no_size(car):
    api.apply_drivetrain_preset(car, "V8")
    for wheel in car.skidpad.wheels:
        wheel.radius = 0
    with pytest.raises(api.SkidpadError, match="radius is 0"):
        api.power_curves(car)


@pytest.mark.parametrize(("field", "value"), [("radius", 0), ("axle", 7)])
def test_removing_a_wheel_with_a_wrong_field_mends_the_rig(car, field, value):
    setattr(car.skidpad.wheels[3], field, value)
    api.remove_wheel(car, 3)
    api.bake()
    assert path_of(car.skidpad.chassis, [24])[0, 1] < -0.2


def test_remove_wheel_names_a_deleted_chassis(car):
    bpy.data.objects.remove(car.skidpad.chassis)
    with pytest.raises(api.SkidpadError, match="the chassis was deleted"):
        api.remove_wheel(car, 0)
    assert len(car.skidpad.wheels) == 4

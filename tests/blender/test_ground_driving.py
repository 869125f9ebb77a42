"""The ground as the simulator and a bake meet it."""

import bpy
import numpy as np
import pytest
from cars import base_car, key_intent, path_of
from grounds import ball, box, collection_of, grid, instance_of, shaded

from skidpad import api


def test_the_ground_is_kept_and_so_are_its_meshes():
    road, kit = grid(), collection_of(box(), linked=False)
    instance_of(kit, "Near", (2, 0, 0))
    instance_of(kit, "Far", (6, 0, 0))
    ground = api.read_ground()
    meshes = {placement.mesh for placement in ground.placements}
    assert len(meshes) == 2 and api.read_ground() is ground
    road.location.z = 0.25
    api.set_surface(road, "ICE")
    ground = api.read_ground()
    assert {placement.mesh for placement in ground.placements} == meshes
    hits = [ground.raycast((x, 0.1, 5), (0, 0, -1), 10) for x in (0, 6)]
    assert [(hit.name, hit.distance) for hit in hits] == [("Road", 4.75), ("Far", 4.5)]


def driven(car, scene):
    scene.frame_end = 72
    key_intent(car, "throttle", {1: 1})
    bpy.context.view_layer.objects.active = car
    bpy.ops.skidpad.bake()
    return path_of(car.skidpad.chassis, [72])[0]


def test_a_car_drives_on_a_curve_road_and_through_fog_a_card_and_a_dome(scene):
    bpy.ops.curve.primitive_nurbs_path_add(radius=50, rotation=(0, 0, np.pi / 2), location=(0, 0, 2))
    curve = bpy.context.object.data
    curve.extrude = 4
    for point in curve.splines[0].points:
        point.tilt = np.pi / 2
    shaded(box("Fog", (10, 6, 10), (0, -6, 2)), "ShaderNodeVolumePrincipled", "Volume")
    shaded(box("Card", (6, 0.02, 4), (0, -4, 3)), "ShaderNodeEmission")
    ball("Sky", 12, (0, 5, 2))
    car = base_car(location=(0, 0, 5))
    api.place_on_ground(car)
    end = driven(car, scene)
    assert end[1] < -9 and end[2] == pytest.approx(2, abs=0.1)


def test_ice_is_as_slippery_by_material_or_paint_as_by_object(scene):
    road, car = grid(size=200), base_car()
    tarmac = driven(car, scene)
    api.set_surface(road, "ICE")
    ice = driven(car, scene)
    assert 0 < -ice[1] < -tarmac[1] / 2
    api.set_surface(road, None)
    material = shaded(road)
    api.set_surface(material, "ICE")
    assert driven(car, scene) == pytest.approx(ice, abs=1e-3)
    api.set_surface(material, None)
    road.vertex_groups.new(name="Frost").add(range(25), 1, "REPLACE")
    api.paint_surface(road, "Frost", "ICE")
    assert driven(car, scene) == pytest.approx(ice, abs=1e-3)

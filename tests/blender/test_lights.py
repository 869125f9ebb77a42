import bmesh
import bpy
import numpy as np
import pytest
from cars import base_car, key_intent, mesh_object
from effect_scenes import data_names, evaluated, road, rolling_car
from mathutils import Matrix

from skidpad import api
from skidpad.scene.effects import emission, following, light_state

STATE_LISTS = ("HEADLIGHTS", "HIGH_BEAMS", "ACCESSORY_LIGHTS", "TAIL_LIGHTS")
TABLE = {"OFF": (0, 0, 0, 0), "MAIN": (1, 0, 0, 1), "HIGH_BEAM": (1, 1, 0, 1), "ACCESSORIES": (1, 0, 1, 1)}


def own_light(root, name="Mine", watts=70):
    obj = bpy.data.objects.new(name, bpy.data.lights.new(name, "POINT"))
    obj.data.energy, obj.parent = watts, root.skidpad.chassis
    bpy.context.scene.collection.objects.link(obj)
    return obj


def listed_light(root, name):
    obj = own_light(root, name)
    api.add_lamp(root, name, obj)
    return obj


def material(name, colour, glow=0.0):
    made = bpy.data.materials.new(name)
    if made.node_tree is None:
        made.use_nodes = True
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = inputs["Emission Color"].default_value = (*colour, 1)
    inputs["Emission Strength"].default_value = glow
    return made


def block(root, centre, size, look):
    matrix = Matrix.LocRotScale(centre, None, size)
    obj = mesh_object("Part", bmesh.ops.create_cube, root.skidpad.chassis, size=1, matrix=matrix)
    obj.data.materials.append(look)
    return obj


def watts(obj, frame):
    return evaluated(obj, frame).data.energy


def beams(root, name):
    return [obj for obj in api.lamps(root, name) if obj.type == "LIGHT"]


def test_the_states_cycle_and_switch_the_lists_by_their_keys():
    root = base_car()
    lights = [listed_light(root, name) for name in STATE_LISTS]
    api.set_lights(root, "OFF", frame=1)
    assert [api.cycle_lights(root, frame) for frame in (11, 21, 31, 41)] == [*list(TABLE)[1:], "OFF"]
    for frame, (state, lit) in zip((10, 20, 30, 40), TABLE.items(), strict=True):
        assert api.light_state(root, frame) == state
        assert [watts(light, frame) for light in lights] == [70 * on for on in lit]
    light_state.replace_keys(root, [(15, "ACCESSORIES")], 5, 35)
    assert [api.light_state(root, frame) for frame in (12, 25, 45)] == ["OFF", "ACCESSORIES", "OFF"]
    with pytest.raises(api.SkidpadError, match="DIPPED"):
        api.set_lights(root, "DIPPED")


def test_brake_and_reverse_lights_follow_the_drive_with_the_lights_off():
    road()
    root = rolling_car(8, 130)
    key_intent(root, "brake", {1: 0, 10: 0.05, 20: 0.3, 30: 0}, "CONSTANT")
    key_intent(root, "throttle", {1: 0, 40: -1}, "CONSTANT")
    brake, reverse = listed_light(root, "BRAKE_LIGHTS"), listed_light(root, "REVERSE_LIGHTS")
    api.bake()
    frames = (5, 15, 25, 35, 43, 125)
    assert [bool(watts(brake, frame)) for frame in frames] == [0, 0, 1, 0, 1, 0]
    assert [bool(watts(reverse, frame)) for frame in frames] == [0, 0, 0, 0, 0, 1]
    root.skidpad.effects.lights.brake_threshold = 0.02
    assert watts(brake, 15) == 70
    assert following.channels_read(root) == {"brake", "throttle", "speed", "gear", "reversing", "drifting"}


def test_own_lamps_are_given_back_as_they_were():
    root = base_car()
    light, glowing = own_light(root), material("Glowing", (1, 0, 0), 3)
    part, nodes = block(root, (0, 2.1, 1), (0.2, 0.1, 0.1), glowing), len(glowing.node_tree.nodes)
    for lamp in (light, part):
        api.add_lamp(root, "TAIL_LIGHTS", lamp)
    assert (watts(light, 1), evaluated(part, 1)[emission.DIMMED]) == (0, 1)
    api.set_lights(root, "MAIN")
    assert (watts(light, 1), evaluated(part, 1)[emission.DIMMED]) == (70, 0)
    api.set_lights(root, "OFF")
    api.remove_lights(root)
    assert watts(light, 1) == 70 and light.data.animation_data is None and emission.DIMMED not in part
    assert len(glowing.node_tree.nodes) == nodes and next(emission.sockets(glowing))[1].default_value == 3


def test_what_cannot_be_a_lamp_is_refused_by_name():
    root = base_car()
    loose, keyed = own_light(root, "Loose"), own_light(root, "Keyed")
    loose.parent = None
    keyed.data.keyframe_insert("energy")
    for lamp in (loose, keyed, bpy.data.objects["Car Body"]):
        with pytest.raises(api.SkidpadError, match=lamp.name):
            api.add_lamp(root, "HEADLIGHTS", lamp)
    with pytest.raises(api.SkidpadError, match="FOG"):
        api.add_lamp(root, "FOG", own_light(root))
    assert not root.skidpad.effects.lights.lamps


def test_a_bare_body_gets_lamps_on_its_ends_once_and_loses_them_without_trace():
    root = base_car()
    before = data_names()
    assert api.add_lights(root) == []
    added = data_names()
    api.add_lights(root)
    assert data_names() == added and api.light_state(root) == "MAIN"
    for name, way in (("HEADLIGHTS", -1), ("BRAKE_LIGHTS", 1), ("REVERSE_LIGHTS", 1)):
        left, right = beams(root, name)
        assert left.location.x == pytest.approx(-right.location.x, abs=0.02) and left.location.x > 0.2
        assert left.location.y == pytest.approx(way * 2.14, abs=0.03)
        assert -left.matrix_world.col[2].normalized().y * way > 0.9
    drivers = [curve.driver for light in bpy.data.lights for curve in light.animation_data.drivers]
    assert all(driver.is_simple_expression and driver.is_valid for driver in drivers)
    api.remove_lights(root)
    assert data_names() == before


def test_lamps_are_found_by_shape_and_colour_and_not_by_a_misleading_name():
    root = base_car()
    bpy.data.objects["Car Body"].data.materials.append(material("headlight", (0.02, 0.1, 0.5)))
    white, red = material("A", (0.9, 0.9, 0.8)), material("B", (0.6, 0.01, 0.01))
    block(root, (0, -2.1, 0.5), (0.45, 0.04, 0.1), white)  # a number plate
    for side in (1, -1):
        block(root, (side * 0.5, -2.1, 0.9), (0.2, 0.04, 0.12), white)
        block(root, (side * 0.55, 2.1, 1.05), (0.15, 0.04, 0.12), red)
    assert api.add_lights(root) == ["head", "tail"]
    for name, place in (("HEADLIGHTS", (0.5, 0.9)), ("TAIL_LIGHTS", (0.55, 1.05))):
        assert beams(root, name)[0].location.xz[:] == pytest.approx(place, abs=0.015)


def test_red_lettering_is_not_taken_for_tail_lamps():
    root = base_car()
    bpy.data.objects["Car Body"].data.materials.append(material("Paint", (0.02, 0.1, 0.5)))
    ink, red = material("A", (0.8, 0.02, 0)), material("B", (0.6, 0.01, 0.01))
    for x, wide in ((-0.55, 0.16), (-0.3, 0.1), (0.33, 0.16), (0.58, 0.09)):
        block(root, (x, 2.1, 0.7), (wide, 0.04, 0.12), ink)
    for side in (1, -1):
        block(root, (side * 0.5, 2.1, 1.1), (0.1, 0.04, 0.06), red)
    api.add_lights(root)
    assert beams(root, "TAIL_LIGHTS")[0].location.xz[:] == pytest.approx((0.5, 1.1), abs=0.015)


def test_lamps_in_the_colour_of_the_body_are_found_by_their_relief():
    root, paint = base_car(), material("Paint", (0.4, 0.4, 0.4))
    bpy.data.objects["Car Body"].data.materials.append(paint)
    for side in (1, -1):
        block(root, (side * 0.45, -2.1, 0.75), (0.22, 0.06, 0.12), paint)
    assert api.add_lights(root) == ["head"]
    assert beams(root, "HEADLIGHTS")[0].location.xz[:] == pytest.approx((0.45, 0.75), abs=0.015)


def painted_car():
    root = base_car()
    bpy.data.objects["Car Body"].data.materials.append(material("Paint", (0.02, 0.1, 0.5)))
    return root


def test_a_lens_of_the_windscreens_glass_is_a_lamp_and_a_pillar_is_not():
    root, glass, white = painted_car(), material("A", (0.7, 0.75, 0.8)), material("B", (0.9, 0.9, 0.9))
    glass.node_tree.nodes["Principled BSDF"].inputs["Alpha"].default_value = 0.3
    block(root, (0, -2.1, 1.05), (1.1, 0.04, 0.35), glass)
    for side in (1, -1):
        block(root, (side * 0.45, -2.1, 0.65), (0.2, 0.04, 0.1), glass)
        block(root, (side * 0.62, -2.1, 0.95), (0.04, 0.04, 0.3), white)
    api.add_lights(root)
    assert beams(root, "HEADLIGHTS")[0].location.xz[:] == pytest.approx((0.45, 0.65), abs=0.015)


def test_named_reflectors_do_not_hide_tail_lamps_and_a_white_panel_is_no_reversing_lamp():
    root, red, white = painted_car(), material("A", (0.6, 0.01, 0.01)), material("B", (0.9, 0.9, 0.9))
    reflector = material("red lights", (0.8, 0.02, 0.02))
    for side in (1, -1):
        block(root, (side * 0.55, 2.1, 1.0), (0.12, 0.04, 0.15), red)
        block(root, (side * 0.36, 2.1, 1.0), (0.18, 0.04, 0.25), white)
        block(root, (side * 0.55, 2.1, 0.45), (0.06, 0.04, 0.035), reflector)
    assert api.add_lights(root) == ["tail"]
    (glow,) = (obj for obj in api.lamps(root, "TAIL_LIGHTS") if obj.type == "MESH")
    assert max(vertex.co.z for vertex in glow.data.vertices) == pytest.approx(1.075, abs=0.02)


def test_a_dark_photograph_of_a_headlamp_is_found_by_its_highlights():
    root, photo = painted_car(), material("A", (1, 1, 1))
    image, texture = bpy.data.images.new("A", 32, 32), photo.node_tree.nodes.new("ShaderNodeTexImage")
    shades = np.random.default_rng(0).uniform(0.05, 0.55, (32 * 32, 1))
    image.pixels = np.c_[shades, shades, shades, np.ones_like(shades)].ravel()
    texture.image = image
    photo.node_tree.links.new(texture.outputs[0], photo.node_tree.nodes["Principled BSDF"].inputs[0])
    for side in (1, -1):
        mesh = block(root, (side * 0.45, -2.1, 0.8), (0.25, 0.004, 0.1), photo).data
        for loop, corner in zip(mesh.loops, mesh.uv_layers.new().uv, strict=True):
            corner.vector = mesh.vertices[loop.vertex_index].co.xz * 3
    assert api.add_lights(root) == ["head"]
    assert beams(root, "HEADLIGHTS")[0].location.xz[:] == pytest.approx((0.45, 0.8), abs=0.015)


def test_lamps_that_are_only_painted_in_a_texture_are_found():
    root = base_car()
    body, look = bpy.data.objects["Car Body"].data, material("Atlas", (1, 1, 1))
    pixels = np.tile(np.float32([0.1, 0.3, 0.1, 1]), (40, 40, 1))
    pixels[20:26, 3:9] = pixels[20:26, 31:37] = 1, 0.95, 0.7, 1
    texture = look.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Atlas", 40, 40)
    texture.image.pixels.foreach_set(pixels.ravel())
    look.node_tree.links.new(texture.outputs[0], look.node_tree.nodes["Principled BSDF"].inputs[0])
    body.materials.append(look)
    for loop, corner in zip(body.loops, body.uv_layers.new().uv, strict=True):
        x, _, z = body.vertices[loop.vertex_index].co
        corner.vector = x / 1.35 + 0.5, (z - 0.35) / 0.9
    assert "head" in api.add_lights(root)
    assert beams(root, "HEADLIGHTS")[0].location.xz[:] == pytest.approx(
        (0.35 * 1.35, 0.35 + 0.575 * 0.9), abs=0.015
    )


def test_brake_lights_work_on_a_model_that_was_just_rigged(car_file):
    root = api.rig(api.import_model(car_file))
    api.add_lights(root)
    api.set_lights(root, "OFF")
    root.skidpad.intent.brake = 1
    api.bake()
    assert watts(beams(root, "BRAKE_LIGHTS")[0], 5) > 0


@pytest.mark.parametrize(
    "name",
    [
        "cesium-milk-truck",
        "kaykit-sedan",
        "kenney-motorcycle",
        "kenney-suv",
        "sketchbook-car",
        "quaternius-sports-car",
        "quaternius-suv-blend",
        "zsky-jeep",
        "zhabotinsky-sedan",
    ],
)
def test_the_samples_that_have_lamps_show_them(import_model, name):
    assert api.add_lights(api.rig(import_model(name)))[:2] == ["head", "tail"]


def test_a_built_in_pickup_has_roof_lights_and_goes_dark_when_off():
    root = api.add_vehicle("PICKUP")
    assert api.add_lights(root) == ["head", "accessory", "tail", "reverse"]
    assert beams(root, "ACCESSORY_LIGHTS")[0].location.z > 1.8 > 1.2 > beams(root, "HEADLIGHTS")[0].location.z
    assert bpy.data.objects["Pickup Body"][emission.DIMMED] == 1


def test_a_trailer_takes_the_state_of_its_tractor():
    tractor, trailer = base_car("Tractor"), base_car("Trailer", (0, 6, 0))
    trailer.parent = tractor
    lamp = listed_light(trailer, "TAIL_LIGHTS")
    assert watts(lamp, 1) == 0
    api.set_lights(tractor, "MAIN")
    assert watts(lamp, 1) == 70 and api.light_state(trailer) == "MAIN"


@pytest.mark.parametrize("name", ["quaternius-tank", "zsky-light-tank"])
def test_neither_paint_that_is_named_light_nor_a_mudguard_is_a_lamp(import_model, name):
    assert api.add_lights(api.rig(import_model(name))) == []


@pytest.mark.parametrize(("sun", "least", "most"), [(0.1, 1, 1), (1, 0.03, 0.15), (4, 0.002, 0.01)])
def test_beams_suit_the_light_of_the_scene_and_lamps_glow_the_same(scene, sun, least, most):
    at_night, root = base_car("Night", (9, 0, 0)), base_car()
    api.add_lights(at_night)
    light = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    light.data.energy = sun
    scene.collection.objects.link(light)
    api.add_lights(root)
    assert (
        least <= watts(beams(root, "HEADLIGHTS")[0], 1) / watts(beams(at_night, "HEADLIGHTS")[0], 1) <= most
    )
    glows = [evaluated(bpy.data.objects[f"{each.name} Headlight Glow"], 1) for each in (root, at_night)]
    assert glows[0][emission.DIMMED] == glows[1][emission.DIMMED] < 0

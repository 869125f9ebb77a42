"""What collides, and why the rest does not."""

import bmesh
import bpy
import numpy as np
import pytest
from cars import base_car, mesh_object
from grounds import (
    ball,
    box,
    collection_of,
    found,
    from_faces,
    grid,
    instance_of,
    instance_on_vertices,
    node_modifier,
    patch_of,
    points_of,
    shaded,
    top_of,
)
from mathutils import Matrix

from skidpad import api
from skidpad.scene.ground import gather, result
from skidpad.scene.ground.rules import Reason


def reasons():
    left_out = api.ground_report().left_out
    return {name: Reason(why) for name, why in left_out.items() if not name.startswith("Car ")}


def test_each_helper_is_left_out_with_its_reason(scene):
    car = base_car()
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    grid("Road")
    catcher = grid("Catcher")
    catcher.is_shadow_catcher, catcher.display_type = True, "WIRE"
    box("Bounds").display_type = "BOUNDS"
    shaded(box("Fog", (30, 30, 10)), "ShaderNodeVolumePrincipled", "Volume")
    shaded(box("Ghost"), "ShaderNodeBsdfTransparent")
    card = grid("Card", 4, 1, (0, -8, 2))
    card.rotation_euler.x = np.pi / 2
    shaded(card, "ShaderNodeEmission")
    shaded(grid("Softbox", 4, 1, (0, 0, 3)), "ShaderNodeEmission")
    shaded(grid("Unlit Floor"), "ShaderNodeEmission")
    ball("Sky", 100)
    shaded(box("Skybox", (200, 200, 200)), "ShaderNodeEmission")
    box("Hall", (40, 40, 12), (0, 0, 6))
    box("Wire").display_type = "WIRE"
    box("Unseen").visible_camera = False
    box("Off").hide_render = True
    collection_of(box("Off Set")).hide_render = True
    excluded = collection_of(box("Excluded"))
    bpy.context.view_layer.layer_collection.children[excluded.name].exclude = True
    box("Never").skidpad.ground.collides = "NEVER"
    box("Matte").parent = camera
    follower = box("Follower")
    follower.constraints.new("COPY_LOCATION").target = car.skidpad.chassis
    box("Rider").parent = follower
    from_faces("Points", [(0, 0, 0)])
    scene.collection.objects.link(bpy.data.objects.new("Cloud", bpy.data.volumes.new("Cloud")))

    assert set(found().colliding) == {"Road", "Catcher", "Bounds", "Unlit Floor", "Hall"}
    assert found().left_out["Car Body"] == Reason.VEHICLE.value
    assert reasons() == {
        **dict.fromkeys(["Fog", "Cloud"], Reason.VOLUME),
        **dict.fromkeys(["Card", "Softbox"], Reason.LIGHT_CARD),
        **dict.fromkeys(["Sky", "Skybox"], Reason.DOME),
        **dict.fromkeys(["Off", "Off Set", "Excluded"], Reason.NOT_RENDERED),
        **dict.fromkeys(["Follower", "Rider"], Reason.FOLLOWS_VEHICLE),
        "Ghost": Reason.TRANSPARENT,
        "Wire": Reason.WIRE,
        "Unseen": Reason.UNSEEN,
        "Never": Reason.NEVER,
        "Matte": Reason.FOLLOWS_CAMERA,
        "Points": Reason.NO_FACES,
    }
    for obj in scene.objects:
        obj.skidpad.ground.collides = "ALWAYS"
    assert set(reasons()) == {"Points", "Cloud"}
    assert "Car Body" not in found().colliding


def cut(obj, keep):
    shape = bmesh.new()
    shape.from_mesh(obj.data)
    bmesh.ops.delete(shape, geom=[vertex for vertex in shape.verts if not keep(vertex.co)])
    shape.to_mesh(obj.data)
    return obj


def test_a_dome_is_round_closed_overhead_and_around_a_vehicle():
    car = base_car()
    cut(ball("Half", 80), lambda point: point.z > -1).scale.z = 0.6
    for vertex in ball("Floored", 60).data.vertices:
        vertex.co.z = max(vertex.co.z, 0)
    mesh_object("Ico", bmesh.ops.create_icosphere, subdivisions=2, radius=500)
    cut(ball("Bowl", 30, (0, 0, 30)), lambda point: point.z < 1)
    ball("Planet", 50, (0, 0, -50))
    ball("Hill", 30, (100, 0, -10))
    ball("Globe of Death", 4, (0, 0, 4))
    tube = Matrix.Rotation(np.pi / 2, 4, "X")
    mesh_object("Tunnel", bmesh.ops.create_cone, segments=24, radius1=8, radius2=8, depth=40, matrix=tube)
    for vertex in grid("Valley", 100, 20).data.vertices:
        vertex.co.z = vertex.co.length_squared / 100
    for vertex in grid("Mountain", 100, 20).data.vertices:
        vertex.co.z = 40 - vertex.co.length_squared / 100
    assert set(reasons()) == {"Half", "Floored", "Ico"}
    car.location.x = 1000
    assert not reasons()


def test_a_shader_inside_a_group_is_seen():
    group = bpy.data.node_groups.new("Haze", "ShaderNodeTree")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    end = group.nodes.new("NodeGroupOutput").inputs[0]
    group.links.new(group.nodes.new("ShaderNodeVolumeScatter").outputs[0], end)
    tree = shaded(box("Fog"), "ShaderNodeBsdfDiffuse").node_tree
    assert not reasons()
    tree.links.clear()
    node = tree.nodes.new("ShaderNodeGroup")
    node.node_tree = group
    tree.links.new(node.outputs[0], tree.get_output_node("ALL").inputs["Volume"])
    assert reasons() == {"Fog": Reason.VOLUME}


def test_curves_text_and_metaballs_count_once_at_render_resolution():
    bpy.ops.curve.primitive_bezier_circle_add(radius=20)
    road = bpy.context.object
    road.name = "Road"
    assert reasons() == {"Road": Reason.NO_FACES}
    road.data.extrude = 3
    assert found().colliding["Road"] == 4 * 12 * 2
    road.data.render_resolution_u = 30
    road.skidpad.ground.instances = "NONE"
    assert found().colliding["Road"] == 4 * 30 * 2
    assert road.data.resolution_u == road.data.splines[0].resolution_u == 12
    road.location.z = 2
    assert top_of("Road") == pytest.approx(5)
    bpy.ops.object.text_add()
    bpy.ops.object.metaball_add()
    assert [len(patch_of(name).matrices) for name in ("Text", "Mball")] == [1, 1]


def test_collection_instances_share_a_shape_and_show_what_renders():
    parts = [box(name) for name in ("Barrier", "Cutter", "Proxy", "Detail")]
    parts[1].display_type = "WIRE"
    parts[2].hide_render = True
    parts[3].hide_viewport, parts[3].location.z = True, 5
    kit = collection_of(*parts, linked=False)
    for x in (10, 20):
        instance_of(kit, f"Copy {x}", (x, 0, 0))
    assert found().colliding == {"Copy 10": 24, "Copy 20": 24}
    assert len({patch.shape for patch in found().patches}) == 1
    assert points_of("Copy 20").max(axis=0) == pytest.approx((20.5, 0.5, 5.5))
    parts[0].location.y = 3
    assert points_of("Copy 20")[:, 1].max() == pytest.approx(3.5)


def test_vertex_and_particle_instances_collide_as_they_render():
    posts = from_faces("Posts", [(x, 0, 0) for x in range(5)])
    posts.instance_type = "VERTS"
    box("Post").parent = posts
    field, rock = grid("Field", 200), box("Rock", (2, 2, 2))
    collection_of(rock, linked=False)
    settings = field.modifiers.new("Rocks", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.render_type = "HAIR", 40, "OBJECT"
    settings.instance_object, settings.particle_size, settings.display_percentage = rock, 0.25, 25
    assert found().colliding == {"Posts": 5 * 12, "Field": 32 + 40 * 12}
    assert settings.display_percentage == 25
    posts.hide_set(True)
    assert found().colliding["Posts"] == 5 * 12


def strewn(count, side):
    return np.random.default_rng(1).uniform(0, side, (count, 3)) * (1, 1, 0)


def rings(count, radii, heights=(0,)):
    turn = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return [(r * np.cos(a), r * np.sin(a), z) for a in turn for r in radii for z in heights]


def cone(width, height):
    return mesh_object("Thing", bmesh.ops.create_cone, segments=6, radius1=width / 2, radius2=0, depth=height)


def bumpy_tile():
    tile = grid("Thing", 10, 8)
    for vertex in tile.data.vertices:
        vertex.co.z = np.sin(vertex.co.x / 2)
    return tile


LAYOUTS = {
    "grass": (lambda: cone(0.05, 0.4), strewn(3000, 20), False),
    "thin grass": (lambda: box("Thing", (0.03, 0.03, 0.3)), strewn(1000, 200), False),
    "grass on verges": (lambda: cone(0.3, 0.4), rings(600, np.arange(20, 22, 0.25)), False),
    "thicket": (lambda: cone(2, 1.5), strewn(1000, 30), False),
    "gravel in a line": (lambda: ball("Thing", 0.03), rings(500, [10]), False),
    "barriers": (lambda: box("Thing", (2, 0.4, 0.8)), rings(300, [95, 105]), True),
    "cones on both sides": (lambda: cone(0.3, 0.5), rings(150, [96, 104]), True),
    "tyre wall": (lambda: cone(0.6, 0.2), rings(300, [30, 30.6], [0, 0.2, 0.4]), True),
    "paving": (lambda: box("Thing", (0.5, 0.5, 0.1)), np.array(list(np.ndindex(20, 20, 1))) / 2, True),
    "boulders": (lambda: ball("Thing", 1), strewn(500, 300), True),
    "rock garden": (lambda: ball("Thing", 1), strewn(500, 30), True),
    "terrain tiles": (bumpy_tile, np.array(list(np.ndindex(15, 15, 1))) * 9.5, True),
    "a few stones": (lambda: ball("Thing", 0.2), strewn(60, 10), True),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_scatter_is_told_from_barriers(layout):
    make, spots, collides = LAYOUTS[layout]
    instance_on_vertices(from_faces("Many", spots), make())
    assert reasons().get("Many") == (None if collides else Reason.SCATTER)


@pytest.mark.parametrize("as_instance", [True, False])
def test_a_lawn_collides_without_its_grass_unless_asked(as_instance):
    lawn = instance_on_vertices(grid("Lawn", 10, 30), cone(0.05, 0.3), as_instance)
    for collides in ("AUTO", "ALWAYS"):
        lawn.skidpad.ground.collides = collides
        assert found().colliding == {"Lawn": 1800}
        assert found().partly_left_out == {"Lawn": Reason.SCATTER.value}
    lawn.skidpad.ground.instances = "ALL"
    assert found().colliding == {"Lawn": 1800 + 31 * 31 * 6}


def test_render_settings_are_used_through_dependencies(scene):
    terrain, road = box("Terrain", (20, 20, 20)), grid("Road", 1, 2, (0, 0, 20))
    smooth = terrain.modifiers.new("Smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 0, 3
    terrain.modifiers.new("Preview", "ARRAY").show_render = False
    road.modifiers.new("Drape", "SHRINKWRAP").target = terrain
    assert found().colliding["Terrain"] == 12 * 4**3
    assert top_of("Road") == pytest.approx(top_of("Terrain"), abs=0.05) and top_of("Road") < 9
    scene.render.use_simplify, scene.render.simplify_subdivision_render = True, 1
    assert found().colliding["Terrain"] == 12 * 4


def test_is_viewport_is_false():
    tree, given, result = node_modifier(grid())
    switch, finer = tree.nodes.new("GeometryNodeSwitch"), tree.nodes.new("GeometryNodeSubdivideMesh")
    switch.input_type = "GEOMETRY"
    tree.links.new(tree.nodes.new("GeometryNodeIsViewport").outputs[0], switch.inputs["Switch"])
    tree.links.new(given, finer.inputs[0])
    tree.links.new(given, switch.inputs["True"])
    tree.links.new(finer.outputs[0], switch.inputs["False"])
    tree.links.new(switch.outputs[0], result)
    assert found().colliding["Road"] == 4 * 32
    assert not any(node.mute for node in tree.nodes)


def test_the_ground_collection_replaces_the_rules(scene):
    proxy, never = grid("Proxy"), box("Never")
    proxy.display_type, proxy.hide_render, proxy.hide_viewport = "WIRE", True, True
    never.skidpad.ground.collides = "NEVER"
    grid("Pretty")
    box("Ramp").skidpad.ground.collides = "ALWAYS"
    scene.skidpad.ground.collection = collection_of(proxy, never, linked=False)
    assert set(found().colliding) == {"Proxy", "Ramp"}
    assert reasons() == {"Never": Reason.NEVER, "Pretty": Reason.OUTSIDE}


def test_linked_data_and_a_background_set(scene, tmp_path):
    road = box("Road")
    road.modifiers.new("Smooth", "SUBSURF").render_levels = 3
    api.set_surface(road, "ICE")
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {collection_of(road, linked=False)})
    with bpy.data.libraries.load(path, link=True) as (_, loaded):
        loaded.collections = ["Set"]
    instance_of(loaded.collections[0])
    scene.background_set = bpy.data.scenes.new("Backdrop")
    scene.background_set.collection.children.link(loaded.collections[0])
    linked = loaded.collections[0].objects[0]
    assert found().colliding == {"Copy": 768, linked.name_full: 768}
    assert patch_of("Copy").surfaces[0].grip == 0.1
    assert linked.modifiers[0].levels == 1


def test_a_read_leaves_the_scene_and_the_vehicles_alone(scene, monkeypatch):
    base_car()
    body = bpy.data.objects["Car Body"]
    body.modifiers.new("Smooth", "SUBSURF")
    road, hidden = box("Road"), box("Hidden", (2, 2, 2))
    road.modifiers.new("Smooth", "SUBSURF")
    road.keyframe_insert("location")
    road.select_set(True)
    hidden.hide_viewport = True
    bpy.context.view_layer.update()
    road.location.x = 3  # not keyed, so any fresh evaluation of its keys would lose it

    def state():
        evaluated = body.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.session_uid
        objects = [(o.users, o.hide_viewport, o.select_get(), o.location[:]) for o in scene.objects]
        return evaluated, objects, set(bpy.data.user_map()), road.modifiers[0].levels

    before, seen = state(), []
    bpy.app.handlers.frame_change_post.append(lambda scene, _: seen.append(scene))
    assert set(found().colliding) == {"Road", "Hidden"}
    assert state() == before and not seen
    monkeypatch.setattr(gather, "MAX_TRIANGLES", 100)
    road.data.update()
    with pytest.raises(api.SkidpadError, match=r"Road .* limit of 100 triangles"):
        found()
    assert state() == before


def test_bad_ground_is_refused_by_name(monkeypatch):
    road = grid()
    road.data.vertices[0].co.z = np.nan
    with pytest.raises(api.SkidpadError, match="Road has a vertex"):
        found()
    road.data.vertices[0].co.z = 0
    instance_on_vertices(road, box("Block", (2, 2, 2)))
    monkeypatch.setattr(result, "MAX_PIECES", 10)
    with pytest.raises(api.SkidpadError, match=r"Road .* limit of 10 objects"):
        found()
    road.skidpad.ground.instances = "NONE"
    assert found().colliding == {"Road": 32}

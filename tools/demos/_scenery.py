"""Meshes, plants, light and a camera for the demos."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

Array = NDArray[np.float64]
Heights = Callable[[Any, Any], Array]
Colour = tuple[float, float, float]
HAZE = (0.62, 0.74, 0.88)


def add_object(name: str, data: Any) -> Any:
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def _node_tree(owner: Any) -> Any:
    if owner.node_tree is None:  # before Blender 5
        owner.use_nodes = True
    return owner.node_tree


def _node(tree: Any, kind: str, inputs: dict[str | int, Any], **properties: Any) -> Any:
    """Adds a node whose inputs are each a value or another node's output."""
    node = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in properties.items():
        setattr(node, name, value)
    for socket, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[socket])
        else:
            node.inputs[socket].default_value = value
    return node


def _outdoor_material() -> Any:
    """Shows a mesh's own colours, mottled, and fading into haze with distance."""
    if "Outdoors" in bpy.data.materials:
        return bpy.data.materials["Outdoors"]
    material = bpy.data.materials.new("Outdoors")
    tree = _node_tree(material)
    tree.nodes.clear()
    position = _node(tree, "NewGeometry", {}).outputs["Position"]
    noise = _node(tree, "TexNoise", {"Vector": position, "Scale": 1.3, "Detail": 3, "Roughness": 0.8})
    mottle = _node(tree, "MapRange", {0: noise.outputs[0], 1: 0.25, 2: 0.75, 3: 0.65, 4: 1.35})
    paint = _node(tree, "VertexColor", {}, layer_name="Colour")
    colour = _node(tree, "VectorMath", {0: paint.outputs[0], "Scale": mottle.outputs[0]}, operation="SCALE")
    surface = _node(tree, "BsdfDiffuse", {"Color": colour.outputs[0]})
    distance = _node(tree, "CameraData", {}).outputs["View Distance"]
    share = _node(tree, "MapRange", {0: distance, 1: 25, 2: 700, 4: 0.9})
    haze = _node(tree, "Emission", {"Color": (*HAZE, 1)})
    mixed = _node(tree, "MixShader", {0: share.outputs[0], 1: surface.outputs[0], 2: haze.outputs[0]})
    _node(tree, "OutputMaterial", {"Surface": mixed.outputs[0]})
    material.cycles.emission_sampling = "NONE"
    return material


def paint(mesh: Any, colours: Any) -> None:
    """Gives the mesh one colour, or one for each vertex."""
    rgba = np.ones((len(mesh.vertices), 4), np.float32)
    rgba[:, :3] = colours
    mesh.color_attributes.new("Colour", "FLOAT_COLOR", "POINT").data.foreach_set("color", rgba.ravel())
    mesh.color_attributes.active_color_name = "Colour"
    mesh.materials.append(_outdoor_material())


def add_terrain(heights: Heights, xs: Array, ys: Array) -> tuple[Any, Array]:
    """A smooth grid through these lines. Returns the object and its vertices."""
    x, y = np.meshgrid(xs, ys)
    vertices = np.stack([x, y, heights(x, y)], axis=-1).reshape(-1, 3)
    index = np.arange(x.size).reshape(x.shape)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1)
    mesh = bpy.data.meshes.new("Terrain")
    mesh.from_pydata(vertices.tolist(), [], quads.reshape(-1, 4).tolist(), shade_flat=False)
    return add_object("Terrain", mesh), vertices


def rise(value: Any, start: float, end: float) -> Array:
    """Eases from 0 at `start` to 1 at `end`."""
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def grass(x: Array, y: Array) -> Array:
    """A colour for each spot, in lush and dry patches."""
    dryness = 0.5 + 0.5 * np.sin(x / 13 + 2 * np.sin(y / 17)) * np.sin(y / 11 + x / 29)
    return np.array((0.07, 0.16, 0.025)) + dryness[:, None] * (0.13, 0.08, 0.015)


def firs() -> list[Any]:
    return [_fir(colour) for colour in ((0.02, 0.08, 0.03), (0.04, 0.11, 0.025), (0.07, 0.12, 0.02))]


def _fir(colour: Colour) -> Any:
    shape = bmesh.new()
    tiers = [(1.7 - 0.36 * tier, 0.0, 2.0, 2.1 + 0.95 * tier) for tier in range(4)]
    for base, tip, depth, height in [(0.2, 0.15, 2.6, 0.7), *tiers]:
        place = Matrix.Translation((0, 0, height)) @ Matrix.Rotation(height, 4, "Z")
        bmesh.ops.create_cone(
            shape, cap_ends=True, segments=7, radius1=base, radius2=tip, depth=depth, matrix=place
        )
    mesh = _mesh_of(shape, "Fir")
    paint(mesh, [(0.1, 0.055, 0.03) if 0.1 < v.co.xy.length < 0.3 else colour for v in mesh.vertices])
    return mesh


def boulder(random: np.random.Generator) -> Any:
    shape = bmesh.new()
    bmesh.ops.create_icosphere(shape, subdivisions=1, radius=0.45)
    for vertex in shape.verts:
        vertex.co *= random.uniform(0.65, 1.2)
    mesh = _mesh_of(shape, "Boulder")
    paint(mesh, (0.25, 0.24, 0.22))
    return mesh


def _mesh_of(shape: Any, name: str) -> Any:
    mesh = bpy.data.meshes.new(name)
    shape.to_mesh(mesh)
    shape.free()
    return mesh


def scatter(meshes: Sequence[Any], spots: Array, random: np.random.Generator) -> None:
    collection = bpy.data.collections.new(f"{meshes[0].name}s")
    bpy.context.scene.collection.children.link(collection)
    for number, spot in enumerate(spots):
        obj = bpy.data.objects.new(f"{meshes[0].name} {number}", meshes[number % len(meshes)])
        obj.location, obj.scale = spot, (random.uniform(0.6, 1.6),) * 3
        obj.rotation_euler.z = random.uniform(0, math.tau)
        collection.objects.link(obj)


def add_daylight() -> None:
    scene: Any = bpy.context.scene
    scene.world = bpy.data.worlds.new("Sky")
    tree = _node_tree(scene.world)
    tree.nodes.clear()
    direction = _node(tree, "SeparateXYZ", {0: _node(tree, "TexCoord", {}).outputs["Generated"]})
    sky = _node(tree, "ValToRGB", {0: direction.outputs["Z"]})
    horizon, zenith = sky.color_ramp.elements
    horizon.color, zenith.color, zenith.position = (*HAZE, 1), (0.14, 0.32, 0.72, 1), 0.35
    _node(tree, "OutputWorld", {"Surface": _node(tree, "Background", {"Color": sky.outputs[0]}).outputs[0]})
    sun = add_object("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.color, sun.data.angle = 4.5, (1.0, 0.88, 0.72), math.radians(2)
    sun.rotation_euler = (math.radians(55), 0, math.radians(40))
    # Cycles renders on any machine, with no display or graphics driver.
    scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 12, 2, False
    scene.cycles.sample_clamp_indirect = 2


def add_chase_camera(path: Array, heights: Heights, views: dict[int, tuple[float, float, float]]) -> None:
    """A keyed camera that swings round a path of one point a frame, and a marker at each of its views.

    A view is the bearing from the direction of travel in degrees, the distance, and the height.
    """
    scene: Any = bpy.context.scene
    frames = scene.frame_start + np.arange(len(path))
    travel = np.gradient(_smoothed(path, 12), axis=0)
    moving = np.linalg.norm(travel, axis=1) > 0.02
    heading = np.interp(frames, frames[moving], np.unwrap(np.arctan2(travel[moving, 1], travel[moving, 0])))
    keyed = np.stack([np.interp(frames, list(views), part) for part in zip(*views.values(), strict=True)], 1)
    bearing, distance, height = _smoothed(keyed, 8).T
    angle = heading + np.radians(bearing)
    aim = _smoothed(path, 3) + np.array((0, 0, 0.7))
    x, y = aim[:, 0] + distance * np.cos(angle), aim[:, 1] + distance * np.sin(angle)
    eye = np.stack([x, y, _smoothed(np.maximum(heights(x, y), path[:, 2])[:, None], 4)[:, 0] + height], 1)

    scene.camera, target = (
        add_object("Camera", bpy.data.cameras.new("Camera")),
        add_object("Camera Aim", None),
    )
    scene.camera.data.lens, scene.camera.data.clip_end = 38, 3000
    scene.camera.constraints.new("TRACK_TO").target = target
    for obj, places in ((scene.camera, eye), (target, aim)):
        for frame, place in zip(frames.tolist(), places, strict=True):
            obj.location = place
            obj.keyframe_insert("location", frame=frame)
    for number, frame in enumerate(views, 1):
        scene.timeline_markers.new(f"View {number}", frame=frame)


def _smoothed(rows: Array, reach: int) -> Array:
    window = np.hanning(2 * reach + 1)
    padded = np.pad(rows, ((reach, reach), (0, 0)), mode="edge")
    return np.stack([np.convolve(column, window / window.sum(), "valid") for column in padded.T], axis=1)

"""A vehicle's body as triangles in its chassis' space, and how any point of it looks."""

import re
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.effects.lamps import Looks
from ...sim import SkidpadError
from ...sim.records import Floats
from .. import arrays
from ..rigging.parts import shows_own_mesh
from ..rigging.resizing import body_objects
from ..vehicles import settings_of
from . import emission, owned

_LAMP = re.compile(
    r"(?<!f)light(?![ _.-]?(gr[ae]y|blue|green|brown|red|tank|metal|wood))|lamp|faro|phare|leucht"
)
_OTHER = re.compile(r"indicat|blink|turn|signal|plate|mirror|window|windsh|windscr|interior|siren|beacon")
SMALL_PART = 0.25  # of the body's height; the name of a taller object says nothing of its lamps
GLOWING = 0.1  # sRGB
GAMMA = 2.2  # near enough to sRGB to tell colours apart


class Slot(NamedTuple):
    obj: Any
    material: Any
    hint: float


def _hint(name: str) -> float:
    return -1 if _OTHER.search(name.lower()) else float(bool(_LAMP.search(name.lower())))


def _source(socket: Any) -> Any:
    """The nearest image or colour attribute that feeds a socket."""
    nodes = [link.from_node for link in socket.links]
    for node in nodes:
        if (node.type == "TEX_IMAGE" and node.image) or node.type in ("VERTEX_COLOR", "ATTRIBUTE"):
            return node
        nodes += {
            link.from_node: 0 for each in node.inputs for link in each.links if link.from_node not in nodes
        }
    return None


def _corner_data(mesh: Any, loops: Any) -> Any:
    """UV and sRGB colour at these corners."""
    data = np.zeros((*loops.shape, 5), np.float32)
    if layer := next((layer for layer in mesh.uv_layers if layer.active_render), None):
        data[..., :2] = arrays.read(layer.uv, "vector", np.float32, 2)[loops]
    if mesh.color_attributes:
        paint = mesh.color_attributes[max(mesh.color_attributes.render_color_index, 0)]
        rows = loops if paint.domain == "CORNER" else arrays.corner_vertices(mesh)[loops]
        data[..., 2:] = arrays.read(paint.data, "color_srgb", np.float32, 4)[rows, :3]
    return data


class Skin:
    def __init__(self, root: bpy.types.Object) -> None:
        depsgraph = bpy.context.evaluated_depsgraph_get()
        to_chassis = settings_of(root).chassis.evaluated_get(depsgraph).matrix_world.inverted_safe()
        self.slots: list[Slot] = []
        self._pixels: dict[Any, Any] = {}
        parts = []
        for obj in body_objects(root):
            evaluated: Any = obj.evaluated_get(depsgraph)
            if shows_own_mesh(obj) and not owned.is_effect(obj) and (mesh := evaluated.data).polygons:
                loops = arrays.read(mesh.loop_triangles, "loops", width=3)
                points = arrays.transformed(arrays.positions(mesh), to_chassis @ evaluated.matrix_world)
                parts.append((obj, mesh, loops, points[arrays.corner_vertices(mesh)[loops]]))
        if not parts:
            raise SkidpadError(f"{root.name} has no body mesh to put lamps on")
        self.corners = np.concatenate([part[3] for part in parts])
        if not np.isfinite(self.corners).all() or not np.ptp(self.corners, axis=(0, 1)).all():
            raise SkidpadError(
                f"The body of {root.name} is flat, or has a vertex that is not a finite number"
            )
        self._data = np.concatenate([_corner_data(mesh, loops) for _, mesh, loops, _ in parts])
        numbers, height = [], np.ptp(self.corners[..., 2])
        for obj, mesh, _, corners in parts:
            materials = [slot.material for slot in obj.material_slots] or [None]
            index = arrays.read(mesh.loop_triangles, "material_index").clip(0, len(materials) - 1)
            numbers.append(len(self.slots) + index)
            own = _hint(obj.name) if np.ptp(corners[..., 2]) < SMALL_PART * height else 0
            self.slots += [Slot(obj, each, (each and _hint(each.name)) or own) for each in materials]
        self._slot = np.concatenate(numbers)
        # A left and a right lamp may be two objects of one material.
        materials = [slot.material for slot in self.slots]
        self._material = np.array([materials.index(material) for material in materials])

    def _image(self, image: Any, uv: Floats) -> Floats:
        width, height = image.size
        if not width:  # its file is missing
            return np.full((len(uv), 3), 0.5)
        if image not in self._pixels:
            self._pixels[image] = np.empty((height, width, image.channels), np.float32)
            image.pixels.foreach_get(self._pixels[image].ravel())
        x, y = (np.floor(np.nan_to_num(uv) * (width, height)).astype(int) % (width, height)).T
        colours = self._pixels[image][y, x][:, [0, 1, 2] if image.channels > 2 else [0, 0, 0]]
        return colours.clip(0, 1) ** (1 / GAMMA) if image.is_float else colours

    def _colour(self, socket: Any, data: Floats) -> Any:
        node = _source(socket)
        if node is None:
            return np.tile(np.clip(socket.default_value[:3], 0, 1) ** (1 / GAMMA), (len(data), 1))
        return self._image(node.image, data[:, :2]) if node.type == "TEX_IMAGE" else data[:, 2:]

    def _looks(self, material: Any, data: Floats) -> tuple[Any, Any, bool]:
        nodes = material.node_tree.nodes if material and material.node_tree else ()
        shader = next((node for node in nodes if node.type.startswith("BSDF") and node.inputs), None)
        colour = np.power(material.diffuse_color[:3] if material else (0.8,) * 3, 1 / GAMMA)
        glows, clear = np.zeros(len(data), bool), False
        if shader:
            colour, clear = (
                self._colour(shader.inputs[0], data),
                shader.type in ("BSDF_GLASS", "BSDF_TRANSPARENT"),
            )
        if shader and shader.type == "BSDF_PRINCIPLED":
            clear = (
                0 < shader.inputs["Alpha"].default_value < 0.9
                or shader.inputs["Transmission Weight"].default_value > 0.3
            )
        for socket, _ in emission.sockets(material):
            emitted = self._colour(socket, data)
            glows = emitted.max(axis=1) > GLOWING
            colour = np.where(glows[:, None], emitted, colour)
        return colour, glows, clear

    def sample(self, triangles: NDArray[np.intp], weights: Floats) -> Looks:
        data, slots = np.einsum("nc,ncx->nx", weights, self._data[triangles]), self._slot[triangles]
        count, hints = len(triangles), np.array([slot.hint for slot in self.slots], float)
        looks = Looks(
            self._material[slots],
            np.zeros((count, 3)),
            np.zeros(count, bool),
            np.zeros(count, bool),
            hints[slots],
        )
        for number in np.unique(looks.material):
            rows = looks.material == number
            looks.colour[rows], looks.glows[rows], looks.clear[rows] = self._looks(
                self.slots[number].material, data[rows]
            )
        return looks

"""Replaces a vehicle's body with copies of another model, held and placed by one empty."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import NDArray

from ..geometry.detected import Detection
from ..sim import SkidpadError
from . import arrays, colours
from .effects.owned import is_effect
from .ground.hidden import staged
from .hierarchy import Hierarchy, matrix_in
from .importers import all_blocks, import_model, undone_on_error
from .rigging import modifiers, splitting
from .rigging.parts import SURFACE_TYPES, instances_of, read_parts, shows_own_mesh
from .vehicles import read_settings, settings_of

TAKEN_OUT = splitting.BODY + 1


def holder_of(root: bpy.types.Object) -> bpy.types.Object | None:
    holder = settings_of(root).style.chassis_mesh
    # A pointer keeps a deleted object alive, and a root duplicated alone points at its original's.
    return (
        holder if holder and holder.users_collection and holder.parent == settings_of(root).chassis else None
    )


def _remove(blocks: Iterable[Any], then_if_unused: Iterable[Any]) -> None:
    blocks = set(blocks)
    rest = set(then_if_unused) - blocks
    while True:
        bpy.data.batch_remove(blocks)
        rest &= all_blocks()  # a mesh takes its shape keys with it
        blocks = {block for block in rest if block.users == block.use_fake_user}
        if not blocks:
            return


def _stands_alone(obj: bpy.types.Object) -> bool:
    """Whether a copy looks the same wherever it goes, so that its modifiers can stay live."""
    return not (modifiers.helpers_of(obj) or modifiers.may_instance(obj))


def _copy(evaluated: Any, matrix: Any, depsgraph: Any = None, live: bool = False) -> bpy.types.Object:
    """Of an object of this dependency graph, or with none, of an instance."""
    source = evaluated.original
    if live:
        mesh = source.data.copy()
    else:
        # To keep every layer, Blender evaluates the object again. In 4.2 that crashes for an instance.
        whole = depsgraph is not None
        mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=whole, depsgraph=depsgraph)
    copy: Any = splitting.local_copy(source) if live else bpy.data.objects.new(source.name, mesh)
    copy.data, copy.parent = mesh, None
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.instance_type, copy.hide_viewport, copy.hide_render = "NONE", False, False
    copy.delta_location, copy.delta_scale = (0, 0, 0), (1, 1, 1)
    copy.delta_rotation_euler, copy.delta_rotation_quaternion = (0, 0, 0), (1, 0, 0, 0)
    copy.matrix_world = matrix
    if not np.allclose(copy.matrix_basis, matrix, atol=1e-5 * max(matrix.to_scale())):  # sheared by a parent
        mesh.transform(copy.matrix_basis.inverted_safe() @ matrix, shape_keys=True)
    style = settings_of(copy).style
    style.copied, style.replaced = True, False
    style.covered.clear()  # what it shows is now its own
    return copy


def _copies(sources: list[Any], scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """What the sources show, as loose objects in the same places. Hidden sources count if all are hidden."""
    drawn = [obj for obj in sources if (obj.type in SURFACE_TYPES or obj.is_instancer) and not is_effect(obj)]
    drawn = [obj for obj in drawn if not obj.hide_render and obj.display_type != "WIRE"] or drawn
    unhidden = [(obj, "hide_viewport", False) for obj in drawn if not obj.library]
    with staged(scene, drawn, unhidden) as depsgraph:
        own = [obj.evaluated_get(depsgraph) for obj in drawn if shows_own_mesh(obj)]
        copies = [
            _copy(obj, obj.matrix_world, depsgraph, _stands_alone(obj.original))
            for obj in own
            if obj.data.polygons
        ]
        copies += [
            _copy(instance.object, instance.matrix_world)
            for instance in instances_of(set(drawn), depsgraph)
            if instance.object.data.polygons
        ]
    for copy in copies:
        scene.collection.objects.link(copy)
    return copies


def _without_wheels(copies: list[Any], metres: float) -> tuple[list[Any], Detection]:
    from ..geometry.detection import detect  # late, to keep Blender's start quick

    parts, sources = read_parts(copies, bpy.context.evaluated_depsgraph_get())
    found = detect(parts, metres)
    labels = [np.full(len(part.vertices), splitting.BODY, np.int32) for part in parts]
    for selection in (found.scenery, *(s for wheel in found.wheels for s in (wheel.spinning, wheel.carried))):
        for part, vertices in selection.items():
            labels[part][slice(None) if vertices is None else vertices] = TAKEN_OUT
    kept: list[Any] = []
    wheels: list[Any] = []
    whole_meshes = []
    for source, label in zip(sources, labels, strict=True):
        pieces = {int(label[0]): source.obj}
        if label.min() != label.max():
            whole_meshes.append(source.obj.data)
            pieces = splitting.split(source.obj, label)
        for piece_label, piece in pieces.items():
            (wheels if piece_label == TAKEN_OUT else kept).append(piece)
    meshes = [*whole_meshes, *(wheel.data for wheel in wheels)]
    _remove(wheels, [*meshes, *(material for mesh in meshes for material in mesh.materials if material)])
    return kept, found


def _points(objects: list[Any], space: Matrix) -> NDArray[np.float64]:
    """The objects' vertices as they are seen, taken from the world into `space`."""
    parts, _ = read_parts(objects, bpy.context.evaluated_depsgraph_get())
    return arrays.transformed(np.concatenate([np.empty((0, 3)), *(part.vertices for part in parts)]), space)


def _wheel_box(hubs: Any, widths: Any) -> tuple[Any, Any]:
    """The middle of a set of wheels, and their width overall and wheelbase."""
    low, high = np.min(hubs, axis=0), np.max(hubs, axis=0)
    return (low + high) / 2, (high - low)[:2] + np.array((np.mean(widths), 0))


def _match_wheels(root: bpy.types.Object, holder: Any, found: Detection, to_holder: Matrix) -> bool:
    """Puts the model's wheel arches around the vehicle's wheels, if both have two axles or more."""
    wheels, metres = settings_of(root).wheels, found.metres_per_unit
    if min(len(found.wheels), len(wheels)) < 3:
        return False
    their_middle, their_size = _wheel_box(
        [to_holder @ Vector(wheel.hub.tolist()) for wheel in found.wheels],
        [w.width * metres for w in found.wheels],
    )
    middle, size = _wheel_box([wheel.hub.location for wheel in wheels], [wheel.width for wheel in wheels])
    if min(*size, *their_size) < 1e-3:
        return False
    wider, longer = size / their_size
    scale = np.array((wider, longer, np.sqrt(wider * longer)))
    holder.scale, holder.location = scale, middle - their_middle * scale
    return True


def fit(root: bpy.types.Object, stretch: bool = False) -> None:
    """Centres the chassis mesh in the chassis box, as large as fits. Its rotation stays."""
    holder: Any = holder_of(root)
    if holder is None:
        raise SkidpadError(f"{root.name} has no chassis mesh to fit")
    bpy.context.view_layer.update()
    copies = [obj for obj in holder.children if settings_of(obj).style.copied]
    points = _points(copies, holder.matrix_world.inverted_safe())
    if not len(points) or not np.ptp(points, axis=0).any():
        raise SkidpadError(f"{holder.name} holds nothing with a size; choose the chassis mesh again")
    body = settings_of(root).body
    turn = np.array(holder.matrix_basis.decompose()[1].to_matrix())
    scale = np.sign(holder.matrix_basis.to_scale())

    def growth() -> Any:
        """What would fill the box, along each of its axes; infinite where the model is flat."""
        size = np.ptp((points * scale) @ turn.T, axis=0)
        return np.divide(body.box_size, size, out=np.full(3, np.inf), where=size > 1e-5 * size.max())

    if stretch:
        scale *= turn.T**2 @ np.where(np.isfinite(growth()), growth(), growth().min())
    scale *= growth().min()
    placed = (points * scale) @ turn.T
    location = np.array(body.box_centre) - (placed.min(axis=0) + placed.max(axis=0)) / 2
    holder.matrix_parent_inverse = Matrix()
    holder.matrix_basis = Matrix.LocRotScale(location, Matrix(turn.tolist()), scale)


def _require_local(root: bpy.types.Object) -> None:
    if root.library or root.override_library:
        raise SkidpadError(f"{root.name} is linked; change its body in its own file, or make it local")


def restore_body(root: bpy.types.Object) -> None:
    """Deletes the chassis mesh and shows the body that it replaced."""
    _require_local(root)
    stored = settings_of(root)
    holder = holder_of(root)
    parts = colours.body_parts(root, Hierarchy())
    copies = {obj for obj in parts if settings_of(obj).style.copied}
    for obj in parts - copies:
        style = settings_of(obj).style
        if style.replaced:
            obj.hide_viewport, obj.hide_render = style.was_hidden
            style.replaced = False
        if obj.parent in copies or obj.parent == holder:  # the user put it there
            kept = matrix_in(obj.parent, stored.chassis) @ obj.matrix_parent_inverse
            obj.parent, obj.matrix_parent_inverse = stored.chassis, kept
    stored.style.chassis_mesh, stored.style.body_is_replaced = None, False
    _remove([*copies, *filter(None, [holder])], {copy.data for copy in copies})


def unstyle(root: bpy.types.Object) -> None:
    """Gives the model its own body and materials back: for a rig that is about to be taken apart."""
    restore_body(root)
    for part in Hierarchy().below(root):
        colours.release(part)


def _copies_of(source: Any, scene: bpy.types.Scene) -> list[bpy.types.Object]:
    if isinstance(source, bpy.types.Object):
        return _copies([source, *source.children_recursive], scene)
    if isinstance(source, bpy.types.Collection):
        return _copies(list(source.all_objects), scene)
    before = all_blocks()
    objects = import_model(source)
    imported = all_blocks() - before
    copies = _copies(objects, scene)
    _remove([b for b in imported if isinstance(b, bpy.types.Object | bpy.types.Collection)], imported)
    return copies


def replace_body(root: bpy.types.Object, source: Any, remove_wheels: bool, scene: bpy.types.Scene) -> Any:
    """`source` is an object with its children, a collection or a file path. Returns the holding empty."""
    read_settings(root, scene)  # refuses a rig with a deleted part
    _require_local(root)
    found, to_holder = None, Matrix.Scale(scene.unit_settings.scale_length, 4)
    with undone_on_error():
        copies = _copies_of(source, scene)
        if copies and remove_wheels:
            copies, found = _without_wheels(copies, scene.unit_settings.scale_length)
            axes = Matrix(np.array([np.cross(found.up, found.forward), -found.forward, found.up]).tolist())
            to_holder = (axes * found.metres_per_unit).to_4x4()
        points = _points(copies, to_holder)
        if not len(points) or not np.ptp(points, axis=0).any():
            raise SkidpadError(f"{getattr(source, 'name', source)} has no faces to make a body from")
    to_holder = Matrix.Translation(-(points.min(axis=0) + points.max(axis=0)) / 2) @ to_holder

    restore_body(root)
    for obj in colours.body_parts(root, Hierarchy()):
        if obj.type in SURFACE_TYPES or obj.is_instancer:
            style = settings_of(obj).style
            style.replaced, style.was_hidden = True, (obj.hide_viewport, obj.hide_render)
            obj.hide_viewport = obj.hide_render = True
    stored = settings_of(root)
    holder = stored.style.chassis_mesh = bpy.data.objects.new(f"{root.name} Chassis Mesh", None)
    stored.style.body_is_replaced = True
    holder.parent, holder.empty_display_size = stored.chassis, stored.chassis.empty_display_size
    for copy in copies:
        scene.collection.objects.unlink(copy)
        copy.parent, copy.matrix_parent_inverse = holder, to_holder
    for obj in (holder, *copies):
        root.users_collection[0].objects.link(obj)
    if not (found and _match_wheels(root, holder, found, to_holder)):
        fit(root)
    colours.apply_style(root)
    return holder

"""Finds the settings that make the viewport's geometry differ from the render's."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

import bpy

Override = tuple[Any, str, Any]  # a struct, one of its properties, and the value that renders

_DENSE_PARTICLES = 20_000  # more than this are scatter whichever share of them the viewport shows
_KINDS: Any = {"OBJECT", "COLLECTION", "NODETREE", "CURVE", "META"}


class RenderSettings:
    def __init__(self, scene: Any, vehicle_parts: Container[Any]) -> None:
        self._vehicle_parts = vehicle_parts
        self._own: dict[Any, list[Override]] = {}
        self._uses: dict[Any, list[Any]] | None = None
        for obj in bpy.data.objects:
            if obj not in vehicle_parts:
                self._add(obj, _object_settings(obj, scene))
        for tree in bpy.data.node_groups:
            if tree.type == "GEOMETRY":
                # A muted Is Viewport node gives False.
                self._add(tree, ((n, "mute", True) for n in tree.nodes if n.type == "IS_VIEWPORT"))
        for curve in bpy.data.curves:
            self._add(curve, _curve_settings(curve))
        for ball in bpy.data.metaballs:
            self._add(ball, [(ball, "resolution", ball.render_resolution)])
        for collection in bpy.data.collections:
            self._add(collection, [] if collection.hide_render else [(collection, "hide_viewport", False)])

    def _add(self, block: Any, settings: Iterable[Override]) -> None:
        differing = [
            (struct, name, value)
            for struct, name, value in settings
            if not name or getattr(struct, name) != value
        ]
        if differing:
            self._own[block] = differing

    def needed_by(self, obj: Any) -> list[Override]:
        """The overrides of the object and of all that it is made from, such as a Shrinkwrap's target."""
        plain = obj.type == "MESH" and not obj.modifiers and obj.instance_type == "NONE"
        if plain or not self._own:
            return self._own.get(obj, [])
        if self._uses is None:
            self._uses = defaultdict(list)
            for used, users in bpy.data.user_map(key_types=_KINDS, value_types=_KINDS).items():
                for user in users:
                    if getattr(user, "parent", None) != used:
                        self._uses[user].append(used)
                    elif used.instance_type in {"VERTS", "FACES"}:
                        self._uses[used].append(user)
        seen, waiting = {obj}, [obj]
        while waiting:
            for used in self._uses.get(waiting.pop(), ()):
                if used not in seen and used not in self._vehicle_parts:
                    seen.add(used)
                    waiting.append(used)
        found = [override for block in seen for override in self._own.get(block, ())]
        # Geometry nodes and modifiers use a hidden object as it is. Only collections skip one.
        skips = any(isinstance(block, bpy.types.Collection) for block in seen) or obj.is_instancer
        return found if skips else [o for o in found if o[1] != "hide_viewport" or o[0] == obj]


def _object_settings(obj: Any, scene: Any) -> Iterator[Override]:
    if obj.hide_viewport and not obj.hide_render:
        yield obj, "hide_viewport", False
    if obj.is_instancer and obj.type == "MESH":
        yield obj, "show_instancer_for_viewport", obj.show_instancer_for_render
    for modifier in obj.modifiers:
        if modifier.type == "PARTICLE_SYSTEM":
            yield from _particle_settings(modifier)
            continue
        yield modifier, "show_viewport", modifier.show_render
        if not modifier.show_render:
            continue
        if obj.mode == "EDIT":
            yield modifier, "show_in_editmode", True
        if modifier.type in {"SUBSURF", "MULTIRES"}:
            yield modifier, "levels", modifier.render_levels
            render = scene.render
            limits = (render.simplify_subdivision, render.simplify_subdivision_render)
            if render.use_simplify and len({min(modifier.render_levels, limit) for limit in limits}) > 1:
                yield modifier, "", None  # nothing to set, but the viewport's result will not do
        elif modifier.type == "SCREW":
            yield modifier, "steps", modifier.render_steps
        elif modifier.type == "OCEAN":
            yield modifier, "viewport_resolution", modifier.resolution


def _particle_settings(modifier: Any) -> Iterator[Override]:
    settings = modifier.particle_system.settings
    count = settings.count * (1 if settings.child_type == "NONE" else settings.rendered_child_count)
    if settings.render_type not in {"OBJECT", "COLLECTION"}:
        return
    if count > _DENSE_PARTICLES and modifier.show_render:
        return
    yield modifier, "show_viewport", modifier.show_render
    if modifier.show_render:
        yield settings, "display_method", "RENDER"
        yield settings, "display_percentage", 100
        if settings.child_type != "NONE":
            yield settings, "child_percent", settings.rendered_child_count


def _curve_settings(curve: Any) -> Iterator[Override]:
    for axis in "uv":
        if resolution := getattr(curve, f"render_resolution_{axis}"):
            name = f"resolution_{axis}"
            # The curve's own setting overwrites those of its splines, so only a text's is touched.
            holders = [curve] if isinstance(curve, bpy.types.TextCurve) else curve.splines
            yield from ((holder, name, resolution) for holder in holders)

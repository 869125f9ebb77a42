"""A user who does anything at all. `Actor.choose` gives the next action."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy
import unseen_panels
from scene_audit import MINE, MY_FRAME, blocks

from skidpad import api
from skidpad.scene.vehicles import is_root, root_of
from skidpad.sim import fields
from skidpad.ui import live_update
from tools.inside import features

AWKWARD = (
    'a"b\\',
    "it's [0].x",
    "../up",
    "車 🚗",
    "%s {0}",
    "x" * 300,
    " ",
    "=1+1,2",
    "a\nb",
    "Ground",
    ".001",
)
# These only set how much work there is. The tests of limits try their far ends.
WORK = {"pre_roll": 30, "start_frame": 30, "count": 4, "subframes": 3, "samples_per_frame": 3}
MOST_FRAMES = 30
RELOAD = "save and reload"
_IDS = {"Object": "objects", "Collection": "collections", "Material": "materials", "Sound": "sounds"}


class Action(NamedTuple):
    text: str
    run: Callable[[], object]
    is_skidpads: bool = False  # otherwise Blender does the work, and Skidpad only looks on
    has_undo: bool = False  # it makes its own undo step


def operators():
    return [getattr(bpy.ops.skidpad, name) for name in dir(bpy.ops.skidpad)]


def claim_for_user(things):
    for block in things:
        block[MINE] = block.name


def add_users_things():
    """A model to rig, a curve, a character and a crate, which nothing may lose."""
    before = set(blocks())
    crate = features.box("Loose", (-12, -6, 0.3))
    for obj in (*features.box_car("Model", -20), crate):
        obj.data.materials.append(bpy.data.materials.get("Paint") or bpy.data.materials.new("Paint"))
    features.line("Curve", -28)
    features.skeleton("Character", (-12, 4, 0))
    claim_for_user(set(blocks()) - before)


def _role(obj):
    stored = obj.skidpad
    marks = (stored.prop, stored.joint, stored.agent, stored.ragdoll, stored.track)
    return obj.type, is_root(obj), root_of(obj) is None, MINE in obj, *(m.format_version for m in marks)


def _object_mode():
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def select(objects):
    for obj in list(bpy.context.view_layer.objects.selected):
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[0] if objects else None


def editable_fields(group):
    """Each field below a group that a panel could show, as its group and its description."""
    for prop in group.bl_rna.properties:
        if prop.is_hidden or not prop.is_runtime:
            continue
        if prop.type == "COLLECTION":
            for row in getattr(group, prop.identifier)[:2]:
                yield from editable_fields(row)
        elif prop.type == "POINTER" and isinstance(prop.fixed_type, bpy.types.PropertyGroup):
            yield from editable_fields(getattr(group, prop.identifier))
        elif prop.type == "POINTER" and not prop.description:
            continue  # to a part that Skidpad made, which no panel shows
        elif not group.is_property_readonly(prop.identifier):
            yield group, prop


class Actor:
    def __init__(self, seed: int, folder: Path):
        self.random, self.folder = random.Random(seed), folder

    def choose(self):
        """Selects things and enters a mode for an action, and returns it. None if it cannot be done now."""
        weights = {self.operator: 40, self.edit_field: 22, self.bake: 10, self.wait: 3, self.delete: 4}
        weights |= dict.fromkeys((self.undo, self.duplicate, self.rename, self.add_own_work), 3)
        weights |= dict.fromkeys(
            (self.reload, self.move, self.hide_or_unparent, self.go_to_frame, self.drive), 2
        )
        _object_mode()
        scene = bpy.context.scene
        if scene.frame_end > MOST_FRAMES:
            scene.frame_end = MOST_FRAMES
        return self.random.choices(list(weights), list(weights.values()))[0]()

    def _object(self):
        """Each sort of object is as likely as any other, however many there are of it, and roots more so."""
        sorts = {}
        for obj in sorted(bpy.context.view_layer.objects, key=lambda obj: obj.name_full):
            sorts.setdefault(_role(obj), []).append(obj)
        weights = [4 if role[1] else 1 for role in sorts]
        return self.random.choice(self.random.choices(list(sorts.values()), weights)[0]) if sorts else None

    def _pick(self):
        picked = [
            obj for _ in range(self.random.choice((0, *[1] * 8, 2, 2, 2, 4))) if (obj := self._object())
        ]
        if picked and self.random.random() < 0.2:
            picked += picked[0].children_recursive
        select([obj for obj in picked if obj.visible_get()])

    def _enter_mode(self):
        obj = bpy.context.object
        modes = {"MESH": ("EDIT", "EDIT", "SCULPT", "WEIGHT_PAINT"), "CURVE": ("EDIT",)}
        modes["ARMATURE"] = "EDIT", "POSE"
        if obj and obj.type in modes and self.random.random() < 0.25:
            with suppress(RuntimeError, TypeError):  # linked data
                bpy.ops.object.mode_set(mode=self.random.choice(modes[obj.type]))

    def _number(self, prop):
        low, high = prop.hard_min, prop.hard_max
        if most := WORK.get(prop.identifier):
            low, high = max(low, -most), min(high, most)
        near = self.random.uniform(max(low, -20), min(high, 20)) if low < 20 and high > -20 else low
        anywhere = self.random.choice((-1, 1, 1)) * 10 ** self.random.uniform(-6, 9)
        number = self.random.choice((low, high, 0, 1, near, near, near, anywhere))
        return (round if prop.type == "INT" else float)(min(max(number, low), high))

    def _value(self, prop, group=None):
        choice = self.random.choice
        if prop.type in {"INT", "FLOAT"}:
            return [self._number(prop) for _ in range(prop.array_length)] or self._number(prop)
        if prop.type == "BOOLEAN" and prop.array_length:
            return [choice((False, True)) for _ in range(prop.array_length)]
        if prop.type == "BOOLEAN":
            return not getattr(group, prop.identifier) if group else choice((False, True))
        if prop.type == "ENUM":
            return choice([item.identifier for item in prop.enum_items] or [None])
        if prop.type == "STRING":
            return choice((*AWKWARD, "", *sorted(bpy.data.objects.keys())[:12]))
        listed = getattr(bpy.data, _IDS.get(prop.fixed_type.identifier, ""), ())
        return self._object() if listed == bpy.data.objects else choice((None, *listed))

    def _options(self, operator):
        options = {}
        for prop in operator.get_rna_type().properties[1:]:
            if prop.identifier == "filepath":
                suffixes = operator.get_rna_type().properties["filter_glob"].default.replace("*", "")
                options["filepath"] = str(self.folder / f"file{self.random.choice(suffixes.split(';'))}")
            elif prop.identifier == "path" and (root := root_of(bpy.context.object)):
                group = root.skidpad.controller
                options["path"] = group.path_from_id(
                    self.random.choice(fields.row_specs(group.declaration)).name
                )
            elif self.random.random() < 0.5 and (value := self._value(prop)) is not None:
                options[prop.identifier] = value
        return options

    def operator(self, operator=None):
        operator = operator or self.random.choice(operators())
        for _ in range(8):
            _object_mode()
            self._pick()
            self._enter_mode()
            if operator.poll():
                options = self._options(operator)
                text = f"{operator.idname_py()}({options})".replace(str(self.folder), "")
                has_undo = "UNDO" in operator.bl_options
                return Action(text, partial(operator, "EXEC_DEFAULT", True, **options), True, has_undo)
        return None

    def bake(self):
        return self.operator(bpy.ops.skidpad.bake)

    def edit_field(self):
        self._pick()
        obj, drawn = bpy.context.object, unseen_panels.draw_all()
        found = [(group, group.bl_rna.properties.get(name)) for group, name in drawn.fields]
        for rows in drawn.lists:
            found += [
                field for row in rows[:2] for field in editable_fields(row) if field[1].type != "POINTER"
            ]
        if obj and obj.active_material:
            found += editable_fields(obj.active_material.skidpad)
        sections = {}
        for group, prop in found:
            if prop and prop.is_runtime and hasattr(group.id_data, "skidpad") and not group.id_data.library:
                sections.setdefault(type(group), []).append((group, prop))
        weights = [len(section) ** 0.5 for section in sections.values()]
        group, prop = self.random.choice(self.random.choices(list(sections.values()), weights)[0])
        value = self._value(prop, group)

        def run():
            setattr(group, prop.identifier, value)
            group.id_data.update_tag()  # as a panel does

        text = f"{group.id_data.name!r}.{group.path_from_id(prop.identifier)} = {value!r:.80}"
        return None if group.is_property_readonly(prop.identifier) else Action(text, run, True)

    def wait(self):
        """No timer runs without a window, so this gives Live Update's its turns."""

        def run():
            live_update.monitor.edited = True
            for _ in range(4):
                live_update.monitor.rested_at = 0
                live_update._tick()

        bpy.context.scene.skidpad.bake.live_update = True
        return Action("wait for Live Update", run, True)

    def drive(self):
        self._pick()
        root, from_frame = root_of(bpy.context.object), self.random.choice((None, None, 5))
        steer, keep = self.random.uniform(-1, 1), self.random.random() < 0.8

        def run():
            drive = api.begin_drive(root, from_frame)
            try:
                drive.set_intent(throttle=1, steer=steer)
                drive.advance(0.3)
            finally:
                api.end_drive(keep)

        return root and Action(f"drive live from {from_frame}, keep={keep}", run, True)

    def _blenders(self, operator, **options):
        self._pick()
        return (
            Action(f"{operator.idname_py()}({options})", lambda: operator(**options))
            if operator.poll()
            else None
        )

    def delete(self):
        if self.random.random() < 0.7:
            return self._blenders(bpy.ops.object.delete)
        # As the Outliner does, which also clears every pointer to it.
        kinds = ("OBJECT", "ACTION", "MATERIAL", "NODETREE", "COLLECTION", "SOUND")
        kind = self.random.choice(kinds)
        found = sorted(
            (block for block in blocks() if block.id_type == kind), key=lambda block: block.name_full
        )
        block = self._object() if kind == "OBJECT" else self.random.choice(found or [None])
        if block is None or block.library or block.override_library:
            return None
        return Action(f"remove {block!r}", lambda: bpy.data.batch_remove([block]))

    def duplicate(self):
        action = self._blenders(bpy.ops.object.duplicate, linked=self.random.random() < 0.5)
        if bpy.context.object and self.random.random() < 0.7 and bpy.ops.skidpad.include_parts.poll():
            bpy.ops.skidpad.include_parts()  # as the shortcut does
        # Blender itself drops a duplicate of an override when the file is opened.
        return None if any(obj.override_library for obj in bpy.context.selected_objects) else action

    def rename(self):
        obj, name = self._object(), self.random.choice(AWKWARD)
        if obj is None or obj.library or obj.override_library:
            return None
        named = [obj, obj, obj.data, obj.active_material, *obj.modifiers, *obj.skidpad.wheels[:1]]
        named += obj.data.bones[:2] if obj.type == "ARMATURE" else []
        thing = self.random.choice([thing for thing in named if thing])
        return Action(f"rename {thing!r} to {name!r:.20}", lambda: setattr(thing, "name", name))

    def move(self):
        obj, path = self._object(), self.random.choice(("location", "rotation_euler", "scale", "scale"))
        values = [self.random.choice((0, 1, 1, -1, 2, 0.5, 1e-3, 1e3)) for _ in range(3)]
        values = values[:1] * 3 if self.random.random() < 0.5 else values
        if obj is None or obj.library:
            return None
        return Action(f"{obj.name!r}.{path} = {values}", lambda: setattr(obj, path, values))

    def hide_or_unparent(self):
        obj = self._object()
        if obj is None or obj.library:
            return None
        changes = (("hide_viewport", not obj.hide_viewport), ("hide_render", True), ("parent", None))
        path, value = self.random.choice(changes)
        return Action(f"{obj.name!r}.{path} = {value}", lambda: setattr(obj, path, value))

    def go_to_frame(self):
        frame = self.random.randint(-3, MOST_FRAMES + 3)
        return Action(f"go to frame {frame}", lambda: bpy.context.scene.frame_set(frame))

    def add_own_work(self):
        obj, value = self._object(), self.random.random()
        if obj is None or obj.library or obj.override_library:
            return None

        def key():
            obj.location.z += value / 100
            obj.keyframe_insert("location", index=2, frame=MY_FRAME)

        def driver():
            obj[f"{MINE}_driven"] = value
            obj.driver_add(f'["{MINE}_driven"]').driver.expression = "frame"

        def constraint():
            obj.constraints.new("LIMIT_SCALE").name = MINE

        def child():
            added = features.box("Sticker", (0, 0, 0.5), (0.1, 0.1, 0.1))
            added.parent = obj
            claim_for_user((added, added.data))
            added[MINE] = added.data[MINE] = f"Sticker {value:.4f}"

        keeps_keys = MINE in obj or (root_of(obj) and root_of(obj).skidpad.chassis == obj)
        work = self.random.choice(
            (child, *[key] * 2 * bool(keeps_keys), *(driver, constraint) * (MINE in obj))
        )
        return Action(f"add a {work.__name__} to {obj.name!r}", work)

    def undo(self):
        steps = self.random.choices(
            (bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo), k=self.random.randint(1, 6)
        )
        text = ", ".join(step.idname_py() for step in steps)
        return Action(text, lambda: [step() for step in steps if step.poll()], has_undo=True)

    def reload(self):
        def run():
            bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "saved.blend"), compress=False)
            bpy.ops.wm.open_mainfile(filepath=str(self.folder / "saved.blend"))

        return Action(RELOAD, run)

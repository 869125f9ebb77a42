"""A scene for `window_scenes`: opens every panel of the sidebar tab, and reads back what Blender drew."""

import re
from types import SimpleNamespace

import blf
import bpy
from cars import base_car

from skidpad import api, sim
from skidpad.sim import fields
from skidpad.ui import plot
from skidpad.ui.fields import SOURCES
from skidpad.ui.sidebar import Sidebar, SKIDPAD_UL_rows

DRAW_ROW = SKIDPAD_UL_rows.draw_item
WIDTH = 236  # pixels of a row in the default sidebar
clipped = set()


def _note_clipping(layout, group, name, text=None, **_):
    """A property split gives a number's label 40% of the row. Inside the field it has all but the digits."""
    described = group.bl_rna.properties[name]
    if text is None and described.type in {"INT", "FLOAT"}:
        blf.size(0, 11)
        if blf.dimensions(0, described.name)[0] > (0.4 * WIDTH if layout.use_property_split else WIDTH - 70):
            clipped.add(described.name)


class Noting:
    """Passes every call on to Blender's layout, and notes the properties and the text that it drew.

    `UILayout.introspect` would tell the same, but it crashes Blender 5.2.
    """

    def __init__(self, layout, notes):
        vars(self).update(layout=layout, notes=notes)

    def __setattr__(self, name, value):
        setattr(self.layout, name, value)

    def __getattr__(self, name):
        def call(*arguments, **options):
            result = member(*arguments, **({} if name == "panel" else options))  # which opens it
            if name in ("prop", "prop_search"):
                assert arguments[1] in arguments[0].bl_rna.properties
                if name == "prop":
                    _note_clipping(self.layout, *arguments, **options)
                self.notes.append(f"{type(arguments[0]).__name__}.{arguments[1]}")
            elif name == "template_list":
                self.notes.append(arguments[2].path_from_id(arguments[3]))
            elif name == "label":
                self.notes.append(options.get("text", ""))
            return tuple(map(self._wrapped, result)) if name == "panel" else self._wrapped(result)

        return call if callable(member := getattr(self.layout, name)) else member

    def _wrapped(self, result):
        return Noting(result, self.notes) if isinstance(result, bpy.types.UILayout) else result


def _panels():
    found = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("SKIDPAD_PT")]
    return [panel for panel in found if issubclass(panel, Sidebar)]


def opened_copies(drawn):
    """Registers each panel again, open and in the tab that shows first. What it draws goes to `drawn`."""

    def copy_of(panel):
        def draw(self, context):
            notes = []
            SKIDPAD_UL_rows.draw_item = lambda self, context, layout, data, row, icon, owner, active, index: (
                DRAW_ROW(self, context, Noting(layout, notes), data, row, icon, owner, active, index)
            )
            try:
                panel.draw(SimpleNamespace(layout=Noting(self.layout, notes)), context)
            finally:
                SKIDPAD_UL_rows.draw_item = DRAW_ROW
            drawn[panel.__name__] = " ".join(notes)

        members = {"bl_label": panel.bl_label, "bl_category": "Item", "draw": draw}
        if "poll" in dir(panel):
            members["poll"] = classmethod(lambda cls, context: panel.poll(context))
        return type(f"TEST_PT_{panel.__name__[11:]}", (Sidebar, bpy.types.Panel), members)

    copies = [copy_of(panel) for panel in _panels()]
    for copy in copies:
        bpy.utils.register_class(copy)
    return copies


def _declared_properties(root):
    """Each field by its group, such as `SkidpadBody.mass`."""
    stored = root.skidpad
    groups = [getattr(stored, attribute) if attribute else stored for _, attribute in SOURCES]
    groups += [stored.wheels, bpy.context.scene.skidpad.bake.solver]
    pointed = (getattr(stored, prop.identifier) for prop in stored.bl_rna.properties if not prop.is_hidden)
    groups += [g for g in pointed if hasattr(g, "declaration") and g not in (stored.track, stored.ground)]
    for group in groups:
        if isinstance(group, bpy.types.bpy_prop_collection):
            groups += group[:1]
            continue
        groups += [getattr(group, rows.name) for rows in fields.row_specs(group.declaration)]
        yield from (f"{type(group).__name__}.{spec.name}" for spec in fields.specs(group.declaration))
        yield from (group.path_from_id(rows.name) for rows in fields.row_specs(group.declaration))


def _each_state(root):
    """Stops at each active object and setting that shows other fields. The last is the plain car."""
    objects, controller = bpy.context.view_layer.objects, root.skidpad.controller
    api.add_sound(root)
    bpy.ops.mesh.primitive_cube_add(location=(9, 0, 1))
    (crate,) = api.make_props([bpy.context.object])
    joints = [api.add_joint(crate, kind=kind) for kind in ("HINGE", "SLIDER")]
    bpy.ops.mesh.primitive_cube_add(location=(-9, 0, 1))
    agent = api.add_agent(bpy.context.object)
    agent.skidpad.agent.walk = bpy.data.actions.new("Walk")
    bpy.ops.curve.primitive_bezier_circle_add(radius=50)
    road = bpy.context.object
    for objects.active in (crate, *joints, agent, road):
        yield
    road.skidpad.traffic.formation = "GRID"
    yield
    objects.active = root
    for controller.form in ("TRACKED", "TWO_WHEELER", "WHEELED"):
        yield
    curve = controller.engine_curve
    rows = [(point.rpm, point.torque) for point in curve]
    curve.clear()  # the sound of a direct drive has gears of its own
    yield
    for rpm, torque in rows:
        point = curve.add()
        point.rpm, point.torque = rpm, torque
    for root.skidpad.manners.manner in ("TRAFFIC", "CHASE", "ALONE", "AUTOMATIC"):
        yield
    for controller.control_source in ("AI", "KEYS"):
        yield


def every_declared_field_is_on_a_panel():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    bpy.context.view_layer.objects.active = root = base_car()
    api.apply_drivetrain_preset(root, "V8")
    api.set_network(root, api.generated_network(root))
    api.set_intent(root, throttle=-1)
    bpy.context.scene.frame_end = 24
    api.bake()
    api.add_waypoint(root)
    api.add_stop(root, 0)
    area = next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")
    area.spaces.active.show_region_ui = bpy.context.window_manager.skidpad_plot = True
    drawn, plotted, draw_curves = {}, [], plot._draw_curves
    plot._draw_curves = lambda canvas, curves: (
        draw_curves(canvas, curves),
        plotted.append(curves.torque.max()),
    )
    copies = opened_copies(drawn)

    def redrawn():
        drawn.clear()
        area.tag_redraw()
        for _ in range(500):
            yield
            if drawn:
                return

    try:
        shown = {"SkidpadAgent.order"}  # a reading, which its list shows as an icon
        for _ in _each_state(root):
            yield from redrawn()
            shown.update(re.findall(r"[\w.]+", " ".join(drawn.values()).replace(".wheel_name", ".wheel")))
        assert not set(_declared_properties(root)) - shown, set(_declared_properties(root)) - shown
        assert not clipped, clipped
        assert ".pace" not in drawn["SKIDPAD_PT_driver"]
        top = re.findall(r"SkidpadIntent\.(\w+)", drawn["SKIDPAD_PT_main"])
        assert set(top) == {spec.name for spec in fields.specs(sim.Intent) if not spec.section}
        assert "Frame 1" in drawn["SKIDPAD_PT_shaft_network"] and "Reversing" in drawn["SKIDPAD_PT_events"]
        root.skidpad.controller.peak_torque = 123
        yield from redrawn()
        assert (plotted[0], round(plotted[-1])) == (650, 123)
        root.skidpad.controller.gears[1].ratio = 9
        yield from redrawn()
        assert "gears[1]" in drawn["SKIDPAD_PT_gearbox"]
    finally:
        plot._draw_curves = draw_curves
        for copy in copies:
            bpy.utils.unregister_class(copy)

"""A scene for `window_scenes`: opens every panel of the sidebar tab, and reads back what Blender drew."""

import re

import bpy
from cars import base_car

from skidpad import api, sim
from skidpad.sim import fields
from skidpad.ui import plot
from skidpad.ui.fields import SOURCES
from skidpad.ui.sidebar import Sidebar


def _panels():
    found = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("SKIDPAD_PT")]
    return sorted((p for p in found if issubclass(p, Sidebar)), key=lambda p: hasattr(p, "bl_parent_id"))


def opened_copies(drawn, wanted=lambda panel: True):
    """Registers each panel again, open and in the Item tab. Its layout goes to `drawn` as Blender built it."""

    def copy_of(panel):
        def draw(self, context):
            panel.draw(self, context)
            drawn[panel.__name__] = repr(self.layout.introspect())

        members = {"bl_label": panel.bl_label, "bl_category": "Item", "bl_order": -1, "draw": draw}
        if "poll" in dir(panel):
            members["poll"] = classmethod(lambda cls, context: panel.poll(context))
        return type(f"TEST_PT_{panel.__name__[11:]}", (Sidebar, bpy.types.Panel), members)

    copies = [copy_of(panel) for panel in _panels() if wanted(panel)]
    for copy in copies:
        bpy.utils.register_class(copy)
    return copies


def _declared_properties(root):
    """Each field as Blender names it in a layout, such as `SkidpadBody.mass`."""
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


def every_declared_field_is_on_a_panel():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    bpy.context.view_layer.objects.active = root = base_car()
    api.apply_drivetrain_preset(root, "V8")
    api.set_network(root, api.generated_network(root))
    api.set_intent(root, throttle=-1)
    bpy.context.scene.frame_end = 24
    api.bake()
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
        yield from redrawn()
        shown = set(re.findall(r"[\w.]+", " ".join(drawn.values()).replace(".wheel_name", ".wheel")))
        assert not set(_declared_properties(root)) - shown, set(_declared_properties(root)) - shown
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

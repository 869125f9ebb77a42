"""A collapsed panel for each section of a vehicle's declared fields, grouped under a few parents."""

from typing import Any, NamedTuple

import bpy

from .. import sim
from ..scene.vehicles import root_of, settings_of
from ..sim.fields import row_specs, specs
from . import sections
from .sidebar import VehiclePanel, draw_fields, draw_intent


class Source(NamedTuple):
    declaration: type
    attribute: str  # of `root.skidpad`; empty for that group itself


SOURCES = (
    Source(sim.Intent, "intent"),
    Source(sim.ControllerSettings, "controller"),
    Source(sim.AxleSettings, "axles"),
    Source(sim.ArcadeSettings, "arcade"),
    Source(sim.BodySettings, "body"),
    Source(sim.StartSettings, ""),
)
# A parent draws the section of its own title, if there is one. A section that is not here stands alone.
PARENTS = {
    "Drive": ("Engine", "Gearbox", "Differentials", "Shaft Network", "Tracks", "Arcade"),
    "Control": ("Steering", "Brakes", "Aids", "Rider"),
    "Chassis": ("Suspension", "Tyres", "Mass", "Aerodynamics", "Collision", "Hitch"),
}
FORMS = {"Tracks": "TRACKED", "Rider": "TWO_WHEELER"}  # sections that only one form has


def _sections_of(declaration: type) -> list[str]:
    return [spec.section for spec in (*specs(declaration), *row_specs(declaration)) if spec.section]


def _draw_axles(layout: bpy.types.UILayout, axles: Any, section: str) -> None:
    for index, axle in enumerate(axles):
        header, body = layout.panel(f"skidpad_{section}_axle_{index}", default_closed=False)
        header.label(text={len(axles) - 1: "Rear Axle", 0: "Front Axle"}.get(index, f"Axle {index}"))
        if body is not None:
            column = body.column()
            if section == "Suspension" and axle.track_width:
                column.prop(axle, "track_width")
            draw_fields(column, axle, sim.AxleSettings, section)


def _panel_name(section: str) -> str:
    return f"SKIDPAD_PT_{section.lower().replace(' ', '_')}"


def _panel(section: str, order: int, parent: str) -> type:
    def draw(self: bpy.types.Panel, context: bpy.types.Context) -> None:
        root, layout = root_of(context.object), self.layout
        if above := sections.ABOVE.get(section):
            above(layout, context, root)
        for declaration, attribute in SOURCES:
            if section not in _sections_of(declaration):
                continue
            group = getattr(settings_of(root), attribute) if attribute else settings_of(root)
            if declaration is sim.Intent:
                draw_intent(layout, root, section)
            elif declaration is sim.AxleSettings:
                _draw_axles(layout, group, section)
            else:
                draw_fields(layout.column(), group, declaration, section)
        if below := sections.BELOW.get(section):
            below(layout, context, root)

    def poll(_: type, context: bpy.types.Context) -> bool:
        root = root_of(context.object)
        return root is not None and settings_of(root).controller.form == FORMS[section]

    members = {"bl_label": section, "bl_order": order, "draw": draw}
    if section in FORMS:
        members["poll"] = classmethod(poll)
    if parent:
        members["bl_parent_id"] = _panel_name(parent)
    return type(_panel_name(section), (VehiclePanel, bpy.types.Panel), members)


def _panels() -> list[type]:
    parent_of = dict.fromkeys(PARENTS, "") | {child: top for top in PARENTS for child in PARENTS[top]}
    for source in SOURCES:
        parent_of |= {section: "" for section in _sections_of(source.declaration) if section not in parent_of}
    return [_panel(section, order, parent_of[section]) for order, section in enumerate(parent_of)]


CLASSES = tuple(_panels())

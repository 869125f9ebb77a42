"""Runs the code of every panel without a window. `window_panels` checks what they draw."""

from types import FunctionType, SimpleNamespace

import bpy


class Layout:
    """Takes every call, and only notes the fields that it is given."""

    def __init__(self):
        self.fields, self.lists = [], []

    def __getattr__(self, name):
        return lambda *_arguments, **_options: self

    def panel(self, *_arguments, **_options):
        return self, self

    def prop(self, group, name, *_arguments, **_options):
        group.path_resolve(name)
        self.fields.append((group, name))

    prop_search = prop

    def template_list(self, _kind, _name, group, name, *_arguments, **_options):
        self.lists.append(getattr(group, name))


class InSidebar:
    region = SimpleNamespace(width=280)
    preferences = SimpleNamespace(system=SimpleNamespace(ui_scale=1))

    def __getattr__(self, name):
        return getattr(bpy.context, name)


def draw_all():
    context, layout = InSidebar(), Layout()

    def shows(panel):
        parent = getattr(bpy.types, getattr(panel, "bl_parent_id", ""), None)
        return (parent is None or shows(parent)) and (not hasattr(panel, "poll") or panel.poll(context))

    for panel in (getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("SKIDPAD_PT")):
        if panel.bl_space_type == "VIEW_3D" and shows(panel):
            own = [cls for cls in reversed(panel.__mro__) if "skidpad" in cls.__module__]
            members = {name: member for cls in own for name, member in vars(cls).items() if name[:2] != "__"}
            unseen = type(panel.__name__, (), members | {"layout": layout})()
            for name in ("draw_header", "draw_header_preset", "draw"):
                if isinstance(members.get(name), FunctionType):
                    getattr(unseen, name)(context)
    return layout

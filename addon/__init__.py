"""Skidpad: rig, drive and bake vehicles in Blender.

Importing this package needs no Blender, so `skidpad.sim` and `skidpad.geometry` work in plain Python.
"""

import gc


def register() -> None:
    # Importing makes many objects and little garbage, so collecting meanwhile only slows Blender's start.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from . import registration

        registration.register()
    finally:
        if was_collecting:
            gc.enable()


def unregister() -> None:
    from . import registration

    registration.unregister()

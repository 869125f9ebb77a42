"""Skidpad: rig, drive and bake vehicles in Blender.

Importing this package needs no Blender, so `skidpad.sim` and `skidpad.geometry` work in plain Python.
"""


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()

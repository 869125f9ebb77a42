"""A vehicle's cameras in Blender. This module follows its bakes, and imports the rest only if it has any."""

from typing import TYPE_CHECKING

import bpy

from ..vehicles import settings_of

if TYPE_CHECKING:
    from ..bake.drives import Drive


def follows(root: bpy.types.Object) -> bool:
    return bool(settings_of(root).film.cameras)


def update(drive: "Drive") -> None:
    from . import filming

    filming.film_all(drive)


def clear(root: bpy.types.Object) -> None:
    from . import filming

    filming.clear_all(root)


def remove(root: bpy.types.Object) -> None:
    from . import making

    making.remove_all(root)


def keyed(root: bpy.types.Object) -> list[bpy.types.Object]:
    from . import crew

    return crew.own_cameras(root)

"""A follower that takes a script's light keys and camera cuts away with the bake."""

import math

import bpy

from ..cameras import switching
from ..effects import light_state


def follows(root: bpy.types.Object) -> bool:
    return True


def clear(root: bpy.types.Object) -> None:
    light_state.replace_scripted(root, {}, -math.inf)
    switching.remove_scripted(root, -math.inf)

"""What the traffic and chase demos share: a garage of vehicles, and the land beside a road."""

from collections.abc import Sequence
from typing import Any

import bpy

from skidpad import api

from . import _scenery as scenery
from .circuit import dress


def garage(kinds: Sequence[str]) -> Any:
    """A collection with one of each. A trailer is hitched to the vehicle before it."""
    cars, scene = bpy.data.collections.new("Garage"), bpy.context.scene
    before = set(scene.objects)
    for kind in kinds:
        api.add_vehicle(kind)
    scene.collection.children.link(cars)
    for obj in set(scene.objects) - before:
        obj.users_collection[0].objects.unlink(obj)
        cars.objects.link(obj)
    return cars


def film(track: Any, hero: Any, views: dict[int, tuple[float, float, float]]) -> None:
    """Dresses the road, bakes, and follows one vehicle with a camera."""
    heights = dress(api.track_path(track, 6).points)
    scenery.add_daylight()
    baked = api.bake()
    scenery.add_chase_camera(baked.recording.position[:-1, baked.roots.index(hero)], heights, views)

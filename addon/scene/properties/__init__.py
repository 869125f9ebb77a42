"""Skidpad's stored data: one `skidpad` namespace on objects, materials and scenes."""

import bpy

from ..handlers import Listeners
from . import (
    agents,
    ai,
    bake,
    belts,
    cameras,
    directing,
    drive,
    effects,
    ground,
    overrides,
    props,
    ragdolls,
    sound,
    styling,
    tracks,
    traffic,
    vehicle,
)
from .declared import ROW_GROUPS, listed, nested


class SkidpadObject(bpy.types.PropertyGroup, vehicle.VehicleMixin):
    ground: nested(ground.SkidpadObjectGround)
    bake: nested(bake.SkidpadObjectBake)
    ai: nested(ai.SkidpadAi)
    manners: nested(traffic.SkidpadManners)
    traffic: nested(traffic.SkidpadTraffic)
    director: nested(directing.SkidpadDirector)
    drive: nested(drive.SkidpadObjectDrive)
    takes: listed(drive.SkidpadTake)
    style: nested(styling.SkidpadStyle)
    belts: nested(belts.SkidpadBelts)
    film: nested(cameras.SkidpadFilm)
    effects: nested(effects.SkidpadEffects)
    sound: nested(sound.SkidpadSound)
    track: nested(tracks.SkidpadTrack)
    prop: nested(props.SkidpadProp)
    joint: nested(props.SkidpadJoint)
    ragdoll: nested(ragdolls.SkidpadRagdoll)
    agent: nested(agents.SkidpadAgent)


class SkidpadMaterial(bpy.types.PropertyGroup):
    ground: nested(ground.SkidpadMaterialGround)


class SkidpadScene(bpy.types.PropertyGroup):
    ground: nested(ground.SkidpadSceneGround)
    bake: nested(bake.SkidpadSceneBake)
    drive: nested(drive.SkidpadSceneDrive)
    preview: nested(ai.SkidpadPreview)
    collisions: nested(props.SkidpadCollisions)
    navigation: nested(agents.SkidpadNavigation)
    time_scale: cameras.time_scale()
    markers: listed(cameras.SkidpadMarker)
    hidden_tracks: bpy.props.CollectionProperty(type=tracks.SkidpadHiddenTrack)


_OWNERS = {
    bpy.types.Object: SkidpadObject,
    bpy.types.Material: SkidpadMaterial,
    bpy.types.Camera: cameras.SkidpadCamera,
    bpy.types.Scene: SkidpadScene,
}
CLASSES = (
    *ROW_GROUPS.values(),
    *vehicle.CLASSES,
    *ai.CLASSES,
    *traffic.CLASSES,
    *directing.CLASSES,
    *drive.CLASSES,
    *ground.CLASSES,
    *bake.CLASSES,
    *sound.CLASSES,
    *styling.CLASSES,
    *belts.CLASSES,
    *cameras.CLASSES,
    *effects.CLASSES,
    *tracks.CLASSES,
    *props.CLASSES,
    *ragdolls.CLASSES,
    *agents.CLASSES,
    *_OWNERS.values(),
)
_LISTENERS = Listeners(save_pre=overrides.before_save)


def register() -> None:
    for owner, group in _OWNERS.items():
        owner.skidpad = nested(group)
    _LISTENERS.start()


def unregister() -> None:
    _LISTENERS.stop()
    for owner in _OWNERS:
        del owner.skidpad

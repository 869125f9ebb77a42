"""Calls Blender's own exporters on the scene that is current."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from .settings import ExportSettings, Preset

_operators: Any = bpy.ops


def _gltf(path: Path, _settings: ExportSettings, _step: float) -> Any:
    return _operators.export_scene.gltf(
        filepath=str(path),
        export_format="GLB" if path.suffix.lower() == ".glb" else "GLTF_SEPARATE",
        export_texture_dir=f"{path.stem} textures",
        use_active_scene=True,
        export_cameras=True,
        export_animation_mode="ACTIVE_ACTIONS",
        export_nla_strips_merged_animation_name=path.stem,
        export_anim_single_armature=False,  # it would add every other armature's actions
        export_force_sampling=False,  # it would sample whole frames only
        export_optimize_animation_size=False,
    )


def _fbx(path: Path, settings: ExportSettings, step: float) -> Any:
    unreal = settings.preset == Preset.UNREAL
    return _operators.export_scene.fbx(
        filepath=str(path),
        apply_scale_options="FBX_SCALE_ALL",  # the unit goes into the header, and no node is scaled
        axis_forward="Y" if unreal else "-Z",
        axis_up="Z" if unreal else "Y",
        mesh_smooth_type="FACE",
        add_leaf_bones=False,
        bake_anim_use_nla_strips=False,
        bake_anim_use_all_actions=False,
        bake_anim_force_startend_keying=False,
        bake_anim_step=step,
        bake_anim_simplify_factor=1e-5,  # drops only keys that repeat; the default moves a car by metres
        path_mode="COPY",
        embed_textures=True,
    )


def _alembic(path: Path, _settings: ExportSettings, _step: float) -> Any:
    scene = bpy.context.scene
    return _operators.wm.alembic_export(
        filepath=str(path), start=scene.frame_start, end=scene.frame_end, as_background_job=False
    )


def _usd(path: Path, _settings: ExportSettings, _step: float) -> Any:
    return _operators.wm.usd_export(filepath=str(path), export_animation=True)


class Format(NamedTuple):
    name: str
    operator: str
    write: Callable[[Path, ExportSettings, float], Any]  # the last is the frames between two samples
    has_subframes: bool = True
    has_skeletons: bool = True  # or it would store every skinned vertex at every sample
    in_metres: bool = False  # whatever the scene's unit

    @property
    def is_available(self) -> bool:
        module, name = self.operator.split(".")
        return name in dir(getattr(bpy.ops, module))


GLTF = Format("glTF", "export_scene.gltf", _gltf, in_metres=True)
FBX = Format("FBX", "export_scene.fbx", _fbx)
ALEMBIC = Format("Alembic", "wm.alembic_export", _alembic, has_subframes=False, has_skeletons=False)
USD = Format("USD", "wm.usd_export", _usd, has_subframes=False, in_metres=True)
FORMATS = {".glb": GLTF, ".gltf": GLTF, ".fbx": FBX, ".abc": ALEMBIC}
FORMATS |= dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), USD)

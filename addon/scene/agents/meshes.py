"""The navigation mesh of a scene's standing ground, kept until that changes."""

import functools
from collections.abc import Container
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from ... import sim
from ...sim.navigation.mesh import NavMesh, triangles_of
from ...sim.navigation.settings import NavigationSettings
from ..bake.timing import read_timing
from ..ground.result import Patch, Survey
from ..ground.survey import survey
from ..properties import declared
from ..props.movers import read_movers


@dataclass(frozen=True)
class BakedMesh:
    mesh: NavMesh
    objects: int  # that went into it
    triangles: int

    @property
    def summary(self) -> str:
        if not len(self.mesh):
            return "Found no walkable geometry"
        objects = "1 object" if self.objects == 1 else f"{self.objects:,} objects"
        return f"{objects}, {self.triangles:,} triangles: {self.mesh.area:,.0f} m² to walk on"


def read_settings(scene: Any) -> NavigationSettings:
    return declared.read(scene.skidpad.navigation, NavigationSettings)


def mesh_of(
    found: Survey, moving: Container[str], settings: NavigationSettings, extra: Any = ()
) -> BakedMesh:
    """`moving` are full names of objects to leave out, and `extra` more triangles."""
    patches = tuple(patch for patch in found.patches if patch.name not in moving)
    return _baked(patches, astuple(settings), np.asarray(extra, np.float64).tobytes())


def scene_mesh(context: Any) -> BakedMesh:
    scene = context.scene
    context.view_layer.update()
    found = survey(context)
    moving = read_movers(scene, found, set(scene.objects), read_timing(scene))
    return mesh_of(found, {obj.name_full for obj in moving}, read_settings(scene))


@functools.lru_cache(maxsize=3)
def _baked(patches: tuple[Patch, ...], settings: tuple[float, ...], extra: bytes) -> BakedMesh:
    sim.compiler.include_navigation()
    sim.compiler.wait()
    own = triangles_of([placement for patch in patches for placement in patch.placements])
    mesh = NavMesh(
        np.concatenate([own, np.frombuffer(extra).reshape(-1, 3, 3)]), NavigationSettings(*settings)
    )
    return BakedMesh(mesh, len({patch.name for patch in patches}), len(own))

"""The last step of a read: leaves out scenery by its form and look, and gives the rest its surfaces."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from ... import sim
from . import scenery
from .gather import Batch
from .looks import Look, look_of
from .routes import is_road
from .rules import Reason, Selection, helper_reason, rendered_in
from .shapes import Shape
from .surfaces import ground_of, paint_key, surface_of

MAX_PIECES = 500_000  # objects and instances that collide


@dataclass(eq=False)
class Patch:
    """Copies of one shape that collide."""

    name: str
    shape: Shape
    matrices: np.ndarray  # (n, 4, 4), to world metres
    surfaces: list[sim.Surface]
    paint: list[tuple[np.ndarray, sim.Surface]]

    @cached_property
    def placements(self) -> "list[sim.Placement]":
        return [
            sim.Placement(self.shape.mesh, matrix, surfaces=self.surfaces, paint=self.paint, name=self.name)
            for matrix in self.matrices
        ]

    def same_as(self, other: "Patch") -> bool:
        return (
            self.surfaces == other.surfaces
            and self.matrices.tobytes() == other.matrices.tobytes()
            and len(self.paint) == len(other.paint)
            and all(a[0] is b[0] and a[1] == b[1] for a, b in zip(self.paint, other.paint, strict=True))
        )


@dataclass
class Survey:
    """What collides and what does not. It names objects and holds none, so it outlives them safely."""

    patches: list[Patch] = field(default_factory=list)
    colliding: dict[str, int] = field(default_factory=dict)  # triangles, by the object's full name
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by the object's full name
    partly_left_out: dict[str, str] = field(default_factory=dict)  # why some instances do not collide
    viewpoints: np.ndarray | None = None  # set if a verdict depended on where the vehicles stand
    props: dict[str, Any] = field(default_factory=dict)  # each one's `props.shapes.Meshes`, by its full name
    joints: list[str] = field(default_factory=list)
    ragdolls: list[str] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)

    @cached_property
    def ground(self) -> "sim.Ground":
        return sim.Ground([placement for patch in self.patches for placement in patch.placements])

    def reuse(self, previous: "Survey") -> None:
        """Takes over the patches that have not changed, and the ground itself if none has."""
        known = {(patch.name, patch.shape): patch for patch in previous.patches}
        for index, patch in enumerate(self.patches):
            if (old := known.get((patch.name, patch.shape))) and old.same_as(patch):
                self.patches[index] = old
        if self.patches == previous.patches:
            self.patches = previous.patches
            if "ground" in vars(previous):
                self.ground = previous.ground


def judge(scene: Any, selection: Selection, batches: list[Batch], viewpoints: np.ndarray) -> Survey:
    return _Judge(scene, selection, viewpoints).run(batches)


class _Judge:
    def __init__(self, scene: Any, selection: Selection, viewpoints: np.ndarray) -> None:
        self.selection, self.viewpoints = selection, viewpoints
        self.to_metres = np.array([scene.unit_settings.scale_length] * 3 + [1.0])[:, None]
        self.default = surface_of(ground_of(scene)) or sim.Surface()
        self.survey = Survey(left_out={obj.name_full: why.value for obj, why in selection.left_out.items()})
        self.look = cache(look_of)
        self.surface = cache(lambda block: block and surface_of(ground_of(block)))
        self.unrendered = cache(_unrendered)
        self.copies: Counter[Any] = Counter()

    def run(self, batches: list[Batch]) -> Survey:
        survey, pieces = self.survey, 0
        batches = self._without_props(batches)
        with_faces = {batch.source for batch in batches if not batch.instanced}
        painted = {(b.source, key) for b in batches for key, found in b.weights.items() if found is not None}
        for batch in batches:
            self.copies[batch.source] += len(batch.matrices)
        reasons: dict[Any, Reason] = {}
        for batch, matrices, scales in self._in_metres(batches):
            name = batch.source.name_full
            if reason := self._reason(batch, matrices, scales, batch.source in with_faces):
                reasons.setdefault(batch.source, reason)
                continue
            pieces += len(matrices)
            if pieces > MAX_PIECES:
                raise sim.SkidpadError(
                    f"{name} takes the ground past its limit of {MAX_PIECES:,} objects and instances; "
                    "set its Instances to None"
                )
            survey.patches.append(
                Patch(name, batch.shape, matrices, self._surfaces(batch), _paint(batch, painted))
            )
            triangles = len(matrices) * len(batch.shape.triangles)
            survey.colliding[name] = survey.colliding.get(name, 0) + triangles
        for obj in self.selection.sources:
            name = obj.name_full
            if name not in survey.colliding:
                nothing = Reason.VOLUME if obj.type == "VOLUME" else Reason.NO_FACES
                nothing = Reason.PROP if obj in self.selection.props else nothing
                survey.left_out[name] = reasons.get(obj, nothing).value
            elif obj in reasons:
                survey.partly_left_out[name] = reasons[obj].value
        return survey

    def _without_props(self, batches: list[Batch]) -> list[Batch]:
        self.survey.joints, owners = [obj.name_full for obj in self.selection.joints], self.selection.props
        self.survey.ragdolls = [obj.name_full for obj in self.selection.ragdolls]
        self.survey.agents = [obj.name_full for obj in self.selection.agents]
        if not owners:
            return batches
        from ..props.shapes import meshes_of

        own: dict[Any, list[Batch]] = {prop: [] for prop in owners.values()}
        for batch in batches:
            if batch.source in owners:
                own[owners[batch.source]].append(batch)
        self.survey.props = {prop.name_full: meshes_of(parts, prop) for prop, parts in own.items()}
        return [batch for batch in batches if batch.source not in owners]

    def _in_metres(self, batches: list[Batch]) -> Iterator[tuple[Batch, np.ndarray, list[float]]]:
        """Each batch with its matrices and the scales of the first. One pass serves thousands of batches."""
        matrices = np.concatenate([np.empty((0, 4, 4)), *(b.matrices for b in batches)]) * self.to_metres
        ends = np.cumsum([len(batch.matrices) for batch in batches], dtype=int)
        for row in np.flatnonzero(~np.isfinite(matrices).all(axis=(1, 2))):
            name = batches[np.searchsorted(ends, row, side="right")].source.name
            raise sim.SkidpadError(f"{name} has a transform that is not a finite number")
        scales = np.linalg.norm(matrices[:, :3, :3], axis=1)
        sized = np.count_nonzero(scales, axis=1) >= 2  # scaling to nothing is a way to hide
        matrices, scales, start = matrices[sized], scales[sized], 0
        for batch, end in zip(batches, np.cumsum(sized)[ends - 1].tolist(), strict=True):
            if end > start:
                yield batch, matrices[start:end], scales[start].tolist()
            start = end

    def _reason(
        self, batch: Batch, matrices: np.ndarray, scales: list[float], has_own_faces: bool
    ) -> Reason | None:
        source, owner = batch.source, batch.owner
        chosen = self.selection.sources[source]
        if source in self.selection.paths and not batch.instanced:
            meant = ground_of(source).collides == "ALWAYS" or self.surface(source)
            if not (meant or is_road(source, batch.shape, matrices[0])):
                return Reason.ROUTE
        if batch.instanced:
            instances = ground_of(source).instances
            collides = "AUTO" if owner == source else ground_of(owner).collides
            if instances == "NONE":
                return Reason.INSTANCES_OFF
            if collides != "AUTO":
                return Reason.NEVER if collides == "NEVER" else None
            if owner != source and not chosen:
                if source.type == "EMPTY" and owner in self.unrendered(source.instance_collection):
                    return Reason.NOT_RENDERED
                if reason := helper_reason(owner):
                    return reason
            # To choose an object that has nothing but instances is to choose them.
            wanted = instances == "ALL" or (chosen and not has_own_faces)
            many = self.copies[source] >= scenery.SCATTER_COUNT
            if many and not wanted and scenery.is_scatter(batch.shape, matrices):
                return Reason.SCATTER
        return None if chosen or owner.is_shadow_catcher else self._scenery_reason(batch, matrices, scales)

    def _scenery_reason(self, batch: Batch, matrices: np.ndarray, scales: list[float]) -> Reason | None:
        looks = {self.look(_material(batch, slot)) for slot in batch.shape.used_slots}
        if looks <= {Look.VOLUME, Look.CLEAR}:
            return Reason.VOLUME if Look.VOLUME in looks else Reason.TRANSPARENT
        glowing = Look.GLOWING in looks and Look.SOLID not in looks
        if len(matrices) == 1 and scenery.may_be_dome(batch.shape, scales):
            self.survey.viewpoints = self.viewpoints
            if scenery.is_dome(batch.shape, matrices[0], glowing, self.viewpoints):
                return Reason.DOME
        if glowing:
            self.survey.viewpoints = self.viewpoints
            if scenery.is_card(batch.shape, matrices[0], self.viewpoints):
                return Reason.LIGHT_CARD
        return None

    def _surfaces(self, batch: Batch) -> list[sim.Surface]:
        base = self.surface(batch.owner) or self.surface(batch.source) or self.default
        return [
            self.surface(_material(batch, slot)) or base for slot in range(batch.shape.used_slots[-1] + 1)
        ]


def _material(batch: Batch, slot: int) -> Any:
    """Blender draws a face whose index is too high with the last material."""
    return batch.materials[min(slot, len(batch.materials) - 1)] if batch.materials else None


def _paint(batch: Batch, painted: set[tuple[Any, Any]]) -> list[tuple[np.ndarray, sim.Surface]]:
    layers = []
    for obj in dict.fromkeys((batch.owner, batch.source)) if batch.weights else ():
        for layer in ground_of(obj).paint:
            key = paint_key(layer)
            if (weights := batch.weights.get(key)) is not None:
                layers.append((weights, surface_of(layer) or sim.Surface()))
            elif layer.attribute and (batch.source, key) not in painted:
                raise sim.SkidpadError(
                    f'{obj.name}: a paint layer uses "{layer.attribute}", which is not a colour attribute, '
                    "a float attribute or a vertex group of its mesh"
                )
    return layers


def _unrendered(collection: Any) -> set[Any]:
    """The objects that an instance of the collection shows in the viewport alone."""
    if collection is None:
        return set()
    rendered = set(rendered_in(collection))
    hidden = set(collection.all_objects) - rendered
    for obj in rendered:
        if obj.type == "EMPTY":
            hidden |= _unrendered(obj.instance_collection) - rendered
    return hidden

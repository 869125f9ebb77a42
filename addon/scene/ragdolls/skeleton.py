"""Fits capsules and joint limits to a skeleton at rest, from its joints and skin. Bone axes play no part."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ...sim import SkidpadError
from . import LIMITS

MAX_BODIES = 200
SHORTEST = 0.035  # of the figure's size; a shorter bone rides on its parent
TRUNK = 0.9  # of the way out to its children's joints, a bone's least radius
# Words in a name, and the four limits in degrees. The first match counts.
HINGES = ("forearm", "lowerarm", "elbow", "shin", "calf", "knee", "lowerleg")
HINGE, OTHER = (0, 135, 0, 0), (35, 45, -20, 20)
PRESETS = {
    ("finger", "thumb", "index", "middle", "ring", "pinky", "toe"): (5, 25, -5, 5),
    ("hand", "wrist", "foot", "ankle"): (20, 35, -15, 15),
    ("shoulder", "clavicle"): (15, 15, -5, 5),
    ("spine", "chest", "torso"): (15, 20, -15, 15),
    ("neck",): (20, 25, -25, 25),
    ("head",): (30, 40, -45, 45),
    ("thigh", "hip", "leg"): (40, 70, -25, 25),
    ("arm",): (80, 80, -45, 45),
}


@dataclass(eq=False)
class Limb:
    """At rest, in world metres."""

    bone: str
    head: Any
    tail: Any
    radius: float  # that fits its skin
    parent: "Limb | None" = None
    bend: Any = None  # the way that a knee or an elbow folds

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.tail - self.head))

    @property
    def word(self) -> str:
        return "".join(filter(str.isalpha, self.bone.lower().rpartition(":")[2])).replace("armature", "")

    def frame(self) -> Any:
        """At the head, with Y along the limb and Z the way that it folds."""
        along = (self.tail - self.head) / self.length
        across = np.cross(along, (0, -1, 0) if self.bend is None else self.bend)
        across = across if np.linalg.norm(across) > 0.2 else np.cross(along, (0.1, 0, 1))
        across /= np.linalg.norm(across)
        matrix = np.eye(4)
        matrix[:3] = np.column_stack([across, along, np.cross(across, along), self.head])
        return matrix

    def distances(self, points: Any) -> Any:
        """From its axis."""
        return np.linalg.norm(np.cross(points - self.head, self.tail - self.head), axis=1) / self.length

    def thickness(self, stored: Any) -> float:
        """The radius of its capsule."""
        return stored.radius_scale * self.length if stored.radius_scale else self.radius

    def limits(self, stored: Any, poses: Any = ()) -> tuple[Any, Any]:
        """The least and greatest angles about the frame's X, Y and Z.

        A preset widens to take in the angles of `poses`. A limit that the user gave does not.
        """
        named = (angles for words, angles in PRESETS.items() if any(word in self.word for word in words))
        angles = np.radians(next(named, OTHER) if self.bend is None else HINGE)
        typed = np.zeros(len(LIMITS), bool)
        for given in filter(None, (stored.limits, stored.overrides.get(self.bone))):
            for number, name in enumerate(LIMITS):
                if getattr(given, f"use_{name}"):
                    angles[number], typed[number] = getattr(given, name), True
        lows, highs = [1, 2, 0], [1, 3, 0]  # which of the four bounds X, Y and Z
        low, high = angles[lows] * (-1, 1, -1), angles[highs]
        if self.bend is not None and self.parent:  # it folds from straight, though it may rest bent
            _, along, across = (self.parent.tail - self.parent.head) @ self.frame()[:3, :3]
            low[0] = np.clip(np.arctan2(across, along), -np.pi / 2, 0)
            high[0] += low[0]
        reached = np.vstack([low, high, *poses])
        return np.where(typed[lows], low, reached.min(axis=0)), np.where(
            typed[highs], high, reached.max(axis=0)
        )


def _skin(obj: Any, world: Any) -> dict[str, Any]:
    """For each deforming bone, the vertices that it moves most."""
    found: dict[str, list[Any]] = {}
    deforming = {bone.name for bone in obj.data.bones if bone.use_deform}
    for mesh in (m for scene in obj.users_scene[:1] for m in scene.objects if m.type == "MESH"):
        if mesh.find_armature() != obj:
            continue
        names = {group.index: group.name for group in mesh.vertex_groups if group.name in deforming}
        own = mesh.matrix_parent_inverse @ mesh.matrix_basis
        matrix = world @ (own if mesh.parent == obj else obj.matrix_world.inverted_safe() @ mesh.matrix_world)
        vertices = mesh.data.vertices
        for index in range(0, len(vertices), 1 + len(vertices) // 20_000):
            vertex = vertices[index]
            if weights := [(g.weight, g.group) for g in vertex.groups if g.group in names and g.weight]:
                found.setdefault(names[max(weights)[1]], []).append((matrix @ vertex.co)[:])
    return {name: np.array(points) for name, points in found.items()}


def limbs_of(obj: Any, world: Any) -> list[Limb]:
    """Parents come first. `world` is the armature's matrix in metres."""
    skin = _skin(obj, world)
    bones = [b for b in obj.data.bones if b.use_deform and (b.name in skin or not skin)]
    # A bone with no skin of its own still counts where it links two that have some.
    links = {up for b in bones for up in b.parent_recursive if up.use_deform}
    skinned, leading = set(bones), {*bones, *(up for b in bones for up in b.parent_recursive)}
    bones += [
        b for b in links - skinned if len(leading & set(b.children)) > 1 or skinned & set(b.parent_recursive)
    ]
    bones.sort(key=lambda bone: (len(bone.parent_recursive), bone.name))
    if not bones:
        raise SkidpadError(f"{obj.name} has no deforming bones")
    heads = {bone: np.array(world @ bone.head_local) for bone in bones}
    size = np.ptp(np.vstack([*heads.values(), *skin.values()]), axis=0).max()
    above = {bone: next((up for up in bone.parent_recursive if up in heads), None) for bone in bones}
    limbs: dict[Any, Limb] = {}
    for bone in bones:
        head, points = heads[bone], skin.get(bone.name)
        ends = [heads[child] for child in bones if above[child] == bone]
        if ends:
            tail = np.mean(ends, axis=0)
        elif points is not None:
            tail = 2 * points.mean(axis=0) - head
        else:
            tail = np.array(world @ bone.tail_local)
            # A file has no tails, and under a scaled armature the importer's guess is far too long.
            if above[bone] and (length := np.linalg.norm(tail - head)) > 2 * size:
                tail = head + (tail - head) * np.linalg.norm(head - heads[above[bone]]) / length
        if np.linalg.norm(tail - head) <= SHORTEST * size:
            if limbs or len(ends) < 2:
                continue
            tail = head + np.array([0, 0, 2 * SHORTEST * size])  # hips, amid their children
        limb = Limb(bone.name, head, tail, 0.0)
        radius = 0.2 * limb.length if points is None else np.median(limb.distances(points))
        # A trunk that is narrower than the joints that it carries has too little inertia to hold them.
        limb.radius = float(max(radius, 0.02 * size, TRUNK * limb.distances([head, *ends]).max()))
        limb.parent = next((limbs[up] for up in bone.parent_recursive if up in limbs), None)
        if limb.parent is None and limbs:
            limb.parent = list(limbs.values())[
                np.argmin([np.linalg.norm(other.tail - head) for other in limbs.values()])
            ]
        limbs[bone] = limb
    if not 0 < len(limbs) <= MAX_BODIES:
        raise SkidpadError(
            f"{obj.name} has {len(limbs)} bones of some length; a ragdoll takes 1 to {MAX_BODIES}"
        )
    _find_hinges(list(limbs.values()), size)
    return list(limbs.values())


def _find_hinges(limbs: list[Limb], size: float) -> None:
    """A knee or an elbow is named so, or joins the two longest bones of a chain beside the trunk."""
    below = {limb: [other for other in limbs if other.parent is limb] for limb in limbs}
    legs: list[Limb]
    arms: list[Limb]
    floor, legs, arms, forward = min(limb.tail[2] for limb in limbs), [], [], np.zeros(3)
    for first in (limb for limb in limbs if limb.parent and len(below[limb.parent]) > 1):
        chain = [first]
        while len(below[chain[-1]]) == 1:
            chain += below[chain[-1]]
        hinge = next((limb for limb in chain if any(word in limb.word for word in HINGES)), None)
        is_leg = chain[-1].tail[2] < floor + 0.15 * size
        aside = np.linalg.norm((chain[-1].head - limbs[0].head)[:2]) > 0.08 * size
        if hinge is None and len(chain) > 1 and (is_leg or aside) and len(below[chain[-1]]) != 3:
            hinge = max(pairwise(chain), key=lambda pair: pair[0].length + pair[1].length)[1]
        if hinge:
            (legs if is_leg else arms).append(hinge)
            if is_leg and hinge is not chain[-1]:
                forward += (chain[-1].tail - hinge.tail) * (1, 1, 0)  # where the foot points
    reach = np.linalg.norm(forward)
    forward = forward / reach if reach > 0.02 * size else np.array([0, -1.0, 0])
    for limb in legs + arms:
        limb.bend = -forward if limb in legs else forward

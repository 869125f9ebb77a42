"""Props as the simulator takes them, and the constants that its kernels need."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import fields
from ..errors import SkidpadError
from ..fields import Vec3
from ..ground.settings import Surface
from ..ground.world import Motion, Placement, TriangleMesh
from ..polylines import unit
from ..records import Floats, Table, assign
from . import forms
from .forms import Form
from .frames import Frame, placed, relative, without_flips
from .manifold import FEW_POINTS
from .records import HOLLOW, SCENERY, SOLID
from .settings import FULL_GRIP, GROUPS, PropSettings, PropShape
from .tracks import Key, keys_of

MAX_PROPS = 20_000


@dataclass
class Prop(PropSettings):
    # A box, sphere, capsule or cylinder fills this box in the prop's own space, in metres.
    size: Vec3 = (1.0, 1.0, 1.0)
    centre: Vec3 = (0.0, 0.0, 0.0)
    axis: int = 2  # that a capsule or cylinder lies along: 0 for X, 1 for Y, 2 for Z
    points: ArrayLike | None = None  # that a hull or a hollow prop wraps
    triangles: ArrayLike | None = None  # of a hollow prop, as indices of `points`
    position: Vec3 = (0.0, 0.0, 0.0)  # of its origin in the world
    orientation: tuple[float, float, float, float] = (1.0, 0.0, 0.0, 0.0)
    motion: Motion | None = None  # poses of its origin; one that is held at first starts on them
    group: int = 0
    carrier: int | None = None  # a vehicle that it starts with, as cargo does. A joined one is found
    name: str = "Prop"
    solid: bool = True  # or it meets no other body
    passes: int = 0  # that the solver allows it, if more than the solver's `iterations`
    creep_speed: float = 0.0  # m/s; a second at less than this counts as rest
    surfacing_speed: float = 0.0  # m/s at most at which it is pushed out of what it overlaps; 0 for any


@dataclass
class Collisions:
    """Exceptions to the rule that all bodies meet. Ground that stands still meets every group."""

    groups_apart: Sequence[tuple[int, int]] = ()
    bodies_apart: Sequence[tuple[int, int]] = ()  # vehicles are numbered first, then props
    vehicle_groups: Mapping[int, int] = field(default_factory=dict)
    # For a vehicle's number, triangles in its own space that props meet in place of its hull: an open bed.
    shells: Mapping[int, TriangleMesh] = field(default_factory=dict)

    def masks(self) -> Any:
        """For each group, the bits of those that it meets."""
        masks = np.full(GROUPS, (1 << GROUPS) - 1)
        for one, other in self.groups_apart:
            masks[checked_group(one, "Collisions")] &= ~(1 << checked_group(other, "Collisions"))
            masks[other] &= ~(1 << one)
        return masks


def checked_group(group: int, owner: str) -> int:
    if group not in range(GROUPS):
        raise SkidpadError(f"{owner}: a collision group is 0 to {GROUPS - 1}, not {group!r}")
    return group


def form_of(prop: Prop) -> Form:
    if prop.shape not in (PropShape.HULL, PropShape.HOLLOW):
        if not (all(1e-5 <= side <= 1e5 for side in prop.size) and abs(sum(prop.centre)) < 1e9):
            raise SkidpadError(f"{prop.name}: its size must be 0.01 mm to 100 km, not {tuple(prop.size)}")
        return forms.primitive(prop.shape, tuple(prop.size), tuple(prop.centre), prop.axis % 3)
    points = np.asarray(prop.points, np.float64)
    if points.shape[1:] != (3,) or not len(points) or not np.isfinite(points).all():
        raise SkidpadError(f"{prop.name}: its shape needs finite 3D points")
    if prop.shape == PropShape.HOLLOW and not (prop.triangles is not None and np.size(prop.triangles)):
        raise SkidpadError(f"{prop.name}: a hollow shape needs faces")
    return forms.hull(points)


def as_prop(placement: Placement) -> Prop:
    """Moving ground, as a held box around it."""
    root: Any = placement.mesh.nodes[0]
    matrix = np.asarray(placement.matrix, np.float64)
    centre = matrix[:3, :3] @ (root["low"] + root["high"]) / 2 + matrix[:3, 3]
    size = np.maximum(np.abs(matrix[:3, :3]) @ (root["high"] - root["low"]), 1e-3)
    return Prop(
        size=tuple(size),
        centre=tuple(centre),
        motion=placement.motion,
        group=placement.group,
        name=placement.name,
    )


def _checked(props: Sequence[Prop]) -> list[Prop]:
    """Copies with checked settings. Hundreds have the same, which are checked once."""
    names, copies = [spec.name for spec in fields.specs(PropSettings)], [*map(copy.copy, props)]
    known: dict[str, dict[str, Any]] = {}
    for prop in copies:
        values = [getattr(prop, name) for name in names]
        if (key := repr(values)) not in known:
            known[key] = vars(fields.checked(PropSettings(*values), prop.name))
        vars(prop).update(known[key])
    return copies


class PropTable:
    """The user's props, then the moving ground."""

    def __init__(self, props: Sequence[Prop], movers: Sequence[Placement]) -> None:
        if len(props) + len(movers) > MAX_PROPS:
            raise SkidpadError(
                f"A simulation takes {MAX_PROPS:,} props and moving objects, not {len(props) + len(movers):,}"
            )
        self.movers = movers
        self.props = [*_checked(props), *map(as_prop, movers)]
        self.forms = [form_of(prop) for prop in self.props]
        self.tracks = {i: self.track(i, prop.motion) for i, prop in enumerate(self.props) if prop.motion}

    def column(self, name: str) -> Any:
        return np.array([getattr(prop, name) for prop in self.props])

    def centres(self) -> Frame:
        """Each body's frame in its prop's space."""
        return Frame(*(np.array(part) for part in zip(*(form.frame for form in self.forms), strict=True)))

    def start(self) -> Frame:
        """Each body's pose in the world."""
        poses = np.column_stack([self.column("position"), self.column("orientation")]).astype(np.float64)
        for index in np.flatnonzero(~np.isfinite(poses).all(axis=1) | ~poses[:, 3:].any(axis=1)):
            raise SkidpadError(
                f"{self.props[index].name}: the start pose is not a finite position and rotation"
            )
        poses = np.column_stack(placed(Frame(poses[:, :3], unit(poses[:, 3:])), self.centres()))
        for index, track in self.tracks.items():
            if track["mode"][0]:
                poses[index] = track["values"][0, :7]
        return Frame(poses[:, :3], poses[:, 3:])

    def fill(self, records: Any, first_point: int, gravity: float) -> Floats:
        """Fills the bodies' records, and returns the points that they index from `first_point` on."""
        numbers = {form: number for number, form in enumerate(dict.fromkeys(self.forms))}
        which, mass, own = (
            [numbers[form] for form in self.forms],
            self.column("mass"),
            relative(self.centres(), Frame()),
        )
        counts = np.array([len(form.points) for form in numbers])
        low, high, radius = (np.array(part)[which] for part in zip(*map(_bounds, numbers), strict=True))
        rounding, disc = np.array([(form.rounding, form.disc) for form in self.forms]).T
        inertia = mass[:, None] * np.array([form.inertia for form in self.forms])
        # A needle's spin about its length would be too quick for the step.
        inertia = np.maximum(inertia, 0.005 * inertia.max(axis=1, keepdims=True))
        rolling_radius = np.where(rounding + disc > 0, rounding + disc, (high - low).min(axis=1) / 2)
        rank = np.where(self.column("shape") == PropShape.HOLLOW, HOLLOW, SOLID)
        rank[len(rank) - len(self.movers) :] = SCENERY
        assign(
            records,
            is_prop=True,
            inverse_mass=1 / mass,
            inertia=inertia,
            inverse_inertia=1 / inertia,
            first_point=first_point + (np.cumsum(counts) - counts)[which],
            point_count=counts[which],
            box_centre=(low + high) / 2,
            half_size=(high - low) / 2,
            radius=radius,
            reach=1.01 * radius,
            slop=4e-4 * np.minimum(np.linalg.norm(high - low, axis=1), 10 * (high - low).min(axis=1)),
            friction=self.column("friction"),
            bounce=self.column("bounce"),
            floor=-np.inf,
            rank=rank,
            rounding=rounding,
            disc=disc,
            rolling_drag=self.column("rolling_resistance")
            * ((rounding + disc > 0) | (counts[which] > FEW_POINTS))
            * (gravity * mass * rolling_radius),
            surfacing_speed=self.column("surfacing_speed"),
            creep_speed=self.column("creep_speed"),
            origin=own.position,
            frame=own.orientation,
        )
        return np.concatenate([form.points for form in numbers])

    def solids(self) -> list[Placement]:
        """Each body's triangles, in its own space."""
        grips = {f: [Surface(grip=min(f / FULL_GRIP, 1))] for f in {prop.friction for prop in self.props}}
        solids = []
        for prop, form in zip(self.props[: len(self.props) - len(self.movers)], self.forms, strict=False):
            own: Any = (prop.points, prop.triangles)
            mesh = TriangleMesh(*own) if prop.shape == PropShape.HOLLOW else form.skin.mesh
            solids.append(Placement(mesh, form.matrix, grips[prop.friction], name=prop.name))
        for mover, form in zip(self.movers, self.forms[len(solids) :], strict=True):
            matrix = np.array(mover.matrix, np.float64)
            matrix[:3, 3] -= form.frame.position
            solids.append(Placement(mover.mesh, matrix, mover.surfaces, mover.paint, mover.name))
        return solids

    def track(self, index: int, motion: Motion) -> Table[Key]:
        prop, count = self.props[index], np.size(motion.times)
        if np.shape(motion.positions) != (count, 3) or np.shape(motion.orientations) != (count, 4):
            raise SkidpadError(f"{prop.name}: its motion needs a position and a quaternion for each time")
        poses = Frame(motion.positions, without_flips(unit(motion.orientations)))
        values = np.column_stack(placed(poses, self.forms[index].frame))
        return keys_of(motion.times, motion.held, values, prop.name)


def _bounds(form: Form) -> tuple[Floats, Floats, float]:
    around = np.array([form.disc, form.disc, 0]) + form.rounding
    radius = np.hypot(np.linalg.norm(form.points, axis=1).max(), form.disc) + form.rounding
    return form.points.min(axis=0) - around, form.points.max(axis=0) + around, float(radius)

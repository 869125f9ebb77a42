"""Adds props, moving ground, joints and collision groups to a model of vehicles."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .bodies.frames import Frame
from .bodies.joint_description import WORLD, Joint, build_joints
from .bodies.pairs import pair_code
from .bodies.props import Collisions, PropTable, checked_group
from .bodies.records import SHELL
from .bodies.tracks import pooled
from .errors import SkidpadError
from .ground.world import Ground, Placement
from .records import assign
from .vehicle.description import Vehicle

if TYPE_CHECKING:
    from .model import Model


def with_props(
    model: "Model",
    vehicles: Sequence[Vehicle],
    props: PropTable,
    joints: Sequence[Joint],
    collisions: Collisions,
) -> "Model":
    """The model has a blank record for each prop."""
    count, bodies = len(vehicles), model.bodies
    groups = [checked_group(collisions.vehicle_groups.get(i, 0), v.name) for i, v in enumerate(vehicles)]
    groups += [checked_group(prop.group, prop.name) for prop in props.props]
    assign(bodies, group=1 << np.array(groups, np.int64), meets=collisions.masks()[groups], piece=-1)
    bodies["reach"] = bodies["radius"]
    if props.props:
        bodies["group"][count:] *= props.column("solid")
        bodies["meets"][count:] *= props.column("solid")
        points = props.fill(bodies[count:], len(model.hull_points), math.hypot(*model.world["gravity"][0]))
        model = _with_solids(model, vehicles, props, collisions)
        model = model._replace(hull_points=np.concatenate([model.hull_points, points]))

    centres = [Frame(vehicle.body.centre_of_mass) for vehicle in vehicles]
    centres += [form.frame for form in props.forms]
    joint_models, motors = build_joints(joints, centres)
    keys, starts = pooled([*motors, *props.tracks.values()])
    assign(joint_models, first_key=starts[: len(joints)], end_key=starts[1 : len(joints) + 1])
    tracked = count + np.array(list(props.tracks), np.int64)
    bodies["first_key"][tracked], bodies["end_key"][tracked] = (
        starts[len(joints) : -1],
        starts[len(joints) + 1 :],
    )

    apart = [(joint.first, joint.second) for joint in joints if joint.first != WORLD and not joint.collide]
    for one, other in collisions.bodies_apart:
        if one not in range(len(bodies)) or other not in range(len(bodies)):
            raise SkidpadError(f"Collisions: there are no bodies {one!r} and {other!r} to keep apart")
        apart.append((int(one), int(other)))
    codes = np.array(sorted(pair_code(*pair) for pair in apart), np.int64)
    return model._replace(joints=joint_models, keys=keys, tracked=tracked, apart=codes)


def reach_to_wheels(bodies: Any, wheels: Any) -> None:
    """Widens each vehicle's reach to all that its wheels can touch."""
    reach = np.linalg.norm(wheels["hub"], axis=1) + wheels["axle"]["travel_down"]
    np.maximum.at(bodies["reach"], wheels["body"], reach + wheels["tyre"]["radius"] + wheels["tyre"]["width"])


def _with_solids(
    model: "Model", vehicles: Sequence[Vehicle], props: PropTable, collisions: Collisions
) -> "Model":
    bodies = model.bodies
    reach_to_wheels(bodies, model.wheels)
    owners, placements = list(range(len(vehicles), len(bodies))), props.solids()
    for index, shell in collisions.shells.items():
        if index not in range(len(vehicles)) or not len(shell.triangles):
            raise SkidpadError(
                f"Collisions: a shell needs a vehicle and triangles; there is none for {index!r}"
            )
        matrix = np.eye(4)
        matrix[:3, 3] = np.negative(vehicles[index].body.centre_of_mass)
        farthest = np.linalg.norm(shell.vertices + matrix[:3, 3], axis=1).max()
        bodies["rank"][index], bodies["reach"][index] = SHELL, max(bodies["reach"][index], farthest)
        owners.append(index)
        placements.append(Placement(shell, matrix, name=vehicles[index].name))
    solids = Ground(placements).arrays
    bodies["piece"][owners] = np.argsort(solids.pieces["number"])
    return model._replace(solids=solids)

"""Gets vehicles that start inside the ground out of it."""

from typing import Any

from ...sim.errors import InsideGroundError
from ...sim.work import Work
from ..ai.starting import require_movable
from ..ground import placing
from . import reading
from .simulating import simulation_of


def is_about_burial(problem: str) -> bool:
    return " starts inside the ground (" in problem


def place_buried(context: Any, placed: dict[Any, Any]) -> Work[None]:
    """Places each vehicle that the simulator refuses, after noting its old basis in `placed`."""
    while True:
        shot = yield from reading.read_shot_to_bake.steps(context)
        try:
            yield from simulation_of.steps(shot)
            return
        except InsideGroundError as error:
            root = shot.rigs[error.vehicle].root
            if root in placed:
                raise
        require_movable(root, context)
        placed[root] = root.matrix_basis.copy()
        placing.place(root, context.scene, shot.survey, align=True)

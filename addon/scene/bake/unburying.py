"""Gets vehicles that start inside the ground out of it."""

from collections.abc import Iterator
from typing import Any

from ...sim.errors import InsideGroundError
from ..ai.starting import require_movable
from ..ground import placing
from . import reading
from .simulating import simulation_of


def is_about_burial(problem: str) -> bool:
    return " starts inside the ground (" in problem


def place_buried(context: Any) -> Iterator[tuple[Any, Any]]:
    """Places each vehicle that the simulator refuses. Yields it first, with its old basis."""
    placed = set()
    while True:
        shot = reading.read_shot_to_bake(context)
        try:
            simulation_of(shot)
            return
        except InsideGroundError as error:
            root = shot.rigs[error.vehicle].root
            if root in placed:
                raise
        require_movable(root, context)
        placed.add(root)
        yield root, root.matrix_basis.copy()
        placing.place(root, context.scene, shot.survey, align=True)

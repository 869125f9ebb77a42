"""A vehicle's list of directions, and the empties that stand for their places."""

from typing import Any

from ...sim import SkidpadError
from ...sim.directing.settings import MAX_DIRECTIONS, STUNTS, Direction, DirectionKind
from .. import keyframes
from ..places import add_place, delete_if_unused
from ..properties import declared

_SHAPES: Any = {"MARK": "SPHERE", "JUMP": "CONE", "DRIFT": "CUBE", "PARK": "ARROWS"}


def director_of(root: Any) -> Any:
    return root.skidpad.director


def rows_of(root: Any) -> list[Any]:
    return declared.entries(director_of(root), "directions")


def is_stunt(row: Any) -> bool:
    return DirectionKind[row.kind] in STUNTS


def places_of(row: Any) -> list[Any]:
    return [] if is_stunt(row) else [row.place, row.end] if row.kind == "DRIFT" else [row.place]


def is_lost(row: Any) -> bool:
    """Whether an object that it needs was deleted. The pointer keeps that alive, but in no collection."""
    return not all(obj and obj.users_collection for obj in places_of(row))


def rows_in_play(root: Any) -> list[Any]:
    """Only the AI can drive to a place. A stunt takes over from any driver."""
    by_ai = root.skidpad.controller.control_source == "AI"
    return [row for row in rows_of(root) if row.use and (is_stunt(row) or (by_ai and not is_lost(row)))]


def target_of(root: Any) -> Any:
    return director_of(root).target if root.skidpad.controller.control_source == "AI" else None


def kind_name(kind: str) -> str:
    return "J-Turn" if kind == "J_TURN" else declared.title(kind)


def label_of(row: Any) -> str:
    return (
        row.place.name if row.place and not is_stunt(row) else f"{kind_name(row.kind)} at frame {row.frame}"
    )


def new_place(root: Any, kind: str, name: str, location: Any, scene: Any) -> Any:
    return add_place(root, name, location, _SHAPES[kind], 0.3, scene)


def require_room(root: Any) -> None:
    keyframes.require_writable(root)
    if len(rows_of(root)) >= MAX_DIRECTIONS:
        raise SkidpadError(f"{root.name} has {MAX_DIRECTIONS} directions, which is the limit")


def append(root: Any, direction: Direction, frame: int, places: list[Any]) -> Any:
    keyframes.take_ownership(root)
    director = director_of(root)
    row = director.directions.add()
    declared.write(row, direction)
    row.use, row.frame, row.earliest_frame = True, frame, frame
    row.place, row.end = [*places, None, None][:2]
    director.active_direction = len(director.directions) - 1
    if places:
        root.skidpad.controller.control_source = "AI"
    root.update_tag()
    return row


def remove(root: Any, row: Any) -> None:
    keyframes.take_ownership(root)
    director, places = director_of(root), {row.place, row.end} - {None}
    index = list(director.directions).index(row)
    row.place = row.end = None
    declared.drop(director.directions, index)
    director.active_direction = max(min(index, len(director.directions) - 1), 0)
    for obj in places:
        delete_if_unused(obj)
    root.update_tag()


def directed_by(obj: Any, roots: list[Any]) -> list[Any]:
    """Those of the vehicles that have this object as a place or as their target."""
    return [
        root
        for root in roots
        if director_of(root).target == obj or any(obj in places_of(row) for row in rows_of(root))
    ]

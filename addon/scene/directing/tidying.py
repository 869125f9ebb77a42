"""The director as a follower of the bake: what a bake found goes with its keys, and places with the rig."""

from typing import Any

from . import rows


def follows(root: Any) -> bool:
    director = rows.director_of(root)
    return bool(director.directions or director.target)


def clear(root: Any) -> None:
    rows.director_of(root).problem = ""
    for row in rows.rows_of(root):
        row.problem, row.result, row.earliest_frame = "", "", row.frame


def remove(root: Any) -> None:
    for index in reversed(range(len(rows.rows_of(root)))):
        rows.remove(root, rows.rows_of(root)[index])

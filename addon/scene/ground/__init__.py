"""Reads what vehicles drive on. `survey.py` ties the steps together."""

from typing import TYPE_CHECKING

import bpy

if TYPE_CHECKING:
    from ... import sim


def read_ground(context: bpy.types.Context) -> "sim.Ground":
    """The ground at the current frame, in metres. The same object comes back while nothing changes."""
    from .survey import survey  # the properties import this package, and the survey imports them

    return survey(context).ground

"""Driving live: input devices, the running simulation, and what is shown of it."""

from typing import Any

under_way: list[Any] = []  # the `drive.LiveDrive`, if there is one; here, so that asking imports nothing

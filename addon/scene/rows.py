"""Adds, removes and moves the rows of any list field, next to the one chosen in its panel."""

import dataclasses
import itertools
from typing import Any

from ..sim import SkidpadError, fields
from . import keyframes
from .properties import declared


class ListField:
    def __init__(self, owner: Any, path: str) -> None:
        """`path` leads from an object to the list, such as `skidpad.controller.gears`."""
        group_path, _, name = path.rpartition(".")
        try:
            self._group = owner.path_resolve(group_path)
        except ValueError:
            self._group = None
        if (spec := declared.rows_spec(self._group, name)) is None:
            raise SkidpadError(f"{owner.name} has no list field {path!r}")
        keyframes.require_writable(owner)
        self._owner, self._spec = owner, spec
        self._rows = declared.read_rows(self._group, spec)
        self._chosen = min(getattr(self._group, declared.active_name(name)), len(self._rows) - 1)

    def add(self) -> None:
        if len(self._rows) >= self._spec.most:
            raise SkidpadError(f"{self._spec.label} takes at most {self._spec.most} entries")
        self._rows.insert(self._chosen + 1, self._new_row())
        self._store(self._chosen + 1)

    def remove(self) -> None:
        del self._rows[self._chosen : self._chosen + 1]
        self._store(self._chosen)

    def move(self, places: int) -> None:
        if self._rows and 0 <= self._chosen + places < len(self._rows):
            self._rows.insert(self._chosen + places, self._rows.pop(self._chosen))
            self._store(self._chosen + places)

    def _new_row(self) -> Any:
        """A named row gets a free name. Numbers lie between their neighbours', or carry on their trend."""
        rows, at, specs = self._rows, self._chosen, fields.specs(self._spec.row)
        if any(spec.name == "name" for spec in specs):
            taken = {row.name for row in rows}
            return self._spec.row(name=next(n for i in itertools.count(1) if (n := f"part {i}") not in taken))
        if len(rows) < 2:
            return dataclasses.replace(rows[0]) if rows else self._spec.row()
        values = {}
        for spec in (spec for spec in specs if isinstance(spec.default, float)):
            before, here = getattr(rows[at - 1], spec.name), getattr(rows[at], spec.name)
            if at + 1 < len(rows):
                value = (here + getattr(rows[at + 1], spec.name)) / 2
            else:  # what falls does so by shares, and never reaches zero
                value = here * here / before if 0 < here < before else 2 * here - before
            values[spec.name] = min(max(value, spec.low), spec.high)
        return dataclasses.replace(rows[at], **values)

    def _store(self, chosen: int) -> None:
        keyframes.take_ownership(self._owner)
        declared.write_rows(self._group, self._spec.name, self._rows)
        setattr(self._group, declared.active_name(self._spec.name), min(chosen, len(self._rows) - 1))
        self._owner.update_tag()

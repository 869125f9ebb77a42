"""What a measurement gives: a figure beside its reference, or a statement that holds or does not."""

from typing import NamedTuple


class Figure(NamedTuple):
    label: str
    ours: float
    reference: float
    unit: str = ""
    tolerance: float | None = None  # share of the reference; None for a figure that is only shown

    @property
    def error(self):
        return self.ours / self.reference - 1

    @property
    def holds(self):
        return self.tolerance is None or abs(self.error) <= self.tolerance


class Claim(NamedTuple):
    label: str
    holds: bool
    evidence: str

"""What the user asks of Rig."""

from dataclasses import dataclass

from ... import sim
from ...sim.vehicle.kinds import CHARACTERS

SHORTEST, LONGEST = 0.05, 100.0  # m; of `real_length`


@dataclass(frozen=True)
class Choices:
    flip_forward: bool = False
    real_length: float = 0.0  # m; 0 guesses it
    kind: sim.Kind | None = None
    generate_wheels: bool = False
    split_trailers: bool = True
    solid_axles: bool = True

    @property
    def form(self) -> sim.Form | None:
        return None if self.kind is None else CHARACTERS[self.kind].form

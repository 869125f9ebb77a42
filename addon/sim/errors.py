"""The errors that Skidpad raises for anything a user can put right."""


class SkidpadError(ValueError):
    """Bad input. The message names the object or field at fault and is fit to show as it is."""


class InsideGroundError(SkidpadError):
    def __init__(self, vehicle: int, label: str, ground: str) -> None:
        super().__init__(f"{label} starts inside the ground ({ground}); raise it or use Place on Ground")
        self.vehicle = vehicle  # its index in the simulation

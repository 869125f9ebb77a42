"""The one error that Skidpad raises for anything a user can put right."""


class SkidpadError(ValueError):
    """Bad input. The message names the object or field at fault and is fit to show as it is."""

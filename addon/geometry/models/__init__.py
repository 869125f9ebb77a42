"""The built-in vehicles, generated from short descriptions."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .model import Model


@cache
def built_in(kind: str) -> "Model":
    """The model of a kind such as "ROAD_CAR": `build()` of the module of that name."""
    return import_module(f"{__name__}.{kind.lower()}").build()

"""NumPy record types from annotated classes, so that kernels read `wheel.spin` and are type-checked."""

import dataclasses
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from .fields import specs

T = TypeVar("T")
Floats = NDArray[np.float64]
Slot3 = Annotated[Floats, ("f8", (3,))]
Slot4 = Annotated[Floats, ("f8", (4,))]
Slot33 = Annotated[Floats, ("f8", (3, 3))]


class Table(Generic[T]):
    """For the type checker alone: a NumPy array of the records that `T` describes."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, key: int | tuple[int, int]) -> T: ...
        @overload
        def __getitem__(self, key: Any) -> Any: ...
        def __getitem__(self, key: Any) -> Any: ...
        def __setitem__(self, key: Any, value: Any) -> None: ...
        def __len__(self) -> int: ...
        def __getattr__(self, name: str) -> Any: ...


def _member(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        return get_args(hint)[1]
    if get_origin(hint) is tuple:
        return "f8", (len(get_args(hint)),)
    if issubclass(hint, IntEnum):
        return "i8"
    return {float: "f8", int: "i8", bool: "?"}.get(hint) or dtype_of(hint)


@cache
def dtype_of(declaration: type) -> np.dtype[Any]:
    hints = get_type_hints(declaration, include_extras=True)
    names = [spec.name for spec in specs(declaration)] if dataclasses.is_dataclass(declaration) else hints
    return np.dtype([(name, _member(hints[name])) for name in names], align=True)


def table(declaration: type[T], shape: int | tuple[int, ...]) -> Table[T]:
    zeros: Any = np.zeros(shape, dtype_of(cast(type, declaration)))
    return cast(Table[T], zeros)


def row(declaration: type, settings: object) -> tuple[Any, ...]:
    """The declared fields of `settings`, to assign to a record of `declaration`."""
    return tuple(getattr(settings, spec.name) for spec in specs(declaration))


def assign(record: Any, **values: Any) -> None:
    for name, value in values.items():
        record[name] = value


def opaque(records: Any) -> Any:
    """As plain bytes, since NumPy copies records one member at a time."""
    return records.view(f"V{records.itemsize}")


def concatenated(arrays: Sequence[Any], out: Any = None) -> Any:
    """`np.concatenate`, quick for records."""
    whole = np.concatenate([*map(opaque, arrays)], out=None if out is None else opaque(out))
    return whole.view(arrays[0].dtype)


def as_settings(declaration: type[T], record: Any) -> T:
    """A record of a declared class as an instance of it, with plain Python values."""
    values = zip(specs(declaration), record.item(), strict=True)
    return declaration(*(type(spec.default)(np.asarray(value).tolist()) for spec, value in values))

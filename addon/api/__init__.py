"""The public Python API. Each module's `__all__` lists what it adds.

The modules load when the first of their names is used, which keeps enabling the add-on quick.
"""

import functools
import importlib
import pkgutil
import typing

from ..sim import SkidpadError as SkidpadError

if typing.TYPE_CHECKING:
    from .ai import *  # noqa: F403
    from .approving import *  # noqa: F403
    from .axles import *  # noqa: F403
    from .baking import *  # noqa: F403
    from .belts import *  # noqa: F403
    from .cameras import *  # noqa: F403
    from .controls import *  # noqa: F403
    from .directing import *  # noqa: F403
    from .drivetrain import *  # noqa: F403
    from .driving import *  # noqa: F403
    from .editing import *  # noqa: F403
    from .effects import *  # noqa: F403
    from .exporting import *  # noqa: F403
    from .ground import *  # noqa: F403
    from .navigation import *  # noqa: F403
    from .props import *  # noqa: F403
    from .ragdolls import *  # noqa: F403
    from .ramps import *  # noqa: F403
    from .rigging import *  # noqa: F403
    from .sound import *  # noqa: F403
    from .styling import *  # noqa: F403
    from .takes import *  # noqa: F403
    from .towing import *  # noqa: F403
    from .tracks import *  # noqa: F403
    from .traffic import *  # noqa: F403
else:
    _MODULES = [entry.name for entry in pkgutil.iter_modules(__path__)]  # noqa: F405

    @functools.cache
    def _load() -> None:
        modules = [importlib.import_module(f".{name}", __name__) for name in _MODULES]
        public = {name: getattr(m, name) for m in modules for name in getattr(m, "__all__", ())}
        globals().update(public, __all__=["SkidpadError", *public])

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return importlib.import_module(f".{name}", __name__)
        if name == "__all__" or not name.startswith("_"):  # tools probe every module for private names
            _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load()
        return sorted(globals())

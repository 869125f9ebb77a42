"""The public Python API. Each module's `__all__` lists what it adds."""

from ..sim import SkidpadError as SkidpadError
from .ai import *  # noqa: F403
from .approving import *  # noqa: F403
from .baking import *  # noqa: F403
from .belts import *  # noqa: F403
from .cameras import *  # noqa: F403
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

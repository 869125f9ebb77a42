"""Walking agents. `reading` reads them for a bake, `crowd` plans their walks, and `keying` keys those.

An agent is an empty at a character's feet, with the character as its child. Its own location and rotation are
the start pose, and the bake keys its delta transform, so the character's animation is never touched.
"""

from typing import Any

# An agent's baked custom properties.
MOVING, SPEED, DISTANCE = "skidpad.moving", "skidpad.speed", "skidpad.distance"
ORDER_PATH, SPEED_PATH = "skidpad.agent.order", "skidpad.agent.speed"


def is_agent(obj: Any) -> bool:
    """One that is only linked cannot be keyed."""
    return obj.type == "EMPTY" and obj.skidpad.agent.format_version > 0 and not obj.library


def agent_of(obj: Any) -> Any:
    """The agent that `obj` is, or is carried by."""
    while obj is not None and not is_agent(obj):
        obj = obj.parent
    return obj

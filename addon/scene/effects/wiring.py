"""Drivers with simple expressions, which Blender evaluates itself, with scripts switched off too."""

from typing import Any

Variables = dict[str, tuple[Any, str]]  # by name: the object and the data path


def driver_of(owner: Any, path: str, index: int = 0) -> Any:
    return owner.animation_data.drivers.find(path, index=index) if owner.animation_data else None


def drive(owner: Any, path: str, expression: str, variables: Variables, index: int = -1) -> None:
    """Leaves a driver that is right alone: a new one makes Blender build its dependency graph again."""
    curve = driver_of(owner, path, max(index, 0))
    if curve and curve.driver.is_valid and curve.driver.expression == expression:
        targets = {each.name: each.targets[0] for each in curve.driver.variables}
        if {name: (target.id, target.data_path) for name, target in targets.items()} == variables:
            return
    if curve:
        owner.animation_data.drivers.remove(curve)
    curve = owner.driver_add(path, index)
    curve.keyframe_points.clear()
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    for name, (source, data_path) in variables.items():
        source.update_tag()  # a new property that its evaluated copy lacks would fail the driver for good
        variable = curve.driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = name, source, data_path
    curve.driver.expression = expression


def release(owner: Any, path: str) -> None:
    """Removes the drivers of this property, or of all below it."""
    animation = owner.animation_data
    if animation:
        for curve in [curve for curve in animation.drivers if curve.data_path.startswith(path)]:
            animation.drivers.remove(curve)
        if not (animation.drivers or animation.action or animation.nla_tracks):
            owner.animation_data_clear()

"""Long work as a generator that pauses often, so that a window can show its progress and stop it.

`yield from` runs one piece of work within another. Closing the generator stops it.
"""

import functools
from collections.abc import Callable, Generator
from typing import Generic, NamedTuple, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Progress(NamedTuple):
    doing: str
    share: float | None = None  # of that part, if it can be told
    can_stop: bool = True  # False from just before the first change that stopping would leave half made


Work = Generator[Progress, None, T]


def completed(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


class stepwise(Generic[P, T]):
    """Decorates a function that gives `Work`. A call runs it to its end, and `.steps` is the function."""

    def __init__(self, steps: Callable[P, Work[T]]) -> None:
        functools.update_wrapper(self, steps)
        self.steps = steps

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> T:
        return completed(self.steps(*arguments, **keywords))

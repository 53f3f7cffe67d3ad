"""Notices a function that draws random numbers, which a trace would take for constants."""

import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import CodeType, FrameType
from typing import Any

import numpy

from gegen.errors import InputError

ADVICE = (
    "the function draws its own random numbers. For Gaussian noise, give it an argument called "
    "noise: lambda z, noise: z + 0.1*noise. For other labels, return a law of gegen.laws, such as "
    "laws.bernoulli(p). Draw fixed weights outside the function"
)
# A generator that is seeded within the function gives the same draws in every call.
SEEDERS = {"default_rng", "RandomState", "Random", "seed", "manual_seed", "PRNGKey", "urandom"}
LIBRARIES = {"gegen", "numpy", "scipy", "torch", "sympy", *sys.stdlib_module_names}


def state_reader(value: object) -> Callable[[], object] | None:
    """For a generator, a function that gives its present state."""
    if isinstance(value, numpy.random.Generator | numpy.random.RandomState):
        return partial(pickle.dumps, value)
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return value.getstate
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Generator):
        return lambda: value.get_state().tolist()
    return None


class Watch:
    """Remembers the state of each generator that the user's code can reach."""

    def __init__(self) -> None:
        self.seeds = False
        self.seen: set[CodeType] = set()
        self.states = [(read, read()) for read in (random.getstate, self.numpy_state)]
        if torch := sys.modules.get("torch"):
            self.add(torch.default_generator)

    @staticmethod
    def numpy_state() -> object:
        return pickle.dumps(numpy.random.get_state())

    def add(self, value: object) -> None:
        if read := state_reader(value):
            self.states.append((read, read()))

    def on_event(self, frame: FrameType, event: str, _: Any) -> None:
        if event != "call" or frame.f_code in self.seen:
            return
        self.seen.add(frame.f_code)
        if str(frame.f_globals.get("__name__")).partition(".")[0] in LIBRARIES:
            return
        names = frame.f_code.co_names
        self.seeds |= not SEEDERS.isdisjoint(names)
        for value in [*frame.f_locals.values(), *map(frame.f_globals.get, names)]:
            self.add(value)
            self.add(getattr(value, "__self__", None))
            for attribute in map(getattr(value, "__dict__", {}).get, names):
                self.add(attribute)

    def saw_draws(self) -> bool:
        return self.seeds or any(read() != before for read, before in self.states)


@contextmanager
def refusing_draws() -> Iterator[None]:
    """Its refusal takes the place of any other, which the draws may have caused."""
    watch = Watch()
    # Another profiler could not be put back.
    is_free = sys.getprofile() is None
    if is_free:
        sys.setprofile(watch.on_event)
    try:
        yield
    finally:
        if is_free:
            sys.setprofile(None)
        if watch.saw_draws():
            raise InputError(ADVICE) from None

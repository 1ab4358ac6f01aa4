"""All the evidence that `diff` can give. A pair holds what the first run did, and what the second did."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from explorer.analysis.claims import Claim, Show
from explorer.analysis.phrasing import chained, listed
from explorer.trace import Status


@dataclass(frozen=True)
class Evidence(Claim):
    least_digits: ClassVar[int] = 10
    runs: tuple[int, int]

    def in_each(self, first: str, second: str) -> str:
        return f"{first} in run {self.runs[0]} and {second} in run {self.runs[1]}"

    def each_does(self, first: str, second: str, joint: str = "; ") -> str:
        return f"run {self.runs[0]} {first}{joint}run {self.runs[1]} {second}"


@dataclass(frozen=True)
class OneIsEmpty(Evidence):
    """The first of `runs` is the one."""

    status: str

    def words(self, show: Show) -> str:
        told = "has recorded nothing yet" if self.status == Status.RUNNING else "recorded nothing"
        return f"Run {self.runs[0]} {told}."


@dataclass(frozen=True)
class OneEnds(Evidence):
    """The first of `runs` is the one."""

    status: str
    goal: str | None
    on_generation: bool
    next_state: str | None
    """What the other expands next. None if it is still making successors."""

    def words(self, show: Show) -> str:
        ends = "is recorded no further yet" if self.status == Status.RUNNING else f"ends ({self.status})"
        if self.goal is not None:
            ends = f"takes the goal {self.goal}{' as soon as it is generated' if self.on_generation else ''}"
        goes_on = "goes on" if self.next_state is None else f"goes on to expand {self.next_state}"
        return f"{self.each_does(ends, goes_on, ', while ')}."


@dataclass(frozen=True)
class Starts(Evidence):
    states: tuple[str, str]

    def words(self, show: Show) -> str:
        return f"{self.each_does(f'starts from {self.states[0]}', f'from {self.states[1]}', ', and ')}."


@dataclass(frozen=True)
class BackwardStarts(Evidence):
    goals: tuple[list[str], list[str]]

    def words(self, show: Show) -> str:
        first, second = (listed(states, 8) for states in self.goals)
        return f"{self.each_does(f'searches backward from {first}', f'from {second}', ', and ')}."


@dataclass(frozen=True)
class StartH(Evidence):
    state: str
    h: tuple[float, float]

    def words(self, show: Show) -> str:
        return f"The h of the start, {self.state}, is {self.in_each(*map(show, self.h))}."


class Expansion(NamedTuple):
    state: str
    g: float
    f: float | None
    """None where the search does not go by it."""
    backward: bool


@dataclass(frozen=True)
class Expansions(Evidence):
    expansions: tuple[Expansion, Expansion]

    def words(self, show: Show) -> str:
        same_state = self.expansions[0].state == self.expansions[1].state

        def told(one: Expansion) -> str:
            side = " backward" if one.backward else ""
            path = f" by a path with g = {show(one.g)}" if same_state else ""
            return f"expands {one.state}{side}{path}" + ("" if one.f is None else f" (f = {show(one.f)})")

        twins = " The two paths are not the same." if self.expansions[0] == self.expansions[1] else ""
        return f"{self.each_does(*map(told, self.expansions))}.{twins}"


@dataclass(frozen=True)
class ExpandedG(Evidence):
    state: str
    g: tuple[float, float]

    def words(self, show: Show) -> str:
        return f"Both expand {self.state}, but its g is {self.in_each(*map(show, self.g))}."


@dataclass(frozen=True)
class ChildFigure(Evidence):
    parent: str
    child: str
    name: str
    """g or h."""
    values: tuple[float, float]

    def words(self, show: Show) -> str:
        values = self.in_each(*map(show, self.values))
        return f"Expanding {self.parent}, both generate {self.child}, but its {self.name} is {values}."


@dataclass(frozen=True)
class ChildFate(Evidence):
    parent: str
    child: str
    g: float
    outcomes: tuple[str, str]

    def words(self, show: Show) -> str:
        fates = self.in_each(*(f'"{outcome}"' for outcome in self.outcomes))
        return f"Expanding {self.parent}, both generate {self.child}, but at g = {show(self.g)} it is {fates}."


@dataclass(frozen=True)
class OnlyOneRevises(Evidence):
    """The first of `runs` is the one."""

    parent: str
    child: str
    g: float

    def words(self, show: Show) -> str:
        path = f"the cheaper path to {self.child} (g = {show(self.g)})"
        return f"Expanding {self.parent}, only run {self.runs[0]} takes {path}."


@dataclass(frozen=True)
class NextChildren(Evidence):
    states: tuple[str | None, ...]

    def words(self, show: Show) -> str:
        deeds = ("generates nothing more" if state is None else f"generates {state}" for state in self.states)
        return f"Next, {self.each_does(*deeds)}."


@dataclass(frozen=True)
class Families(Evidence):
    parent: str
    children: tuple[list[str], ...]

    def words(self, show: Show) -> str:
        deeds = (f"generates {listed(states, 8) or 'nothing'}" for states in self.children)
        return f"From {self.parent}, {self.each_does(*deeds)}."


@dataclass(frozen=True)
class SameSteps(Evidence):
    paths: tuple[list[str], list[str]] | None
    """If these are all that differs."""
    so_far: bool = False

    def words(self, show: Show) -> str:
        if self.paths:
            first, second = (f"returns {chained(path, 8)}" for path in self.paths)
            return f"They take the same steps, but {self.each_does(first, second, ' and ')}."
        return "They take the same steps so far." if self.so_far else "They take the same steps, and end differently."

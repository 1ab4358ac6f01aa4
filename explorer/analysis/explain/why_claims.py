"""All that `why` can say of a state in a search for a path."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from explorer.analysis.claims import Claim, Show
from explorer.analysis.phrasing import counted, listed, separator
from explorer.costs import cheaper, same
from explorer.kinds.questions import Remark
from explorer.trace import STOPPED, Status


class Costs(NamedTuple):
    """Of one path to the state. A search with no h has no f either."""

    g: float
    h: float | None = None
    f: float | None = None

    def words(self, show: Show) -> str:
        return ", ".join(f"{name} = {show(value)}" for name, value in self._asdict().items() if value is not None)


class Waiting(NamedTuple):
    """Another node on Open."""

    state: str
    key: float | None
    """What Open is sorted by, if it is sorted."""


def _key_words(key: float, recorded: bool, show: Show) -> str:
    return f"priority {show(key)}" if recorded else f"f = {show(key)}"


def _words(part: Claim | str | None, show: Show) -> str:
    return part.words(show) if isinstance(part, Claim) else part or ""


@dataclass(frozen=True)
class Ahead(Claim):
    """What stood before a node on Open, after a step."""

    count: int
    first: tuple[Waiting, ...]
    recorded: bool

    def words(self, show: Show) -> str:
        if not self.count:
            return " It was first on Open."
        names = [s if key is None else f"{s} ({_key_words(key, self.recorded, show)})" for s, key in self.first]
        if self.count > len(names):
            names.append("…")
        told = separator([other.state for other in self.first]).join(names)
        return f" {counted(self.count, 'node')} stood ahead of it on Open: {told}."


@dataclass(frozen=True)
class Root(Claim):
    node: int
    costs: Costs

    def words(self, show: Show) -> str:
        return f"It is {'the start' if self.node == 0 else 'a root of the search'}, with {self.costs.words(show)}."


@dataclass(frozen=True)
class Revised(Claim):
    """The path replaced an earlier one."""

    old_g: float
    reopened: bool

    def words(self, show: Show) -> str:
        if self.reopened:
            return f", and reopened: it had left Open with g = {show(self.old_g)}"
        return f", which replaced g = {show(self.old_g)} on Open"


@dataclass(frozen=True)
class Duplicate(Claim):
    """An earlier path was kept."""

    kept_g: float
    was_cheaper: bool
    surely_dropped: bool
    """Other code may keep such a path, and only a later expansion would show it."""

    def words(self, show: Show) -> str:
        if self.was_cheaper:
            return f", but dropped although it beats g = {show(self.kept_g)}: this search did not revise that path"
        fate = "and dropped as" if self.surely_dropped else "as"
        return f", {fate} a duplicate: it is no cheaper than g = {show(self.kept_g)}"


@dataclass(frozen=True)
class OverBound(Claim):
    measure: str
    """f or depth."""
    value: float
    bound: float
    iteration: int

    def words(self, show: Show) -> str:
        excess = f"its {self.measure} of {show(self.value)} was over the bound {show(self.bound)}"
        return f", and pruned: {excess} of iteration {self.iteration}"


@dataclass(frozen=True)
class Generated(Claim):
    step: int
    node: int
    parent: str | None
    costs: Costs
    fate: Revised | Duplicate | OverBound | Remark | str | None
    ahead: Ahead | None

    def alike(self, a: float, b: float) -> bool:
        """A search chooses between two paths to a state more finely than it compares other costs."""
        is_revision = isinstance(self.fate, Revised) and {a, b} == {self.costs.g, self.fate.old_g}
        return a == b if is_revision else same(a, b)

    def words(self, show: Show) -> str:
        lead = f"Step {self.step}: generated from {self.parent} with {self.costs.words(show)}"
        return f"{lead}{_words(self.fate, show)}.{_words(self.ahead, show)}"


@dataclass(frozen=True)
class Compared(Claim):
    """The expanded node's key, against the least of the others on Open, which is not equal to it."""

    key: float
    rival: str
    rival_key: float
    recorded: bool

    def words(self, show: Show) -> str:
        own, rivals = (_key_words(key, self.recorded, show) for key in (self.key, self.rival_key))
        if self.rival_key < self.key:
            return f", although {self.rival} was on Open with {rivals}"
        if self.recorded:
            return f": it was first on Open with {own}, before {self.rival} with {rivals}"
        return f": its f was the least on Open, before {self.rival} at {show(self.rival_key)}"


class Settled(StrEnum):
    """What decided a tie."""

    UNKNOWN = ""
    FORWARD = ", and the forward side goes first"
    BY_RULE = ", and the tie rule {rule} chose it"
    BY_H = ", whose h is {h}, and the tie rule {rule} chose it"
    OLDER = ", and was the older on Open"
    OLDER_AT_EQUAL_H = " on both f and h, and was the older on Open"
    NEWER = ", and was the newer on Open"


@dataclass(frozen=True)
class Tied(Claim):
    rival: str
    settled: Settled = Settled.UNKNOWN
    rule: str = ""
    rival_h: float = 0.0
    priority: float | None = None
    """In place of f, where Open is sorted by that."""

    def words(self, show: Show) -> str:
        if self.priority is not None:
            return f": at priority {show(self.priority)} it tied with {self.rival}, and won the tie"
        return f": it tied with {self.rival}{self.settled.format(rule=self.rule, h=show(self.rival_h))}"


@dataclass(frozen=True)
class Expanded(Claim):
    step: int
    node: int
    costs: Costs
    reason: Compared | Tied | Remark | str | None

    def words(self, show: Show) -> str:
        return f"Step {self.step}: expanded with {self.costs.words(show)}{_words(self.reason, show)}."


@dataclass(frozen=True)
class BeamFull(Claim):
    width: int | None
    h: float

    def words(self, show: Show) -> str:
        room = f"the beam had room for {self.width or 'only a few'}"
        return f"{room}, and was filled by nodes whose h was no more than its {show(self.h)}"


@dataclass(frozen=True)
class Dropped(Claim):
    step: int
    node: int
    reason: BeamFull | Remark | str | None
    from_open: bool = True

    def words(self, show: Show) -> str:
        since = f", since {_words(self.reason, show)}" if self.reason else ""
        return f"Step {self.step}: dropped{' from Open' if self.from_open else ''}{since}."


@dataclass(frozen=True)
class OnSide(Claim):
    side: str
    told: Claim

    def words(self, show: Show) -> str:
        return f"({self.side}) {self.told.words(show)}"

    def alike(self, a: float, b: float) -> bool:
        return self.told.alike(a, b)


@dataclass(frozen=True)
class MoreEvents(Claim):
    told: int
    tally: dict[str, int]

    def words(self, show: Show) -> str:
        tally = ", ".join(f"{count:,} {kind}" for kind, count in self.tally.items())
        return f"Cut to {self.told} of {sum(self.tally.values()):,} events: {tally}."


@dataclass(frozen=True)
class IsGoal(Claim):
    cost: float
    ended_the_search: bool
    on_generation: bool

    def words(self, show: Show) -> str:
        which = "that ended the search" if self.ended_the_search else "of the solution"
        told = f"It is the goal {which}, at a cost of {show(self.cost)}."
        return f"{told} It was tested as soon as it was generated, and did not wait." if self.on_generation else told


@dataclass(frozen=True)
class StillOpen(Claim):
    node: int
    status: str
    took_a_goal: bool
    f_and_cost: tuple[float, float] | None
    """Where Open is sorted by an f that can be held against the solution's cost."""
    ahead: Ahead

    def words(self, show: Show) -> str:
        ending = "took the goal" if self.took_a_goal else f"ended ({self.status})"
        text = f"It was still on Open when the search {ending}"
        if self.status == Status.RUNNING:
            text = "It is on Open after the last step that is recorded so far"
        if self.f_and_cost:
            f, cost = self.f_and_cost
            relation = "is below" if cheaper(f, cost) else "is above" if cheaper(cost, f) else "ties with"
            text += f": its f of {show(f)} {relation} the solution's cost of {show(cost)}"
        return f"{text}.{self.ahead.words(show)}"


@dataclass(frozen=True)
class NeverGenerated(Claim):
    state: str
    status: str
    not_searched_since: str | None = None

    def words(self, show: Show) -> str:
        if self.status == Status.RUNNING:
            return f"{self.state} has not been generated so far."
        reason = f", since nothing was searched: {self.not_searched_since}" if self.not_searched_since else ""
        return f"{self.state} was never generated{reason}."


@dataclass(frozen=True)
class OneMoveAway(Claim):
    states: list[str]

    def words(self, show: Show) -> str:
        return f"The search came within one move of it, at {listed(self.states, 6)}. Ask why about those."


@dataclass(frozen=True)
class Ended(Claim):
    status: str
    expansions: int

    def words(self, show: Show) -> str:
        made = counted(self.expansions, "expansion")
        if self.status == Status.RUNNING:
            return f"The search has not ended, and has made {made}."
        return f"The search {'was stopped' if self.status in STOPPED else 'ended'} ({self.status}) after {made}."

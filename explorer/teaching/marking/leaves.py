"""Marks the list of leaves that a game search reads. Moves are tried in the plan's order, so one list is right."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from explorer.analysis.explain.game_claims import Cutoff
from explorer.costs import same
from explorer.errors import InputError
from explorer.kinds import game_kind_of
from explorer.search.loops.search import PAUSED, search_of
from explorer.search.plan import Plan
from explorer.search.transcriber import Transcriber
from explorer.teaching.marking import Misstep
from explorer.teaching.marking.claims import Leaf, Ties, WrongLeaf
from explorer.trace import CUTS, LEAF

_SLICE = 64


class _Leaf(NamedTuple):
    state: str
    value: float
    cuts_before: dict[str, Cutoff]
    """The nodes that were cut off since the last leaf, each with the reason."""
    made_before: set[str]
    """The positions that were generated since the last leaf, with this one."""


_Reading = Callable[[str, _Leaf], bool]


def _by_value(typed: str, leaf: _Leaf) -> bool:
    with suppress(ValueError):
        return same(float(typed.replace("−", "-")), leaf.value)
    return False


class LeafMarker:
    """An answer gives the leaves' positions, or else all their values."""

    def __init__(self, plan: Plan, by_value: bool = True) -> None:
        self._readings: list[_Reading] = [self._by_position, _by_value] if by_value else [self._by_position]
        self._plan = plan.traced_in_full()

    def _leaves(self) -> Iterator[_Leaf]:
        """In the order of reading. The last has no state, and stands for the end of the search."""
        plan, code, texts, cuts = self._plan, PAUSED, list[str](), dict[str, Cutoff]()
        search: Any = search_of(plan.algorithm)(plan, False)
        made = 0
        transcriber = Transcriber(plan.instance, plan.discipline)
        while code == PAUSED:
            search.count.pause = search.count.expanded + search.count.generated + _SLICE
            code = search.carry_on(type(search).loop(*search.arguments))
            rows = search.take_rows()
            events = rows.pop("backups")
            texts += transcriber.chunk(rows).get("nodes", {}).get("state", [])
            columns = (events.get(name, ()) for name in ("node", "kind", "value", "alpha", "beta", "cutoff"))
            for node, kind, value, alpha, beta, cutoff in zip(*columns, strict=True):
                if kind == LEAF:
                    yield _Leaf(texts[node], float(value), cuts, set(texts[made : node + 1]))
                    cuts, made = {}, max(made, node + 1)
                elif cutoff:
                    strict = game_kind_of(plan.discipline).cuts_strictly
                    cuts[texts[node]] = Cutoff.of(CUTS[cutoff], value, alpha, beta, strict)
        yield _Leaf("", 0.0, cuts, set(texts[made:]))

    def _spelled(self, typed: str) -> str:
        instance = self._plan.instance
        with suppress(InputError):
            if instance.parses_states and instance.text_by_moves is None:
                return instance.state_texts([instance.state_of(typed)])[0]
        return typed

    def _by_position(self, typed: str, leaf: _Leaf) -> bool:
        return self._spelled(typed).replace(" ", "") == leaf.state.replace(" ", "")

    def _compare(self, answer: list[str]) -> tuple[int, list[_Leaf]]:
        """How many picks are right, by the kinder reading; and the leaves up to the one after those."""
        leaves = list(islice(self._leaves(), len(answer) + 1))

        def right(reading: _Reading) -> int:
            fits = [bool(leaf.state) and reading(typed, leaf) for typed, leaf in zip(answer, leaves, strict=False)]
            return [*fits, False].index(False)

        count = max(map(right, self._readings))
        return count, leaves[: count + 1]

    def accepts(self, answer: list[str]) -> bool:
        count, leaves = self._compare(answer)
        return count == len(answer) and not leaves[-1].state

    def rules_behind(self, answer: list[str]) -> tuple[list[str], Ties]:
        return [], Ties.NONE_IN_A_GAME

    def allowed_after(self, picks: list[str]) -> list[str]:
        due = self._compare(picks)[1][-1]
        return [due.state] if due.state else []

    def _cut_above(self, typed: str, leaves: list[_Leaf]) -> dict[str, Cutoff]:
        """The cutoff that hid a position. Where other moves may lead to it, no one cutoff is known to have."""
        instance, state = self._plan.instance, self._spelled(typed)
        cuts = {position: cut for leaf in leaves for position, cut in leaf.cuts_before.items()}
        by_paths = game_kind_of(self._plan.discipline).nodes_are_paths
        has_one_way = instance.written_out or (instance.text_by_moves is not None and by_paths)
        while has_one_way and not any(state in leaf.made_before for leaf in leaves):
            if not (parents := instance.earlier(state)):
                break
            if (state := parents[0]) in cuts:
                return {state: cuts[state]}
        return {}

    def fault(self, answer: list[str]) -> Misstep | None:
        index, leaves = self._compare(answer)
        last = leaves[-1]
        due, allowed = (Leaf(last.state, last.value), [last.state]) if last.state else (None, [])
        if index == len(answer):
            return Misstep(index, WrongLeaf(None, due, {}, hidden=False), allowed) if due else None
        hidden_by = self._cut_above(answer[index], leaves)
        return Misstep(index, WrongLeaf(answer[index], due, hidden_by or last.cuts_before, bool(hidden_by)), allowed)

"""Sets up the game-tree loop, and reads its answer."""

from collections.abc import Generator, Iterator
from math import inf
from typing import Any

import numpy as np

from explorer.errors import InputError
from explorer.jit.values import for_python
from explorer.problems.games.game import MAX_PLIES, GameInstance
from explorer.problems.space import NO_ACTION, Action, State
from explorer.search.loops.game_tree import (
    LINE_STRIDE,
    UNBOUNDED,
    Frame,
    GameCounters,
    GameRules,
    TableEntry,
    game_tree,
    player_at,
)
from explorer.search.loops.search import ENDLESS, PAUSED, SOLVED, Search, Solution
from explorer.search.plan import Plan
from explorer.search.structures.counters import UNLIMITED
from explorer.search.structures.rows import Numbers, grow, new_record, new_rows
from explorer.search.structures.state_tables import new_states
from explorer.search.structures.trace_buffers import Trace, new_trace
from explorer.trace import CHANCE, Result, Status


class GameSearch(Search):
    loop = game_tree
    counters = GameCounters
    has_one_open = False
    tables = (*Search.tables, "backups")

    def __init__(self, plan: Plan, compiled: bool) -> None:
        super().__init__(plan, compiled)
        discipline, options = plan.discipline, plan.options
        game = plan.instance
        assert isinstance(game, GameInstance)
        self.forgets_nodes = not options.table
        self.rules = GameRules(
            prune=discipline.prunes,
            wins_only=discipline.wins_only,
            depth=UNBOUNDED if options.depth is None else options.depth,
            table=options.table,
            value_bounds=plan.algorithm.takes("value_bounds") and options.value_bounds and options.depth is None,
            top=1.0 if discipline.wins_only else inf,
            strict=discipline.strict,
            quickest=options.quickest,
            averages=discipline.averages,
            has_chance=game.has_chance,
            swapped=discipline.min_first and not game.written_out,
        )
        self._dice = game.dice()
        self.dice = self.prepared(self._dice)
        self.path = new_states(self.instance, compiled, lookup=False, expected=LINE_STRIDE)
        self.frames = new_rows(Frame, compiled, LINE_STRIDE)
        self.lines: Numbers = np.empty(LINE_STRIDE**2, np.int32) if compiled else {}
        self.states = new_states(self.instance, compiled)
        self.table = new_rows(TableEntry, compiled)
        self._line_states: list[State] = [self.instance.root]
        self._line_actions: list[Action] = []
        self._following: Iterator[None] | None = None

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self._arguments(self.start, self.rules, self.trace, self.count)

    def _arguments(self, start: State, rules: GameRules, trace: Trace, count: GameCounters) -> tuple[Any, ...]:
        memory = self.path, self.frames, self.lines, self.states, self.table
        return self.space, self.dice, start, rules, *memory, trace, count

    def reserve(self, more: int) -> None:
        if self.rules.table or self.recording:
            self.states.reserve(self.states.size() + more)
        if self.rules.table:
            grow(self.table, self.states.size() + more)

    def trace_room(self, table: str, more: int) -> int:
        return 2 * more + MAX_PLIES  # an event for each leaf, and one for each return, however long it was awaited

    def carry_on(self, code: int) -> int:
        if self.count.undefined:
            raise InputError(
                "a chance node has outcomes worth both inf and -inf, which have no mean; use finite values"
            )
        if code == SOLVED and not self._cannot_win:
            self._following = self._following or self._follow_line()
            for _ in self._following:
                return PAUSED  # a slice at a time, so that it too can be stopped
        return code

    def remark(self, code: int) -> str | None:
        if code == ENDLESS:
            return f"stopped in a line of {MAX_PLIES:,} moves: the game may never end, so give a smaller --depth"
        return None

    def tally(self) -> Result:
        result, count = super().tally(), self.count
        result.leaves, result.cutoffs, result.deepest = int(count.leaves), int(count.cutoffs), int(count.deepest)
        return result

    def _search_on(self, state: State, plies: int) -> Generator[None, None, int]:
        """Search a position on the principal variation again, unrecorded, with the table that is already there.

        Gives the length of the line that it finds.
        """
        rules = self.rules if self.rules.depth == UNBOUNDED else self.rules._replace(depth=self.rules.depth - plies)
        unrecorded, count = new_trace(self.instance, self.compiled, on=False), new_record(GameCounters, self.compiled)
        count.budget, count.nodes = UNLIMITED, self.states.size()
        arguments = self._arguments(self.prepared_state(state), rules, unrecorded, count)
        loop, code = self.runnable(game_tree, *arguments), PAUSED
        while code == PAUSED:
            yield
            work = int(self.count.pause - self.count.expanded - self.count.generated)
            count.pause = count.expanded + count.generated + work
            self.reserve(work + 2)
            code = loop(*arguments)
        return int(count.line_length) if code == SOLVED else 0

    def _follow_line(self) -> Iterator[None]:
        """Find the principal variation, as far as the first chance node, and yield before each slice of a search.

        Where the table or the rules settled a node, its line is still to be found.
        """
        game, states, actions = for_python(self.plan.heuristic.space), self._line_states, self._line_actions
        length = int(self.count.line_length)
        while length and len(actions) < MAX_PLIES:
            for ply in range(length):
                moves = game.moves(states[-1], NO_ACTION)
                for _ in range(self.lines[ply]):
                    action, state, _, moves = game.follow(states[-1], moves)
                states.append(state)
                actions.append(action)
            if game.is_goal(states[-1]) or len(actions) == self.rules.depth:
                break
            if player_at(game, for_python(self._dice), self.rules, states[-1]) == CHANCE:
                break
            length = yield from self._search_on(states[-1], len(actions))

    def solution(self) -> Solution:
        return Solution(self._line_states, self._line_actions, [])

    @property
    def _cannot_win(self) -> bool:
        return bool(self.rules.wins_only and self.count.value < 0)

    def conclude(self, result: Result) -> None:
        if result.status == Status.LIMIT and self.count.is_solved:
            result.message = (
                f"{result.message}, while finding the line of play for the value {self.count.value + 0.0:g}"
            )
        if result.status != Status.SOLVED:
            return
        result.value = float(self.count.value) + 0.0  # never -0.0
        result.exact = not self.count.estimated
        if self._cannot_win:
            result.status = Status.UNSOLVABLE if result.exact else Status.CUTOFF
            result.message = "no win can be forced" + (" within the depth bound" if not result.exact else "")
            return
        self.describe_path(result, self.solution())
        result.best_move = next(iter(result.actions), None)

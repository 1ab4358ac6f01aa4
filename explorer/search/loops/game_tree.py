"""The game-tree loop: minimax, alpha-beta, expectimax and AND/OR search.

What is known of a node is an interval, `low` ≤ value ≤ `high`, so that no row claims more than was proved. AND/OR
search is alpha-beta with every leaf worth 1 (a win) or −1 (anything else). A stack of frames stands in for recursion,
so that the loop can pause.
"""

from math import nan
from typing import NamedTuple

from explorer.jit import kernel
from explorer.problems.games.game import MAX_PLIES, Dice, GameSpace
from explorer.problems.space import NO_ACTION, Action, State
from explorer.search.loops.search import ENDLESS, LIMIT, PAUSED, SOLVED
from explorer.search.structures.counters import Counters
from explorer.search.structures.rows import Cursor, Numbers, Rows, record
from explorer.search.structures.state_tables import StateTable
from explorer.search.structures.trace_buffers import Trace
from explorer.trace import (
    ALPHA_CUT,
    BETA_CUT,
    CHANCE,
    DUPLICATE,
    EXACT,
    FORWARD,
    LEAF,
    LOWER,
    MAX,
    MIN,
    NEW,
    NO_CUT,
    PRUNED,
    REOPENED,
    UPPER,
)

LINE_STRIDE = MAX_PLIES + 1
UNBOUNDED = -1
_UNKNOWN_PLIES = -1.0

Interval = tuple[float, float]


class GameRules(NamedTuple):
    prune: bool
    wins_only: bool
    depth: int
    table: bool
    value_bounds: bool
    top: float
    """No value is above this, or below its negative."""
    strict: bool
    """Equality does not cut. So a value on the edge of the window is exact, and its line is a best one."""
    quickest: bool
    """Among equal values the winner takes the shortest line, and the loser the longest. It needs `strict`."""
    averages: bool
    """MIN's turns are uniform chance."""
    has_chance: bool
    swapped: bool
    """The game's MAX is our MIN."""


@record
class Frame:
    """A node on the current path. `low` and `high` are of the children that have been read.

    At a chance node both hold the weighted sum of those children.
    """

    moves: Cursor
    alpha: float
    beta: float
    low: float
    high: float
    node: int
    step: int
    tried: int
    line_length: int
    plies: float
    """To the end of its best line. At a chance node, the weighted sum."""
    weight: float
    """Of the latest move."""
    is_max: bool
    is_chance: bool
    is_uniform: bool


@record
class TableEntry:
    low: float
    high: float
    plies_left: int
    plies: float


@record
class GameCounters(Counters):
    leaves: int
    cutoffs: int
    deepest: int
    value: float
    line_length: int
    estimated: bool
    is_solved: bool
    undefined: bool
    """A chance node has outcomes of both infinities."""


@kernel
def _settles(rules: GameRules, known: Interval, plies: float, window: Interval) -> bool:
    (low, high), (alpha, beta) = known, window
    if low == high and not (rules.quickest and plies == _UNKNOWN_PLIES):
        return True
    return low > beta or high < alpha if rules.strict else low >= beta or high <= alpha


@kernel
def player_at(game: GameSpace, dice: Dice, rules: GameRules, state: State) -> int:
    if rules.has_chance and dice.is_chance(state):
        return CHANCE
    return MAX if game.is_max(state) != rules.swapped else CHANCE if rules.averages else MIN


@kernel
def _value_range(game: GameSpace, rules: GameRules, state: State) -> Interval:
    low, high = game.value_range(state)
    return (0.0 - high, 0.0 - low) if rules.swapped else (float(low), float(high))


@kernel
def _narrowed(a: Interval, b: Interval) -> Interval:
    return max(a[0], b[0]), min(a[1], b[1])


@kernel
def _plies_left(rules: GameRules, depth: int) -> int:
    return UNBOUNDED if rules.depth == UNBOUNDED else rules.depth - depth


@kernel
def _claim(known: Interval, is_lower: bool) -> tuple[int, float]:
    """An interval as the kind and value of an event."""
    low, high = known
    return (EXACT, low) if low == high else (LOWER, low) if is_lower else (UPPER, high)


@kernel
def _recall(rules: GameRules, entry: TableEntry, is_new: bool, depth: int) -> Interval:
    """What the table knows of a position. An entry from another depth is no use, and the root is always searched."""
    if is_new or entry.plies_left != _plies_left(rules, depth):
        entry.low, entry.high, entry.plies_left = -rules.top, rules.top, _plies_left(rules, depth)
        entry.plies = _UNKNOWN_PLIES
    return (entry.low, entry.high) if depth else (-rules.top, rules.top)


@kernel
def _remember(rules: GameRules, entry: TableEntry, depth: int, known: Interval, plies: float) -> Interval:
    """Join what a search found to what the table knew."""
    if entry.plies_left == _plies_left(rules, depth):
        known = entry.low, entry.high = _narrowed(known, (entry.low, entry.high))
        entry.plies = max(entry.plies, plies)
    return known


@kernel
def _read_leaf(game: GameSpace, rules: GameRules, count: GameCounters, state: State, terminal: bool) -> Interval:
    value = game.worth(state) if terminal else game.heuristic(state)
    if rules.swapped:
        value = 0.0 - value  # never -0.0
    if rules.wins_only:
        value = 1.0 if terminal and value > 0 else -1.0
    count.leaves += 1
    count.estimated |= not terminal
    return value, value


@kernel
def _note_child(
    parent: Frame, trace: Trace, count: GameCounters, node: int, depth: int, action: Action, outcome: int
) -> None:
    count.generated += 1
    count.reopened += outcome == REOPENED
    count.deepest = max(count.deepest, depth)
    if trace.is_on():
        trace.note_edge((parent.step, parent.node, node, action, parent.weight, float(depth), outcome, FORWARD))


@kernel
def _expand(
    game: GameSpace,
    dice: Dice,
    rules: GameRules,
    frame: Frame,
    count: Counters,
    state: State,
    node: int,
    window: Interval,
) -> None:
    frame.moves = game.moves(state, NO_ACTION)
    count.expanded += 1
    player = player_at(game, dice, rules, state)
    frame.node, frame.step, frame.tried = node, count.expanded, 0
    frame.is_max, frame.is_chance = player == MAX, player == CHANCE
    frame.alpha, frame.beta = window
    frame.low = frame.high = -rules.top if frame.is_max else rules.top
    if frame.is_chance:
        frame.is_uniform = not (rules.has_chance and dice.is_chance(state))
        frame.low = frame.high = frame.plies = 0.0
        frame.line_length = 0


@kernel
def _adopt_line(lines: Numbers, frame: Frame, depth: int, child_length: int) -> None:
    """The frame's best line is now its latest move, then that child's best line. Moves are kept by their turn."""
    start = depth * LINE_STRIDE
    lines[start] = frame.tried
    for ply in range(child_length):
        lines[start + 1 + ply] = lines[start + LINE_STRIDE + ply]
    frame.line_length = child_length + 1


@kernel
def _is_quicker(frame: Frame, child: Interval, plies: float) -> bool:
    """Is the child as good as the best so far, and a quicker win or a slower loss?"""
    gain, best = (child[0], frame.low) if frame.is_max else (-child[1], -frame.high)
    return gain == best and gain != 0 and (plies < frame.plies if gain > 0 else plies > frame.plies)


@kernel
def _weigh_in(rules: GameRules, frame: Frame, value: float, plies: float) -> Interval:
    """Add an outcome to a chance node. Nothing is known of it until it has them all."""
    if frame.weight:
        frame.low += frame.weight * value
        frame.plies += frame.weight * plies
    if frame.moves:
        return -rules.top, rules.top
    if frame.is_uniform:
        frame.low, frame.plies = frame.low / frame.tried, frame.plies / frame.tried
    return frame.low, frame.low


@kernel
def _take_in(rules: GameRules, frame: Frame, child: Interval) -> Interval:
    """Raise α or lower β by a child's value. Returns what is now known of the parent, given its unread moves."""
    low, high = child
    if frame.is_max:
        frame.low, frame.high = max(frame.low, low), max(frame.high, high)
        frame.alpha = max(frame.alpha, frame.low) if rules.prune else frame.alpha
        return frame.low, rules.top if frame.moves else frame.high
    frame.low, frame.high = min(frame.low, low), min(frame.high, high)
    frame.beta = min(frame.beta, frame.high) if rules.prune else frame.beta
    return -rules.top if frame.moves else frame.low, frame.high


@kernel
def _note_value(
    frame: Frame, trace: Trace, count: Counters, depth: int, known: Interval, is_lower: bool, cut: int
) -> None:
    if trace.is_on():
        kind, value = _claim(known, is_lower)
        trace.note_backup((count.expanded, frame.node, depth, kind, value, frame.alpha, frame.beta, cut))


@kernel
def _back_up(
    rules: GameRules,
    path: StateTable,
    frames: Rows[Frame],
    lines: Numbers,
    table: Rows[TableEntry],
    trace: Trace,
    count: GameCounters,
    known: Interval,
    plies: float,
) -> None:
    """Pass a value, and the plies that it takes, up the path through every node that it finishes or cuts off."""
    line_length = 0
    for depth in range(path.size() - 1, -1, -1):
        frame = frames[depth]
        if frame.is_chance:
            known = _weigh_in(rules, frame, known[0], plies + 1)
            if known[0] != known[0]:
                count.undefined = True
                return
        else:
            is_best = frame.tried == 1 or (known[0] > frame.low if frame.is_max else known[1] < frame.high)
            if is_best or (rules.quickest and _is_quicker(frame, known, plies + 1)):
                _adopt_line(lines, frame, depth, line_length if known[0] == known[1] else 0)
                frame.plies = plies + 1
            known = _take_in(rules, frame, known)

        cut = NO_CUT
        if frame.moves and (frame.alpha < frame.beta or (rules.strict and frame.alpha == frame.beta)):  # it goes on
            if known != (-rules.top, rules.top):
                _note_value(frame, trace, count, depth, known, frame.is_max, cut)
            return
        if frame.moves:
            cut = BETA_CUT if frame.is_max else ALPHA_CUT
            count.cutoffs += 1
        if rules.table:
            # Outside its window, a line that is as good but quicker may have been cut off.
            is_in_window = known[0] == known[1] and frame.alpha <= known[0] <= frame.beta
            known = _remember(rules, table[frame.node], depth, known, frame.plies if is_in_window else _UNKNOWN_PLIES)
        is_lower = known[0] >= frame.beta if frame.is_max else known[1] > frame.alpha
        _note_value(frame, trace, count, depth, known, is_lower, cut)
        line_length, plies = frame.line_length, frame.plies
        path.drop_last()
    count.value, count.line_length = known[0], line_length


@kernel
def game_tree(
    game: GameSpace,
    dice: Dice,
    start: State,
    rules: GameRules,
    path: StateTable,
    frames: Rows[Frame],
    lines: Numbers,
    states: StateTable,
    table: Rows[TableEntry],
    trace: Trace,
    count: GameCounters,
) -> int:
    while not count.is_solved:
        # Take the next position: the root, or the next child of the deepest open node.
        depth = path.size()
        known = window = -rules.top, rules.top
        action, state, plies = NO_ACTION, start, _UNKNOWN_PLIES
        if depth:
            if count.generated >= count.budget:
                return LIMIT
            if count.expanded + count.generated >= count.pause:
                return PAUSED
            parent = frames[depth - 1]
            action, state, parent.weight, parent.moves = game.follow(path.get(depth - 1), parent.moves)
            parent.tried += 1
            window = parent.alpha, parent.beta

        # See whether the table, a leaf's value or the game's rules settle it without a search.
        terminal = bool(game.is_goal(state))
        state_id = states.intern(state) if rules.table or trace.is_on() else 0
        node = state_id if rules.table else count.nodes
        is_new, outcome = node == count.nodes, NEW
        if rules.table:
            known = _recall(rules, table[node], is_new, depth)
            if not is_new:
                plies = table[node].plies
                outcome = DUPLICATE if _settles(rules, known, plies, window) else REOPENED
        is_leaf = outcome != DUPLICATE and (terminal or depth == rules.depth)
        if is_leaf:
            known, plies = _read_leaf(game, rules, count, state, terminal), 0.0
            if rules.table:
                table[node].low, table[node].high = known
                table[node].plies = plies
        elif outcome != DUPLICATE and depth and rules.value_bounds:
            known = _narrowed(known, _value_range(game, rules, state))
            if _settles(rules, known, plies, window):
                outcome = PRUNED if is_new else DUPLICATE

        if is_new:
            if trace.is_on():
                trace.note_node(state, (state_id, nan, terminal, player_at(game, dice, rules, state)))
            count.nodes += 1
        if depth:
            _note_child(frames[depth - 1], trace, count, node, depth, action, outcome)

        # Go down into it, or else back its value up.
        if not is_leaf and outcome != DUPLICATE and outcome != PRUNED:
            if depth == MAX_PLIES:
                return ENDLESS
            _expand(game, dice, rules, frames[depth], count, state, node, window)
            path.append(state)
            if trace.is_on():
                trace.note_expansion((node, depth, float(depth), nan, FORWARD))
        else:
            if trace.is_on():
                kind, value = (LEAF, known[0]) if is_leaf else _claim(known, known[0] >= window[1])
                trace.note_backup((count.expanded, node, depth, kind, value, window[0], window[1], NO_CUT))
            _back_up(rules, path, frames, lines, table, trace, count, known, plies)
            count.is_solved = path.size() == 0 or count.undefined
    return SOLVED

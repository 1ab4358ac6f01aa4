"""A random walk: a search with no Open list, added from outside the package."""

from explorer import Algorithm, Option, register_algorithm
from explorer.extending import (
    FORWARD,
    LIMIT,
    NEW,
    NO_ACTION,
    NO_GUARANTEE,
    NO_MOVE,
    PAUSED,
    SOLVED,
    STUCK,
    Discipline,
    GoalCounters,
    NodeSearch,
    SearchKind,
    add_root,
    attach,
    discover,
    kernel,
    record,
    register_kind,
)

MODULUS, MULTIPLIER = 2**31 - 1, 48271  # Park and Miller's generator, whose products fit in 64 bits


@record
class WalkCounters(GoalCounters):
    random: int


@kernel
def draw(count, choices):
    count.random = count.random * MULTIPLIER % MODULUS
    return count.random % choices


@kernel
def count_moves(space, state):
    total, moves = 0, space.moves(state, NO_ACTION)
    while moves:
        _, _, cost, moves = space.follow(state, moves)
        total += cost != NO_MOVE
    return total


@kernel
def nth_move(space, state, n):
    moves = space.moves(state, NO_ACTION)
    while True:
        action, successor, cost, moves = space.follow(state, moves)
        n -= cost != NO_MOVE
        if n < 0:
            return action, successor, cost


@kernel
def walk(space, start, states, nodes, trace, count):
    """Each visit is a node of its own, so the walk stands on the newest."""
    if count.nodes == 0:
        add_root(space, states, nodes, trace, count, start, FORWARD)

    while count.expanded + count.generated < count.pause:
        node = count.nodes - 1
        state, row = states.get(node), nodes[node]
        if space.is_goal(state):
            count.goal = node
            return SOLVED
        if count.generated >= count.budget:
            return LIMIT

        count.expanded += 1
        if trace.is_on():
            trace.note_expansion((node, row.depth, row.g, row.g, FORWARD))
        choices = count_moves(space, state)
        if choices == 0:
            return STUCK

        action, successor, cost = nth_move(space, state, draw(count, choices))
        child, state_id = count.nodes, states.intern(successor)
        if state_id != child:
            states.append(successor)
        discover(space, nodes, trace, count, successor, state_id, space.heuristic(successor), FORWARD)
        attach(nodes[child], node, action, cost, row.g + cost, row.depth + 1)
        count.generated += 1
        if trace.is_on():
            trace.note_edge((count.expanded, node, child, action, cost, row.g + cost, NEW, FORWARD))
    return PAUSED


class WalkSearch(NodeSearch):
    loop = walk
    counters = WalkCounters

    def __init__(self, plan, compiled):
        super().__init__(plan, compiled)
        self.count.random = 1 + plan.options.seed % (MODULUS - 1)

    @property
    def arguments(self):
        return self.space, self.start, self.states, self.nodes, self.trace, self.count


class RandomWalk(SearchKind):
    name = "random-walk"
    rule_of_choice = "a walk goes on from the state that it has just moved to"

    def may_come_next(self, entries, step):
        return entries.since == step - 1

    def why_chosen(self, node):
        return "the walk begins there" if node.step == 1 else "the move that was drawn at random led there"


register_kind(RandomWalk)
register_algorithm(
    Algorithm(
        "walk",
        "to a successor drawn at random",
        Discipline("random-walk", h_weight=0, tree=True),
        options=(Option("seed", int, "Seed", "The same seed gives the same walk", "N", default=0),),
        guarantee=NO_GUARANTEE,
        complete="no",
        counting="each visit is a node, and only the move that is taken is generated",
        informed=False,
        loop=WalkSearch,
    )
)

"""The algorithms that are built in, in the order in which they are listed to users."""

from dataclasses import replace
from typing import Any

from explorer.option import Option
from explorer.search import guarantees
from explorer.search.algorithm import BY_COST, FINITE, Algorithm
from explorer.trace import Discipline

_AS_TREE = {"tree": False, "loop_free": False}
_HASTES = {"lazy": False, "preferred": False}
_SIBLINGS = {"ties": "low-h"}
"""Where Open has no key, only a rule that goes by name changes anything."""
_POSITIVE = "yes, if costs have a positive floor or the space is finite"

# Each family is what its algorithms share.
_BLIND = Algorithm(
    "", "", options=("goal_test",), counting="graph search; a state is marked when generated", informed=False
)
_BEST_FIRST = Algorithm("", "", Discipline("best-first"), complete=_POSITIVE, variations=_AS_TREE)
_CHEAPEST_FIRST = replace(
    _BEST_FIRST, discipline=Discipline("best-first", 1, 0), guarantee=guarantees.OPTIMAL, informed=False
)
_DEEPENING = Algorithm(
    "",
    "",
    Discipline("depth-first", tree=True, bound_on="depth"),
    counting="tree search; never the move back to the parent; a child over the bound is generated and `pruned`",
    informed=False,
    loop="depth_first:DepthFirstSearch",
    variations=_SIBLINGS | _AS_TREE,
)
_BEAM = Algorithm(
    "",
    "",
    Discipline("beam", 0, 1),
    guarantee=guarantees.NO_GUARANTEE,
    complete="no",
    counting="graph search; a dropped node that returns is `reopened`",
    loop="beam:BeamSearch",
    variations=_AS_TREE,
)
_LOCAL = Discipline("local", 0, 1, tree=True)
_SIDEWAYS = Option(
    "sideways",
    int,
    "Sideways moves",
    "hill-climbing: the most moves in a row that leave h as it is",
    "N",
    default=0,
    usual="no limit; with a seed or restarts, 0",
)
_RESTARTS = Option(
    "restarts", int, "Restarts", "hill-climbing: how often it may begin again, from a random state", "N", default=0
)
_CLIMBING_AT_RANDOM = {
    "discipline": replace(_LOCAL, downhill=True),
    "loop": "climbing:ClimbSearch",
    "options": ("seed", _RESTARTS, _SIDEWAYS),
    "variations": {},
}
_TWO_SIDED = Algorithm("", "", options=(), complete=_POSITIVE, counting="graph search; both sides are summed")
_ON_GRIDS = Algorithm("", "", options=("ties",), complete="yes", only_on_grids=True)
_GAME = Algorithm(
    "",
    "",
    Discipline("game", tree=True),
    ("depth", "symmetry", "table", "ordering"),
    guarantees.GAME_VALUE,
    counting="tree search, or graph search with `--table`; a child that is cut off is never generated",
    loop="game_search:GameSearch",
    variations={"first": None, "quickest": False},
)

BUILT_IN: dict[str, Algorithm] = {}


def _add(name: str, summary: str, family: Algorithm, **differences: Any) -> None:
    BUILT_IN[name] = replace(family, name=name, summary=summary, **differences)


def _hasty(order: str, **traits: Any) -> dict[str, Any]:
    """How `greedy` differs with some of `_HASTES`."""
    discipline = Discipline(order, 0, 1, "fifo", **traits)
    return {"discipline": discipline, "loop": "lazy:LazySearch", "options": ("goal_test",), "variations": _HASTES}


def _user_function(value: object) -> object:
    from explorer.problems.python.usercode import UserFunction

    return UserFunction.named_by(value, "--priority")


_add(
    "bfs",
    "oldest node first",
    _BLIND,
    discipline=Discipline("queue"),
    variations={"mark": "generation", **_SIBLINGS, **_AS_TREE},
    guarantee=guarantees.FEWEST_MOVES,
    complete="yes",
)
_add(
    "dfs",
    "newest node first",
    _BLIND,
    discipline=Discipline("stack"),
    guarantee=guarantees.NO_GUARANTEE,
    variations={"mark": "generation", "children": "last", **_SIBLINGS, **_AS_TREE},
)
_add(
    "dls",
    "depth-first, to a depth bound",
    _DEEPENING,
    options=("depth",),
    needs={"depth": "a depth bound"},
    guarantee=guarantees.NO_GUARANTEE,
    complete="within the bound",
)
_add(
    "ids",
    "dls with a rising bound",
    _DEEPENING,
    options=(
        Option("first_depth", int, "First depth", "ids: the first bound", "N", default=0),
        Option("depth_step", int, "Depth step", "ids: how fast the bound rises", "N", default=1, least=1),
        "depth",
    ),
    guarantee=guarantees.FEWEST_MOVES,
    complete="yes",
)
_add(
    "hill-climbing",
    "to the child with the least h",
    _BEAM,
    discipline=Discipline("beam", 0, 1, downhill=True),
    climbs=True,
    options=("ties", _SIDEWAYS, _RESTARTS),
    variations={"seed": None, "restarts": None, "sideways": None, "backtrack": False, **_AS_TREE},
    switches={
        "backtrack": {
            "discipline": Discipline("stack", 0, 1, tree=True, marks_late=True, siblings_by_h=True),
            "loop": _BLIND.loop,
            "options": ("ties",),
            "variations": {"backtrack": False, **_AS_TREE},
        },
        "seed": _CLIMBING_AT_RANDOM,
        "restarts": _CLIMBING_AT_RANDOM,
    },
)
_add(
    "annealing",
    "to a random neighbour; to a worse one by a chance that falls with the temperature",
    _BEAM,
    discipline=_LOCAL,
    climbs=True,
    options=(
        "seed",
        Option(
            "steps",
            int,
            "Steps",
            "annealing: the most moves to try",
            "N",
            usual="100 for each move of the start, but from 10,000 to 1,000,000",
            least=1,
        ),
        Option(
            "temperature",
            float,
            "Temperature",
            "annealing: that of the first step",
            "T",
            usual="the mean change of h along a short random walk",
        ),
        Option(
            "cooling",
            float,
            "Cooling",
            "annealing: what each step multiplies the temperature by",
            "FACTOR",
            usual="to a thousandth over all the steps",
            most=1,
        ),
    ),
    variations={},
    counting="each step expands the current state and generates one move, which is `pruned` unless it is taken",
    loop="annealing:AnnealingSearch",
)
_add(
    "branch-bound",
    "loop-free paths, least g first",
    _CHEAPEST_FIRST,
    discipline=Discipline("best-first", 1, 0, tree=True, paths=True),
    options=("ties", "goal_test"),
    counting="tree search; a child on its own path is generated and `pruned`",
)
_add(
    "dp",
    "branch-bound, keeping one path a state",
    _CHEAPEST_FIRST,
    discipline=Discipline("best-first", 1, 0, paths=True),
)
_add("ucs", "least g first", _CHEAPEST_FIRST)
_add(
    "greedy",
    "least h first",
    _BEST_FIRST,
    discipline=Discipline("best-first", 0, 1),
    guarantee=guarantees.NO_GUARANTEE,
    complete=FINITE,
    variations=_AS_TREE | _HASTES,
    switches={
        "lazy": _hasty("lazy", key="its parent's h", marks_late=True),
        "preferred": _hasty("preferred", key="its h"),
        "lazy preferred": _hasty("lazy-preferred", key="its parent's h", marks_late=True),
    },
)
_add("astar", "least g + h first", _BEST_FIRST, guarantee=guarantees.IF_ADMISSIBLE)
_add(
    "wastar",
    "least g + factor × h first",
    _BEST_FIRST,
    options=("factor", *BY_COST),
    guarantee=guarantees.WITHIN_FACTOR,
    complete=FINITE,
)
_add(
    "best-first",
    "least first, by your own function of g and h",
    Algorithm("", "", variations=_AS_TREE),
    options=(
        Option(
            "priority",
            str,
            "Priority",
            "best-first: a function of (g, h) that gives a number or a pair; the least goes first",
            "FILE.py:FUNCTION",
            opens_files=True,
            parse=_user_function,
        ),
        *BY_COST,
    ),
    needs={"priority": "a function of (g, h)"},
)
_add(
    "focal",
    "least h first, of those with f ≤ factor × the least f; reopened nodes wait",
    Algorithm("", "", Discipline("best-first", key="h, or ∞ while f is too high or once it is reopened")),
    factor_weighs_h=False,
    options=("factor",),
    variations=_AS_TREE,
    least={"factor": 1},
    guarantee=guarantees.WITHIN_FACTOR,
    loop="focal:FocalSearch",
    former_loops={"h, or ∞ while f is too high": "focal:EagerFocalSearch"},
)
_add(
    "arastar",
    "wastar again and again, with a falling factor",
    Algorithm("", "", Discipline("best-first", key="g + this round's factor × h, or ∞ until the next round")),
    options=(
        "factor",
        Option("factor_step", float, "Factor step", "arastar: how fast the factor falls", "S", default=0.5),
        "ties",
    ),
    variations=_AS_TREE,
    least={"factor": 1, "factor_step": 0.001},
    guarantee=guarantees.IF_ADMISSIBLE._replace(summary="if h is admissible; until then, within each solution's bound"),
    counting="graph search; a node is expanded at most once a round, and one that must wait counts as `reopened`",
    loop="anytime:AnytimeSearch",
    former_loops={"g + the round's factor × h, or ∞ until the next round": "anytime:EveryRoundSearch"},
)
_add(
    "idastar",
    "depth-first, with a rising bound on g + factor × h",
    _DEEPENING,
    discipline=Discipline("depth-first", tree=True, bound_on="f"),
    options=(),
    variations={"factor": 1.0, **_DEEPENING.variations},
    least={"factor": 1},
    guarantee=guarantees.WITHIN_FACTOR._replace(summary="if h is admissible; with --factor, within it"),
    complete=_POSITIVE,
    informed=True,
)
_add(
    "rbfs",
    "recursive best-first search: depth-first within a limit on f, and backing f up",
    Algorithm("", "", Discipline("recursive", tree=True), options=(), variations=_AS_TREE),
    guarantee=guarantees.IF_ADMISSIBLE,
    complete=_POSITIVE,
    counting="tree search; each call is an expansion, and a child on its own path is generated and `pruned`",
    loop="recursive:RecursiveSearch",
)
_add(
    "beam",
    "by level, keeping those with the least h",
    _BEAM,
    options=(Option("width", int, "Width", "beam: nodes kept on each level", "K", default=2, least=1), "ties"),
)
_add(
    "bidirectional",
    "ucs from both ends",
    _TWO_SIDED,
    discipline=Discipline("bidirectional", 1, 0),
    guarantee=guarantees.OPTIMAL,
    informed=False,
    loop="bidirectional:BidirectionalSearch",
)
_add(
    "mm",
    "A* from both ends, meeting in the middle",
    _TWO_SIDED,
    discipline=Discipline("bidirectional", key="the greater of f and 2g"),
    guarantee=guarantees.IF_ADMISSIBLE._replace(summary="if h is admissible in both directions"),
    loop="bidirectional:MiddleSearch",
)
_add(
    "jps",
    "jump point search: A* that jumps along a grid's rows and diagonals",
    _ON_GRIDS,
    discipline=Discipline("jump-points"),
    guarantee=guarantees.IF_ADMISSIBLE,
    counting="graph search over jump points; the cells that a jump passes are not counted",
    loop="jumps:JumpSearch",
)
_add(
    "theta",
    "Theta*: A* whose path runs in straight lines at any angle across a grid",
    _ON_GRIDS,
    discipline=Discipline("any-angle"),
    guarantee=guarantees.ANY_ANGLE,
    counting="graph search; a cell is expanded at most once, and a test of sight is not counted",
    usual_heuristic="euclidean",
    loop="theta:ThetaSearch",
)
_add(
    "enumerate",
    "every reachable state, goals too",
    _BLIND,
    discipline=Discipline("queue", exhaustive=True),
    options=(),
    guarantee=guarantees.NO_PATH,
    informed=True,
)
_add(
    "aostar",
    "AO*: the cheapest solution graph of an AND/OR graph",
    Algorithm("", "", Discipline("solution-graph"), options=(), complete="yes"),
    guarantee=guarantees.IF_SHOWN_ADMISSIBLE,
    counting="graph search; each child of each alternative is generated",
    loop="ao_star:AoStarSearch",
)
_add("minimax", "the whole game tree", _GAME)
_add(
    "alphabeta",
    "minimax, less what cannot matter",
    _GAME,
    discipline=Discipline("game", tree=True, prunes=True),
    options=(
        *_GAME.options,
        Option(
            "value_bounds",
            bool,
            "Value bounds",
            "alphabeta on connect4: prune what is too late to matter",
            default=True,
        ),
    ),
    variations={"cutoff": "equal", **_GAME.variations},
)
_add(
    "expectimax",
    "minimax, with MIN's turns as uniform chance",
    _GAME,
    discipline=Discipline("game", tree=True, averages=True),
    options=("depth", "table", "ordering"),
    takes_means=True,
    guarantee=guarantees.NO_PATH,
)
_add(
    "and-or",
    "can a win be forced?",
    _GAME,
    discipline=Discipline("game", tree=True, prunes=True, wins_only=True),
    variations={"first": None},
    guarantee=guarantees.NO_PATH,
    informed=False,
)
_add(
    "mcts",
    "Monte Carlo tree search, as UCT: the move that random playouts favour",
    _GAME,
    discipline=Discipline("monte-carlo", tree=True),
    options=(
        Option("iterations", int, "Iterations", "mcts: how many playouts", "N", default=1000, least=1),
        Option(
            "exploration",
            float,
            "Exploration",
            "mcts: the weight of the bonus in UCB",
            "C",
            default=2**0.5,
            usual="√2",
        ),
        "seed",
    ),
    variations={"first": None, "depth": None},
    guarantee=guarantees.NO_PATH,
    complete="no",
    counting="tree search; an iteration is one expansion and one successor, which is a `duplicate` where a line ends",
    loop="monte_carlo_search:MonteCarloSearch",
    takes_means=True,
    rows_per_successor=10,
)

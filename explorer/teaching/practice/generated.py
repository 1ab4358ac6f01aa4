"""Practice on a question that is drawn from a seed, as an exercise's are. It needs no store."""

from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any

from explorer.analysis.replay.games import read_events
from explorer.analysis.replay.search_tree import Branch
from explorer.errors import unknown
from explorer.jit.values import for_python
from explorer.problems.space import State, successors
from explorer.search.plan import Plan
from explorer.teaching.exercises.handouts.unstored import UnstoredTrace
from explorer.teaching.exercises.handouts.words import words_of
from explorer.teaching.exercises.making import Setter
from explorer.teaching.exercises.model import Question, Student, Variant
from explorer.teaching.exercises.question_kinds import KINDS
from explorer.teaching.marking.parts import in_the_questions_figures
from explorer.teaching.practice import Practice, practise_plan
from explorer.viewer.scenes import Scene

_EXPANSIONS = (3, 16)
_DEPTH_OF_DLS = 4
_SHAPES = {"tree": {"branching": 2, "height": 4}}  # few leaves to choose from, and deep enough for any cutoff
_TOO_RARE = {("tiles", "dfs")}  # it seldom meets the goal in so few steps, and a student would wait for one that does

OFFERED = {
    kind: [algorithm for algorithm in traits.algorithms if (kind, algorithm) not in _TOO_RARE]
    for kind, traits in KINDS.items()
}
"""The algorithms for each kind. The first is its default."""


@cache
def _setter(kind: str, algorithm: str) -> Setter:
    """An exercise's identities are JSON lists and this one is not, so no seed here draws what any exercise does."""
    traits = KINDS[kind]
    question = Question(
        "practice",
        kind,
        (algorithm,),
        options={"depth": _DEPTH_OF_DLS} if algorithm == "dls" else {},
        shape=traits.take_shape(dict(_SHAPES.get(kind, {})), [algorithm]),
        expansions=None if traits.is_game else _EXPANSIONS,
        require=("alpha-cutoff", "beta-cutoff") if algorithm == "alphabeta" else (),
        identity=f"practice {kind} {algorithm}",
    )
    return Setter(question, seed=0)


@lru_cache(1024)
def _variant(kind: str, algorithm: str, seed: int) -> Variant:
    return _setter(kind, algorithm).variant(Student(str(seed)))


class _TreeScene(Scene):
    """It pictures the student's own tree beside the question's figure, and gives no solution away."""

    @property
    def places(self) -> None:
        return None

    @property
    def _solution(self) -> tuple[list[str], list[str]]:
        return [], []

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"steps": None, "drops": None, "whole": True}


def _game_so_far(scene: Scene, plan: Plan, step: int) -> list[dict[str, Any]]:
    """Made from the problem and not from the search's tree, which would tell the nodes that are going to be cut."""
    game, rules, branches = plan.instance, for_python(plan.heuristic.space), list[Branch]()
    events = read_events(scene.reader, range(1, step + 1))

    def add(position: State, parent: int | None, action: str | None, depth: int) -> None:
        key, text, is_leaf = len(branches), game.state_texts([position])[0], bool(rules.is_goal(position))
        value, player = float(rules.worth(position)) if is_leaf else None, "max" if rules.is_max(position) else "min"
        made = key, parent, key, text, "new", action, None, depth, value, is_leaf, player
        branches.append(Branch(*made, made_at=0, step=None, on_solution=False))
        branches[key].events = [(one.step, one.kind, one.value, one.cutoff) for one in events if one.state == text]
        for move, child, _ in () if is_leaf else successors(rules, position):
            add(child, key, game.action_texts([move])[0], depth + 1)

    add(game.root, None, None, 0)
    return [vars(branch) | {"board": None} for branch in branches]


def offered_algorithm(kind: str, algorithm: str | None) -> str:
    if kind not in OFFERED:
        raise unknown("kind", kind, OFFERED)
    if algorithm and algorithm not in OFFERED[kind]:
        raise unknown(f"algorithm for a {kind} question", algorithm, OFFERED[kind])
    return algorithm or OFFERED[kind][0]


class GeneratedQuestion:
    def __init__(self, kind: str, algorithm: str | None, seed: int) -> None:
        self.algorithm = offered_algorithm(kind, algorithm)
        self.words = words_of(_variant(kind, self.algorithm, seed))
        self._plan = self.words.plans[self.algorithm]

    @cached_property
    def scene(self) -> Scene:
        return _TreeScene(UnstoredTrace(self._plan))

    def practise(self, picks: list[str], ended: bool = False) -> Practice:
        plan = self._plan
        turn = practise_plan(self.scene, plan, picks, ended, lambda claim: str(in_the_questions_figures(claim, plan)))
        if not self.scene.run.is_game:
            return turn
        step = turn.standing.step
        picture: dict[str, object] = {"frame": {"step": step}, "tree": _game_so_far(self.scene, plan, step)}
        return replace(turn, standing=replace(turn.standing, picture=picture))

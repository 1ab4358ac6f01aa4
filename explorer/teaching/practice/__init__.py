"""A search made by a student, one pick at a time. Nothing is stored: each turn is worked out from all the picks."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer.analysis.claims import Claim
from explorer.errors import InputError
from explorer.formats.stored import stored_heuristic, stored_instance
from explorer.problems.domains import is_restorable
from explorer.rerunning.verify import plan_again
from explorer.search.algorithms import ALGORITHMS
from explorer.search.plan import Plan
from explorer.store.records import RunRecord
from explorer.teaching.grade import goes_by_one_open, judge_answer, judge_picks
from explorer.teaching.marking.claims import DoesNotFail, Illegal
from explorer.teaching.practice.expansions import after_expansions
from explorer.teaching.practice.leaves import after_leaves
from explorer.teaching.practice.standing import Standing
from explorer.trace import STOPPED, Status
from explorer.viewer.scenes import Scene


@dataclass(frozen=True)
class Practice:
    """What the student sees after a turn. It never says what may come next, but in explaining a mistake."""

    picks: list[str]
    """As far as they are legal."""
    mistake: str | None
    finished: bool
    standing: Standing


def obstacle(run: RunRecord) -> str | None:
    """Why a run cannot be practised."""
    algorithm = ALGORITHMS.get(run.algorithm)
    if run.is_imported:
        return "it was recorded by other code"
    if not is_restorable(run.kind) or run.heuristic_source or "priority" in run.options or algorithm is None:
        return "it used Python code, which a store never holds"
    if reason := run.search_kind.why_not("grade"):
        return reason
    if not (run.is_game or goes_by_one_open(algorithm, run.discipline)):
        return f"{run.algorithm} does not take its nodes from one Open list"
    if not run.has_trace:
        return "it kept only a summary"
    if run.status == Status.RUNNING or (run.is_game and run.status in STOPPED):
        return "it has not run to its end"
    return None


def require_practicable(run: RunRecord) -> None:
    if reason := obstacle(run):
        raise InputError(f"run {run.id} cannot be practised: {reason}")


def plan_with_free_ties(scene: Scene) -> Plan:
    store, run = scene.reader.store, scene.run
    instance = stored_instance(store, run)
    plan = plan_again(run, instance, stored_heuristic(store, run, instance), priority=None)
    return replace(plan, settles_ties=False, asked_for=frozenset())


def _why_not_over(plan: Plan, picks: list[str], allowed: list[str]) -> str:
    """To end a search for a path is to say that it fails. `grade` would take the same picks for a success."""
    if not picks:
        return "The search has not begun yet."
    if not plan.discipline.is_game:
        return str(DoesNotFail(allowed))
    claim, _ = judge_answer(plan, picks)
    assert isinstance(claim, Illegal)
    return claim.reason


def practise(scene: Scene, picks: list[str], ended: bool = False) -> Practice:
    """On a stored run's problem."""
    require_practicable(scene.run)
    return practise_plan(scene, plan_with_free_ties(scene), picks, ended)


def practise_plan(
    scene: Scene, plan: Plan, picks: list[str], ended: bool, told: Callable[[Claim], str] = str
) -> Practice:
    """`ended` is the claim that nothing follows the picks. Only taking a goal ends a search without it."""
    turn = judge_picks(plan, picks, by_value=False)
    legal = picks if turn.step is None else picks[: turn.step - 1]
    mistake = told(turn._claim) if turn._claim else None
    if ended and turn.legal and not turn.finished:
        mistake = _why_not_over(plan, picks, turn.allowed)
    finished = ended and turn.finished
    with plan.instance.at_work(plan.heuristic):
        if scene.run.is_game:
            standing = after_leaves(scene, plan, legal, turn.allowed, finished)
        else:
            standing = after_expansions(scene, plan, legal)
    return Practice(legal, mistake, finished or standing.cost is not None, standing)

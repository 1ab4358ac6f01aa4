"""Marks one answer of an exercise, on its student's own variant."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from explorer.analysis.claims import Claim
from explorer.analysis.phrasing import number
from explorer.errors import InputError, shorten
from explorer.formats.answers import parse_answer
from explorer.kinds import kind_of
from explorer.problems.games.explicit_tree import ExplicitTree
from explorer.problems.instance import Instance
from explorer.render.advice import without_commands
from explorer.search.plan import Plan
from explorer.teaching.exercises.model import Variant
from explorer.teaching.marking.claims import NotLeast, WrongLeaf
from explorer.teaching.marking.credit import shares_earned
from explorer.teaching.marking.expansions import ExpansionMarker
from explorer.teaching.marking.leaves import LeafMarker
from explorer.teaching.marking.mistakes import Mistake, kind_of_mistake


@dataclass(frozen=True)
class PartMark:
    question: str
    algorithm: str
    answer: str | Sequence[Any]
    """As it was given."""
    score: float | None
    """None if it is left for the teacher to mark."""
    out_of: float
    reason: str
    """Why points were lost or are not given yet. It is empty for full marks."""
    step: int | None = None
    """The first illegal one, from 1."""
    mistake: Mistake | None = None
    _share: Fraction = Fraction(0)
    """Of the question's points. It is exact, so that full marks add up to them."""


def is_blank(answer: str | Sequence[Any]) -> bool:
    """A dash or a question mark is no answer either."""
    return not re.search(r"\w", answer) if isinstance(answer, str) else not len(answer)


def left_unmarked(variant: Variant, algorithm: str, reason: str, answer: str | Sequence[Any] = "") -> PartMark:
    question = variant.question
    return PartMark(question.name, algorithm, answer, None, question.points / len(question.algorithms), reason)


def _as_leaves(tree: ExplicitTree, picks: list[str]) -> list[str]:
    """By their names. In an exercise, no two leaves have the same name or value."""
    values = map(number, tree.values[tree.children == 0].tolist())
    names = dict(zip(values, tree.leaf_names, strict=True)) | {name: name for name in tree.leaf_names}
    if strays := [pick for pick in picks if pick not in names]:
        raise InputError(f'no leaf has the name or the value "{shorten(strays[0])}"')
    return [names[pick] for pick in picks]


def _picks(problem: Instance, answer: str | Sequence[Any]) -> list[str]:
    picks = parse_answer(problem, answer)
    return _as_leaves(problem, picks) if isinstance(problem, ExplicitTree) else picks


def in_the_questions_figures(claim: Claim, plan: Plan) -> Claim:
    """In a question's rules, f is only a sum of g and h. Its figure may show an h that the search does not use."""
    if isinstance(claim, NotLeast):
        return replace(claim, key_name=kind_of(plan.discipline).figures(plan.heuristic.name != "zero"))
    return claim


def _as_on_the_sheet(claim: Claim, plan: Plan) -> Claim:
    """On a sheet, a tree's node is named by itself and not by the moves to it."""
    if not isinstance(claim, WrongLeaf):
        return in_the_questions_figures(claim, plan)
    due = claim.due and claim.due._replace(state=claim.due.state.rpartition(".")[2])
    return replace(claim, due=due, cuts={state.rpartition(".")[2]: cut for state, cut in claim.cuts.items()})


def mark_part(variant: Variant, algorithm: str, answer: str | Sequence[Any]) -> PartMark:
    question, part = variant.question, left_unmarked(variant, algorithm, "", answer)

    def earning(fraction: Fraction, **more: Any) -> PartMark:
        share = fraction / len(question.algorithms)
        return replace(part, score=float(fraction * Fraction(part.out_of)), _share=share, **more)

    if is_blank(answer):
        return earning(Fraction(0), reason="There is no answer.")
    plan = variant.plan(algorithm)
    try:
        picks = _picks(plan.instance, answer)
    except InputError as error:
        cause = without_commands(str(error)).replace(variant.file_name, "the problem")  # a sheet names no file
        return replace(part, reason=f'"{shorten(answer, 60)}" cannot be read: {cause}.')
    is_game = plan.discipline.is_game
    fault = (LeafMarker(plan, by_value=False) if is_game else ExpansionMarker(plan)).fault(picks)
    if fault is None:
        return earning(Fraction(1))
    in_key = len(variant.keys[algorithm].order) + (0 if is_game else 1)  # a key's order leaves out the goal
    step, claim = fault.index + 1, _as_on_the_sheet(fault.reason, plan)
    earned = Fraction(shares_earned(fault.index, in_key), in_key)
    return earning(earned, reason=f"Step {step}: {claim}", step=step, mistake=kind_of_mistake(claim, step))

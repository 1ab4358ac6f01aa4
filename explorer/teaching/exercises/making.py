"""Makes each student's variant of a question, in memory.

A random problem is repaired: small changes are kept as long as they take it no further from what the question asks.
A variant follows from the seed, the question and the student's name, and from nothing else in the exercise.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from random import Random
from statistics import median_low

from explorer import progress
from explorer.errors import InputError
from explorer.generating.series import seeded
from explorer.generating.sketches import Sketch
from explorer.generating.sketches.graph import Estimate, GraphSketch
from explorer.teaching.exercises.model import Exercise, Question, Student, Variant
from explorer.teaching.exercises.requirements import REQUIREMENTS
from explorer.teaching.exercises.searches import Searches

_TRIES_A_PILOT = 3000
"""What one pilot leaves over, the next may use."""
_TRIES_A_STUDENT = 200_000
"""So many more than the pilots took that a question is given up at the start, or not at all."""
_PATIENCE = 30  # changes that bring no gain, before a fresh start
_PILOTS = 5
_TRIES_A_REPORT = 2000
_REDRAWS = 20
_ESTIMATES: dict[str, Estimate] = {"inconsistent": "admissible", "reopening": "admissible", "inadmissible": "any"}
"""What h is under these requirements, of which the last that is asked for decides."""


def _drawn(question: Question, rng: Random) -> Sketch:
    shape = {**question.traits.shape, **question.shape}
    for name in (name for name in _ESTIMATES if name in question.require):
        shape["estimate"] = _ESTIMATES[name]
    if "first" in question.options:  # who moves first belongs in the problem's file
        shape["first"] = question.options["first"]
    return question.traits.drawn(rng, **shape)


def _outside(count: int, least: int, most: int) -> int:
    return max(least - count, 0, count - most)


def _work(searches: Searches) -> int:
    return sum(len(searches[name].order) for name in searches.question.algorithms)


class Setter:
    """Sets one question for any student."""

    def __init__(self, question: Question, seed: int) -> None:
        self._question, self._seed = question, seed

    def _shortfalls(self, sketch: Sketch, searches: Searches, work: int | None) -> Iterator[tuple[str, float]]:
        """One at a time, so that a change for the worse is seldom searched by every algorithm."""
        question = self._question
        for name in question.require:
            yield name, REQUIREMENTS[name].shortfall(sketch, searches)
        if not question.traits.is_game:
            least, most = question.bounds
            for name in question.algorithms:
                yield f"{least} to {most} expansions for {name}", _outside(len(searches[name].order), least, most) / 2
                yield f"a goal that {name} reaches", not searches[name].is_solved
        elif question.expansions:
            yield "expansions", _outside(len(searches["alphabeta"].order), *question.expansions) / 2
        if isinstance(sketch, GraphSketch):
            generated = {state for name in question.algorithms for state in searches[name].states}
            yield "nodes that are all of use", max(min(len(sketch.places), 2 * most) - len(generated), 0) / 2
        if work is not None:
            yield "as much work as the others have", max(abs(_work(searches) - work) - max(1, work // 10), 0) / 2

    def _shortfall(self, sketch: Sketch, work: int | None, enough: float = inf) -> float:
        """The sum, or any figure above `enough` if the sum is."""
        total = 0.0
        for _, shortfall in self._shortfalls(sketch, Searches(self._question, sketch.problem()), work):
            if (total := total + shortfall) > enough:
                break
        return total

    def _found(self, member: str, tries: int, work: int | None = None) -> tuple[Sketch, int]:
        """A problem that meets the question, and the tries that are left."""
        rng = seeded(self._seed, f"{self._question.identity}\n{member}")
        sketch = nearest = _drawn(self._question, rng)
        shortfall = least = self._shortfall(sketch, work)
        idle = 0
        for tried in range(1, tries + 1):
            if not shortfall:
                return sketch, tries - tried
            if tried == tries:
                break
            if tried % _TRIES_A_REPORT == 0:
                progress.report(f"{self._question.name}: {tried:,} tries for one problem")
            if idle == _PATIENCE:
                other, shortfall = _drawn(self._question, rng), inf
            else:
                other = sketch.changed(rng)
            new = self._shortfall(other, work, shortfall)
            idle = 0 if new < shortfall else idle + 1
            if new <= shortfall:
                sketch, shortfall = other, new
            if new < least:
                nearest, least = other, new
        raise self._not_found(nearest, tries, work)

    def _not_found(self, nearest: Sketch, tries: int, work: int | None) -> InputError:
        question = self._question
        shortfalls = self._shortfalls(nearest, Searches(question, nearest.problem()), work)
        lacking = ", ".join(name for name, shortfall in shortfalls if shortfall)
        asked = [*question.require, *([f"expansions = {list(question.expansions)}"] if question.expansions else [])]
        return InputError(
            f"{question.name}: problems that meet {', '.join(asked) or 'the question'} with "
            f"{', '.join(question.algorithms)} are too rare, if there are any. "
            f"After {tries:,} tries for one, the nearest lacked {lacking}. "
            "Ask for less, widen expansions, or change the problem's size"
        )

    @cached_property
    def _usual_work(self) -> int:
        """The median of a few problems that belong to no student."""
        works, left = [], 0
        for number in range(_PILOTS):
            pilot, left = self._found(f"pilot {number}", left + _TRIES_A_PILOT)
            works.append(_work(Searches(self._question, pilot.problem())))
        return median_low(works)

    def variant(self, student: Student, attempt: int = 0) -> Variant:
        sketch, _ = self._found(f"{attempt} {student.name}", _TRIES_A_STUDENT, self._usual_work)
        variant = Variant(self._question, sketch.text(), {}, sketch.pattern())
        searches = Searches(self._question, variant.problem)
        return replace(variant, keys={name: searches[name].key() for name in self._question.algorithms})

    def variants(self, students: Sequence[Student]) -> Iterator[Variant]:
        """A numbered student avoids the problems of those before. For a named one that would hang on the list."""
        taken = set[str]()
        for student in students:
            attempts = (self.variant(student, n) for n in range(_REDRAWS if student.is_numbered else 1))
            for variant in attempts:
                if variant.pattern not in taken:
                    break
            taken.add(variant.pattern)
            yield variant


def make_exercise(name: str, seed: int, questions: Sequence[Question], students: Sequence[Student]) -> Exercise:
    """Student by student, so that a question that cannot be set is met at once."""
    by_student = zip(*(Setter(question, seed).variants(students) for question in questions), strict=True)
    variants: dict[Student, tuple[Variant, ...]] = {}
    for student in students:
        progress.report(
            f"setting questions: {len(variants):,} of {len(students):,} students", len(variants) / len(students)
        )
        variants[student] = next(by_student)
    return Exercise(name, seed, tuple(questions), variants)


def sharers(exercise: Exercise) -> Iterator[tuple[Question, list[Student]]]:
    """Each group of students who have the same problem, but for its names."""
    for number, question in enumerate(exercise.questions):
        groups = defaultdict[str, list[Student]](list)
        for student, own in exercise.variants.items():
            groups[own[number].pattern].append(student)
        yield from ((question, group) for group in groups.values() if len(group) > 1)

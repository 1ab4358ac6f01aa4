"""What `Explorer.grade` does, for a problem, a stored run and an exercise."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from explorer.api.run import Run
from explorer.errors import InputError
from explorer.formats.answer_tables import Entries, Entry, read_answers, read_entries
from explorer.formats.loader import beside_table
from explorer.formats.settings import FOR_TABLES, SETTINGS
from explorer.formats.stored import stored_heuristic, stored_instance
from explorer.formats.text.output import suffix_of
from explorer.formats.text.source import Source
from explorer.option import flag
from explorer.problems.domains import is_restorable
from explorer.recording.record import plan_for
from explorer.render.document import Table
from explorer.render.printing import shown
from explorer.rerunning.verify import plan_again
from explorer.search.options import OPTIONS
from explorer.search.plan import Plan
from explorer.teaching.exercises.folder import read_exercise
from explorer.teaching.grade import ClassGrades, Grade, grade, grade_class
from explorer.teaching.marking.matching import PartFinder
from explorer.teaching.marking.reports import describe_marks, write_scores
from explorer.teaching.marking.students import ExerciseMarks, mark_class
from explorer.trace import AS_ASKED


def _settled_its_ties(run: Run) -> bool:
    """A run stores the default rule for ties whether or not it was asked for, so that one binds no student."""
    usual = OPTIONS["ties"].default
    return AS_ASKED in run.options or "children" in run.options or run.options.get("ties", usual) != usual


def _plan_of_run(run: Run, heuristic: Any, options: Mapping[str, Any]) -> Plan:
    """`options` go over the run's own. `heuristic` and `priority` give the functions that a store cannot hold."""
    if settings := [name for name in options if name in SETTINGS]:
        raise InputError(f"run {run.id} has its own problem, so {flag(settings[0])} does not apply")
    if heuristic is not None and not run.heuristic_source:
        raise InputError(f"run {run.id} has its own heuristic; for another, name the problem in place of the run")
    problem = run._code.get("problem")
    if problem is None and not (run.is_imported or is_restorable(run.kind)):
        raise InputError(f"run {run.id} searched code that the store does not hold; name that in place of the run")
    instance = stored_instance(run._store, run, problem)
    choice = stored_heuristic(run._store, run, instance, heuristic or run._code.get("heuristic"))
    plan = plan_again(run, instance, choice, priority=options.get("priority") or run._code.get("priority"))
    plan = replace(plan, settles_ties=_settled_its_ties(run), asked_for=frozenset(options))
    return plan.varied(**options) if options else plan


def _plan(problem: Any, algorithm: str | None, heuristic: Any, options: Mapping[str, Any]) -> Plan:
    if problem is None:
        raise InputError("grade needs a problem, a run or --exercise FOLDER")
    if isinstance(problem, int):
        raise InputError(f"grade takes a run itself, and not its number: give ex.get({problem})")
    if not isinstance(problem, Run):
        return plan_for(problem, algorithm, heuristic, options)
    if algorithm is not None:
        raise InputError(f"run {problem.id} has its own algorithm; for another, name the problem in place of the run")
    return _plan_of_run(problem, heuristic, options)


def grade_on_problem(
    problem: Any, answer: Any, algorithm: str | None, heuristic: Any, answers: Any, options: Mapping[str, Any]
) -> Grade | ClassGrades:
    if (answer is None) == (answers is None):
        raise InputError("grade needs either --answer or --answers")
    if answers is None:
        found = grade(_plan(problem, algorithm, heuristic, options), answer)
        return shown(found, lambda: [found.reason])
    plan = _plan(problem, algorithm, heuristic, beside_table(problem, options))
    named, left_out = (list(answers.items()), ()) if hasattr(answers, "items") else read_answers(answers, options)
    marks = grade_class(plan, named)
    rows = [[mark.name, "yes" if mark else "no", mark.reason] for mark in marks]
    tally = f"{sum(map(bool, marks)):,} of {len(marks):,} are legal."
    notes = [f"Left out {part}." for part in left_out]
    return shown(marks, lambda: [Table(["name", "legal", "reason"], rows), tally, *notes])


def _entries_of(answers: Mapping[str, Mapping[str, Any]]) -> Entries:
    """A student's place in the dict stands for a line."""
    if not all(isinstance(own, Mapping) for own in answers.values()):
        raise InputError('answers must give each student\'s answers by part, as {"Ann": {"q1 astar": "S A G"}}')
    entries = [
        Entry(line, (str(name),), str(part), answer if isinstance(answer, list | tuple) else str(answer or ""))
        for line, (name, own) in enumerate(answers.items(), 1)
        for part, answer in (own or {"": ""}).items()
    ]
    return Entries(entries)


def grade_exercise(
    folder: str | PathLike[str], answers: Any, scores: str | PathLike[str] | None, options: Mapping[str, Any]
) -> ExerciseMarks:
    if others := [name for name, value in options.items() if value is not None and name not in FOR_TABLES]:
        given = "a problem" if others[0] == "problem" else flag(others[0])
        raise InputError(f"{given} does not go with --exercise, which has its own problems and rules")
    if answers is None:
        raise InputError("--exercise needs --answers FILE, the table of the students' answers")
    if scores is not None:
        suffix_of(scores, [".csv"])
    exercise = read_exercise(folder)
    if isinstance(answers, Mapping):
        table = _entries_of(answers)
    else:
        find_part = PartFinder(exercise.questions)
        table = read_entries(Source.read(answers), options, find_part, find_part.headings[0])
        target = Path(scores or "").expanduser()
        if target.is_file() and target.samefile(Path(answers).expanduser()):
            raise InputError(f"this would overwrite {target}, which holds the answers; choose another name")
    marks = mark_class(exercise, table)
    if scores is not None:
        write_scores(marks, Path(scores))
        marks.notes = [*marks.notes, f"Wrote {scores}."]
    return shown(marks, lambda: describe_marks(marks))

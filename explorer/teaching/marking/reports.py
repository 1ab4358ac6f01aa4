"""A class's marks, for the teacher to read and as a table of scores."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from explorer.analysis.phrasing import counted, number
from explorer.formats.text.spreadsheet import drafted_csv
from explorer.render.document import Document, Heading, Table, note_if_cut
from explorer.teaching.marking.parts import PartMark
from explorer.teaching.marking.students import ExerciseMarks, Outcome, StudentMarks

_MOST_MISTAKES = 10


def _rounded(points: float | None) -> float | None:
    if points is None:
        return None
    return int(rounded) if (rounded := round(float(points), 2)).is_integer() else rounded


def _shown(points: float | None) -> str:
    return number(_rounded(points))


def _heading(part: PartMark) -> str:
    return f"{part.question} {part.algorithm}"


def _losses(student: StudentMarks) -> Iterator[list[str]]:
    for part in student.parts if student.status != Outcome.MISSING else ():
        if part.score is not None and part.reason:
            yield [student.name, _heading(part), _shown(part.score), _shown(part.out_of), part.reason]


def _commonest_mistakes(marks: ExerciseMarks) -> Document:
    counts = Counter((_heading(part), part.mistake) for student in marks for part in student.parts if part.mistake)
    rows = [[f"{count:,}", part, mistake] for (part, mistake), count in counts.most_common(_MOST_MISTAKES)]
    if not rows:
        return []
    table = Table(["students", "part", "first mistake"], rows)
    return [Heading("Commonest mistakes"), table, *note_if_cut(_MOST_MISTAKES, len(counts), "rows")]


def describe_marks(marks: ExerciseMarks) -> Document:
    """What needs the teacher comes last, where a terminal leaves it in sight."""
    document: Document = []
    if losses := [row for student in marks for row in _losses(student)]:
        document += [Heading("Points lost"), Table(["name", "part", "score", "out of", "reason"], losses)]
    scores = [[one.name, _shown(one.score), _shown(one.out_of), one.status] for one in marks]
    document += [Heading("Scores"), Table(["name", "score", "out of", "status"], scores), *_commonest_mistakes(marks)]
    if notes := [[student.name, note] for student in marks for note in student.notes]:
        document += [Heading("For you to check"), Table(["name", "note"], notes)]
    statuses = Counter(student.status for student in marks)
    tally = ", ".join(f"{statuses[status]:,} {status}" for status in reversed(Outcome) if statuses[status])
    return [*document, f"{counted(len(marks), 'name')}: {tally}.", *marks.notes]


def _scores_of(student: StudentMarks, headings: list[str]) -> list[str | float | None]:
    totals = map(_rounded, (student.score, student.out_of, student.unmarked))
    scores = {_heading(part): _rounded(part.score) for part in student.parts}
    reasons = " ".join(f"{part}: {reason}" for _, part, _, _, reason in _losses(student))
    return [student.name, *totals, student.status.value, *map(scores.get, headings), " ".join(student.notes), reasons]


def scores_table(marks: ExerciseMarks) -> tuple[list[str], list[list[str | float | None]]]:
    """Headings and rows. A part that is left for the teacher has an empty cell."""
    parts = [_heading(part) for part in marks[0].parts]
    headings = ["name", "score", "out_of", "unmarked", "status", *parts, "notes", "reasons"]
    return headings, [_scores_of(student, parts) for student in marks]


def write_scores(marks: ExerciseMarks, path: Path) -> None:
    """A teacher's own table may well begin as this one does."""
    with drafted_csv(path, *scores_table(marks), exactly=True):
        pass

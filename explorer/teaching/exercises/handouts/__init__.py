"""All that is printed or handed on: sheets, keys, a table for the answers, and a quiz for Moodle."""

from explorer import progress
from explorer.formats.text.spreadsheet import csv_text
from explorer.teaching.exercises.folder import ANSWERS, KEYS, folder_of
from explorer.teaching.exercises.handouts.moodle import moodle_xml
from explorer.teaching.exercises.handouts.pages import FORMATS, Sheet
from explorer.teaching.exercises.handouts.sheets import key_sheet, question_sheet
from explorer.teaching.exercises.handouts.words import words_of
from explorer.teaching.exercises.model import Exercise


def _blank_answers(exercise: Exercise) -> str:
    parts = [f"{question.name} {algorithm}" for question in exercise.questions for algorithm in question.algorithms]
    return csv_text(["name", *parts], ([student.name, *[""] * len(parts)] for student in exercise.students))


def _printed(sheets: dict[str, Sheet], together: str, title: str) -> dict[str, str]:
    """Each sheet in a file of its own and all in one, in each format. Paths are given without their suffixes."""
    files = dict[str, str]()
    for suffix, form in FORMATS.items():
        bodies = {path: form.body(sheet) for path, sheet in sheets.items()}
        files |= {path + suffix: form.file(sheets[path].title, [body]) for path, body in bodies.items()}
        files[together + suffix] = form.file(title, list(bodies.values()))
    return files


def handouts(exercise: Exercise) -> dict[str, str]:
    """Texts, by their paths in the exercise's folder. All that holds an answer is under `KEYS`."""
    sheets, keys, everyones = {}, {}, []
    for done, (student, variants) in enumerate(exercise.variants.items()):
        progress.report("setting the sheets and keys", done / len(exercise.variants))
        questions = list(map(words_of, variants))
        sheets[f"{folder_of(student)}/sheet"] = question_sheet(exercise.name, student.name, questions)
        keys[f"{KEYS}/{student.file_name}"] = key_sheet(exercise.name, student.name, questions)
        everyones.append(questions)
    files = _printed(sheets, "sheets", exercise.name) | _printed(keys, f"{KEYS}/all", f"Keys to {exercise.name}")
    files[ANSWERS] = _blank_answers(exercise)
    if quiz := moodle_xml(exercise.name, everyones):
        files[f"{KEYS}/moodle.xml"] = quiz
    return files

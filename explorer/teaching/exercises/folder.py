"""An exercise on disk. `students/` has a folder to hand to each student, and `keys/` what only the teacher sees."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import msgspec

from explorer import progress
from explorer.drafts import draft_of
from explorer.errors import InputError
from explorer.formats.text.source import Source
from explorer.teaching.exercises.model import Exercise, Key, Question, Student, Variant
from explorer.teaching.exercises.spec import check_question

STUDENTS, KEYS, ANSWERS = "students", "keys", "answers.csv"
RECORD = f"{KEYS}/exercise.json"
_WRITTEN = f"{KEYS}/written.json"
"""The digests of the files that were written. They tell those from the teacher's own."""


@dataclass(frozen=True)
class _Record:
    """All that marking needs."""

    name: str
    seed: int
    questions: tuple[Question, ...]
    variants: dict[str, list[tuple[str, Mapping[str, Key]]]]
    """By student, the text and the keys for each question."""


def folder_of(student: Student) -> str:
    return f"{STUDENTS}/{student.file_name}"


def problem_path(student: Student, variant: Variant) -> str:
    return f"{folder_of(student)}/{variant.file_name}"


def _record_text(exercise: Exercise) -> str:
    variants = {student.name: [(one.text, one.keys) for one in own] for student, own in exercise.variants.items()}
    return msgspec.json.encode(_Record(exercise.name, exercise.seed, exercise.questions, variants)).decode()


def _has_its_keys(variant: Variant) -> bool:
    return {algorithm for algorithm, key in variant.keys.items() if key.order} == set(variant.question.algorithms)


def exercise_of(content: bytes) -> Exercise:
    """From what `RECORD` holds. The error gives only the fault."""
    try:
        record = msgspec.json.decode(content, type=_Record)
        variants = {
            Student(name): tuple(Variant(question, *one) for question, one in zip(record.questions, own, strict=True))
            for name, own in record.variants.items()
        }
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(str(error)) from None
    for question in record.questions:
        check_question(question)
    everyones = [variant for own in variants.values() for variant in own]
    if not everyones or not all(map(_has_its_keys, everyones)):
        raise InputError("it lacks keys")
    return Exercise(record.name, record.seed, record.questions, variants)


def read_exercise(folder: str | os.PathLike[str]) -> Exercise:
    path = Path(folder).expanduser() / RECORD
    if not os.path.isfile(path):
        raise InputError(f"{os.fspath(folder)} is not a folder that `exercise` wrote: it has no {RECORD}")
    source = Source.read(path)
    try:
        return exercise_of(source.data)
    except InputError as error:
        raise InputError(f"{path} is damaged ({error}); delete it, and run `exercise` again") from None


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _written_before(folder: Path) -> dict[str, list[str]]:
    try:
        listed = msgspec.json.decode((folder / _WRITTEN).read_bytes(), type=dict[str, list[str]])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError:
        raise InputError(f"{folder / _WRITTEN} is not the list that `exercise` keeps; choose another folder") from None
    return {name: digests for name, digests in listed.items() if (folder / name).resolve().is_relative_to(folder)}


def _note_written(folder: Path, digests: Mapping[str, list[str]]) -> None:
    (folder / KEYS).mkdir(parents=True, exist_ok=True)
    with draft_of(folder / _WRITTEN) as draft:
        draft.write_bytes(msgspec.json.encode(digests))


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # a folder that holds anything else stays
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _replace_files(folder: Path, files: Mapping[str, bytes], problems: Collection[str]) -> None:
    """Where one of the `problems` changes, so do the keys, and no answer that was filled in would fit them."""
    before, after = _written_before(folder), {name: [_digest(content)] for name, content in files.items()}
    present = {name: _digest((folder / name).read_bytes()) for name in before | after if (folder / name).exists()}
    either = {name: [*before.get(name, []), *after.get(name, [])] for name in before | after}
    ours = {digest for digests in either.values() for digest in digests}
    edited = [name for name, digest in present.items() if digest not in ours]
    sets_anew = any(before[name] != after[name] for name in problems if name in before)
    if in_the_way := [name for name in edited if sets_anew or before.get(name) != after.get(name)]:
        others = f" and {len(in_the_way) - 1:,} more" if in_the_way[1:] else ""
        raise InputError(
            f"this would lose or outdate your own work in {folder / in_the_way[0]}{others}; "
            "move that, or choose another folder"
        )
    _note_written(folder, either)  # so that the next writing can finish one that was interrupted
    for name in before.keys() - after.keys():
        _remove(folder, name)
    for number, (name, content) in enumerate(files.items()):
        progress.report("writing the files", number / len(files))
        if name not in edited:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    _note_written(folder, after)


def _problems(exercise: Exercise) -> dict[str, str]:
    return {problem_path(student, one): one.text for student, own in exercise.variants.items() for one in own}


def files_of(exercise: Exercise, printed: Mapping[str, str]) -> dict[str, bytes]:
    """By their paths in the folder: the problems, the record for marking, and the texts in `printed`."""
    texts = {**printed, **_problems(exercise), RECORD: _record_text(exercise)}
    return {name: text.encode() for name, text in texts.items()}


def write_exercise(exercise: Exercise, folder: str | os.PathLike[str], printed: Mapping[str, str]) -> None:
    """What an earlier writing left is replaced or removed. A file that the teacher made or changed never is."""
    try:
        _replace_files(Path(folder).expanduser().resolve(), files_of(exercise, printed), _problems(exercise))
    except OSError as error:
        raise InputError(f"cannot write {error.filename or folder}: {str(error.strerror).lower()}") from None

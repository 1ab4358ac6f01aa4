"""The bodies of requests. None can name a file on the server, or Python code."""

import binascii
import inspect
from base64 import b64decode
from collections.abc import Container
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model
from pydantic_core import PydanticCustomError

from explorer.errors import InputError, shorten, unknown
from explorer.formats.loader import beside_table, from_name, from_source, load_heuristic, settings_of
from explorer.formats.registry import Example, examples
from explorer.formats.settings import SETTINGS
from explorer.formats.stored import stored_heuristic, stored_instance
from explorer.formats.text.numbers import typed_number
from explorer.formats.text.source import Source
from explorer.formats.typed.reading import Typed, TypedKind, from_typed
from explorer.option import Option, flag
from explorer.problems.domains import DOMAINS, domain_of, is_restorable
from explorer.problems.instance import HeuristicChoice, Instance
from explorer.search.options import OPTIONS
from explorer.search.plan import Plan, make_plan
from explorer.store.file.database import Store
from explorer.store.records import RunRecord, find_record
from explorer.store.sql.limited_query import ROWS
from explorer.web.service import built_in_heuristic


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Upload(Body):
    name: str = Field(max_length=200, description="Its ending tells the format.")
    text: str | None = None
    base64: str | None = Field(None, description="The file's bytes, in place of `text`.")
    companion: "Upload | None" = Field(None, description="A PDDL task's domain, or a DIMACS graph's coordinates.")
    beside: "list[Upload]" = Field([], description="The files that it names: a ROS map's picture, or Tiled's tilesets.")

    def source(self) -> Source:
        try:
            data = self.text.encode() if self.text is not None else b64decode(self.base64 or "", validate=True)
        except (binascii.Error, ValueError):
            raise InputError(f"{shorten(self.name)}: the content is not valid text or base64") from None
        companion = self.companion.source() if self.companion else None
        beside = tuple(upload.source() for upload in self.beside)
        return Source(self.name.replace("\\", "/").rpartition("/")[2], data, companion=companion, beside=beside)


class TypedProblem(Body):
    kind: TypedKind
    text: str = Field(description="A graph's edges; a grid's rows, with # for a wall and a digit for a cost; or JSON.")
    estimates: str = Field("", description="A graph's table of h, which becomes its heuristic `given`.")
    nodes: str = Field("", description="A graph's table of node,x,y. It may hold nodes that have no edge.")


def served_examples() -> dict[str, Example]:
    return {name: example for name, example in examples().items() if ".py:" not in example.problem}


def query_settings(kind: str) -> list[str]:
    """The settings that can change once a problem's file has been read, such as its start."""
    return [name for name in settings_of(domain_of(kind)) if name in SETTINGS]


class ProblemRequest(Body):
    problem: str | None = Field(None, description="A domain or an example; or send `file`, `typed` or `run`.")
    file: Upload | None = None
    typed: TypedProblem | None = None
    run: int | None = Field(None, description="A run whose stored problem to search. `heuristic` may name its table.")
    algorithm: str | None = None
    heuristic: str | None = None
    heuristic_table: Upload | None = None

    @property
    def names_a_problem(self) -> bool:
        return bool(self.problem or self.file or self.typed) or self.run is not None

    def given(self, names: Container[str]) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None and name in names}

    def instance(self, store: Store, any_start: bool = False) -> Instance:
        settings = self.given(SETTINGS)
        if self.heuristic_table:
            settings = beside_table(self.file and self.file.name, settings)
        if self.typed is not None:
            if self.file or self.problem or self.run is not None:
                raise InputError("give `typed` with none of `problem`, `file` and `run`")
            return from_typed(Typed(**dict(self.typed)), settings, any_start)
        if self.run is not None:
            if self.file or self.problem:
                raise InputError("give only one of `problem`, `file` and `run`")
            emptied = {name for name in self.model_fields_set if getattr(self, name) is None}
            return _changed(store, find_record(store, self.run), settings, emptied)
        if self.file is not None:
            return from_source(self.file.source(), settings, any_start)
        if (name := (self.problem or "").lower()) in DOMAINS or name in served_examples():
            return from_name(name, settings)
        if "." in name or name in examples():
            raise InputError(
                f'problem "{shorten(self.problem)}": the service loads no Python and reads no file of the '
                f"server's; send a file's content as `file`"
            )
        raise unknown("problem", name, list(DOMAINS | served_examples()))

    def heuristic_for(self, store: Store, instance: Instance) -> HeuristicChoice | None:
        if self.heuristic_table:
            return load_heuristic(self.heuristic_table.source(), self.given(SETTINGS))
        run = None if self.run is None else find_record(store, self.run)
        if run and run.heuristic_input and self.heuristic == run.heuristic:
            return stored_heuristic(store, run, instance)
        return load_heuristic(built_in_heuristic(self.heuristic))

    def plan(self, store: Store) -> Plan:
        instance = self.instance(store)
        return make_plan(instance, self.algorithm, self.heuristic_for(store, instance), self.given(OPTIONS))


def why_not_again(run: RunRecord) -> str | None:
    """Why the service cannot build a run's problem again, if it cannot."""
    if run.is_reported:
        return f"Run {run.id} is only what another program reported, and the service starts no program."
    if run.is_imported:
        return f"Run {run.id} was recorded by other code, so its problem cannot be searched again here."
    if not is_restorable(run.kind):
        return f"Run {run.id} searched Python code, which a store never holds, so it cannot be searched again here."
    return None


def _changed(store: Store, run: RunRecord, settings: dict[str, Any], emptied: Container[str]) -> Instance:
    """A run's problem with other settings. One that was sent as null goes back to its default."""
    if reason := why_not_again(run):
        raise InputError(reason)
    if strays := [name for name in settings if name not in query_settings(run.kind)]:
        raise InputError(f"{flag(strays[0])} does not apply to the stored problem of run {run.id}")
    parameters = inspect.signature(domain_of(run.kind)).parameters
    defaults = {name: parameters[name].default for name in query_settings(run.kind) if name in emptied}
    recipe = run.recipe | defaults | settings
    instance = stored_instance(store, replace(run, recipe=recipe))
    if instance.account:
        now = instance.recipe()
        instance.account = instance.account.without([name for name in now if now[name] != run.recipe.get(name)])
    return instance


def served_options() -> dict[str, Option]:
    return {name: option for name, option in (SETTINGS | OPTIONS).items() if not option.opens_files}


def _as_typed(is_whole: bool, value: object) -> object:
    if not isinstance(value, str) or value.isdecimal():  # a long whole number would lose digits as a float
        return value
    try:
        return typed_number(value, is_whole)
    except InputError as error:
        raise PydanticCustomError("number", "{fault}", {"fault": str(error)}) from None


def _type_in_json(option: Option) -> Any:
    """A number may also be sent as the text that a person typed."""
    if option.in_json or option.type not in (int, float):
        return option.in_json or option.type
    return Annotated[option.type, BeforeValidator(partial(_as_typed, option.type is int))]


_OPTIONS: dict[str, Any] = {
    name: (_type_in_json(option) | None, Field(None, description=option.full_help))
    for name, option in served_options().items()
}
NewRun: Any = create_model(
    "NewRun", __base__=ProblemRequest, __doc__="A problem, and the options of `run`.", **_OPTIONS
)


class Again(Body):
    algorithm: str


class Query(Body):
    query: str | None = Field(None, max_length=100_000)
    saved: str | None = Field(None, description="The name of a shipped query, in place of `query`.")
    parameters: dict[str, str | int | float | None] = {}
    typed: dict[str, str] = Field({}, description="More parameters, read as `--param` reads them.")
    limit: int = Field(1000, ge=1, le=ROWS)

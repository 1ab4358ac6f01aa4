"""A checked request: this problem, this algorithm, this heuristic, these options."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from explorer.errors import InputError
from explorer.option import checked, defaults, flag
from explorer.problems.games.game import Arrangement, GameInstance
from explorer.problems.grids.grid import Grid
from explorer.problems.instance import Heuristic, HeuristicChoice, Instance, TunedHeuristic
from explorer.problems.python.usercode import UserFunction
from explorer.search.algorithms import ALGORITHMS, Algorithm, find_algorithm
from explorer.search.conventions import COURSES, ON_REPEATS, RULES
from explorer.search.guarantees import Promise, Terms, earned
from explorer.search.options import CONVENTIONS, DEFAULT_BUDGETS, FOR_EVERY_RUN, OPTIONS, Options
from explorer.trace import AS_ASKED, BY_NAME, DIGEST_ENDING, Discipline, Result


@dataclass(frozen=True)
class Plan:
    instance: Instance
    algorithm: Algorithm
    heuristic: Heuristic
    options: Options
    heuristic_back: Heuristic | None = None
    """In a search from both ends: the space reversed, with an estimate of the way back to the start."""
    settles_ties: bool = False
    """A rule for ties and siblings was asked for, so that `grade` leaves a student no choice."""
    asked_for: frozenset[str] = frozenset()
    """The options that were given by name. They would override those of a course."""
    heuristic_choice: HeuristicChoice = "zero"
    as_asked: Mapping[str, Any] = field(default_factory=dict)
    """With a convention: its name, and the rules that were given over it."""

    @cached_property
    def discipline(self) -> Discipline:
        algorithm, options = self.algorithm, self.options
        usual = algorithm.discipline
        h_weight = options.factor if algorithm.takes("factor") and algorithm.factor_weighs_h else usual.h_weight
        ties = options.ties if algorithm.takes("ties") else usual.ties
        unmarked = options.tree or options.loop_free
        marks_late = not unmarked and (usual.marks_late or options.mark == "expansion" or options.duplicates == "skip")
        return replace(
            usual,
            h_weight=h_weight,
            ties=ties,
            tree=(usual.tree and not options.table) or unmarked or marks_late,
            loops=options.tree,
            marks_late=marks_late,
            first_child=algorithm.takes("children") and (options.children == "first" or ties in BY_NAME),
            strict=options.cutoff == "strict" or options.quickest,
            min_first=isinstance(self.instance, GameInstance) and self.instance.min_first,
        )

    def overridden_by(self, changed: Collection[str]) -> list[str]:
        """The other options that `varied` sets aside."""
        names: tuple[str, ...] = ON_REPEATS if set(changed) & set(ON_REPEATS) else ()
        if "convention" in changed:
            names = (*CONVENTIONS, *ON_REPEATS, *self.algorithm.switches)
        return [name for name in dict.fromkeys(names) if name not in changed and self.algorithm.takes(name)]

    def varied(self, **changes: Any) -> "Plan":
        """The same request under other conventions."""
        algorithm, overridden = find_algorithm(self.algorithm.name), self.overridden_by(changes)
        given = {
            name: getattr(self.options, name) for name in algorithm.all_options if name not in overridden
        } | changes
        options = resolve_options(algorithm, given)
        settles_ties = self.settles_ties or _settles_ties(algorithm, changes)
        plan = replace(self, algorithm=_switched(algorithm, options), options=options, settles_ties=settles_ties)
        if (instance := _as_in_course(self.instance, changes.get("convention"))) is self.instance:
            return plan
        return replace(plan, instance=instance, heuristic=instance.fit(self.heuristic_choice))

    def traced_in_full(self) -> "Plan":
        """With every row kept, and no budget of nodes."""
        return replace(self, options=self.options.changed(record="full", max_generated=None))

    @property
    def heuristics(self) -> list[Heuristic]:
        return [heuristic for heuristic in (self.heuristic, self.heuristic_back) if heuristic]

    @property
    def priority(self) -> Callable[[float, float], Any] | None:
        return self.options.priority.call if self.options.priority else self.algorithm.priority

    @property
    def compilable(self) -> bool:
        return all(heuristic.compilable for heuristic in self.heuristics)

    @property
    def stored_options(self) -> dict[str, Any]:
        """What a run stores, and is repeated from. Of a function it stores the name, and a digest beside it.

        The label changes nothing in a search, and has a column of its own.
        """
        stored = dict[str, Any]()
        for name in (*self.algorithm.all_options, *FOR_EVERY_RUN):
            value = getattr(self.options, name)
            if isinstance(value, UserFunction):
                stored |= {name: value.name, f"{name}{DIGEST_ENDING}": value.digest}
            elif name != "label" and value not in (None, self.algorithm.variations.get(name)):
                stored[name] = value
        if self.heuristic is not None:  # a search that other code declares has none
            stored |= self.heuristic.options
        return stored | {AS_ASKED: dict(self.as_asked)} if self.as_asked else stored

    def guarantee(self) -> Promise:
        """Of the solution of a search that ends by itself."""
        terms = Terms(self.algorithm.name, self.options, self.heuristics, self.instance.uniform_cost)
        return self.algorithm.guarantee.judge(terms)


def verdict(guarantee: Promise, result: Result) -> dict[str, Any]:
    """The columns of `runs` that say what a result's solution is worth."""
    if result.cost is None:
        return {"optimal": False, "guarantee": None}
    optimal, reason = earned(guarantee, result)
    return {"optimal": optimal, "guarantee": reason}


def _with_convention(algorithm: Algorithm, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given, over those of the course that they name."""
    own = dict(given)
    if (convention := own.pop("convention", None)) is None:
        return own
    course = COURSES[convention].options_for(algorithm.name)
    overridden = ON_REPEATS if any(own.get(name) and algorithm.takes(name) for name in ON_REPEATS) else ()
    return {name: value for name, value in course.items() if algorithm.takes(name) and name not in overridden} | own


def _as_in_course(instance: Instance, convention: str | None) -> Instance:
    """A course may have its own order of moves for the mazes of its projects."""
    if convention is None or not (isinstance(instance, Grid) and instance.name.lower().endswith(".lay")):
        return instance
    return instance.with_usual_order(COURSES[OPTIONS["convention"].checked(convention)].layout_order)


def _as_asked(given: Mapping[str, Any]) -> dict[str, Any]:
    if given.get("convention") is None:
        return {}
    return checked(OPTIONS, {name: given.get(name) for name in ("convention", *RULES)})


def _drop_idle(algorithm: Algorithm, values: dict[str, Any]) -> None:
    """Leave out the options that others make pointless, so that a run stores only what it used."""
    idle = ["tree"] if values.get("loop_free") else []
    idle += ["mark", "duplicates"] if values.get("tree") or values.get("loop_free") else []
    idle += ["ties"] if "ties" in algorithm.variations and values["ties"] not in BY_NAME else []
    for name in idle:
        values.pop(name, None)


def _settles_ties(algorithm: Algorithm, given: Mapping[str, Any]) -> bool:
    ties_count = "ties" in algorithm.options or str(given.get("ties")).lower() in BY_NAME
    rules = ("convention", "children", "ties") if ties_count else ("convention", "children")
    return any(given.get(name) and algorithm.takes(name) for name in rules)


def _switched(algorithm: Algorithm, options: Options) -> Algorithm:
    for name, differences in algorithm.switches.items():
        if getattr(options, name):
            algorithm = replace(algorithm, **differences)
    return algorithm


def resolve_options(algorithm: Algorithm, given: Mapping[str, Any]) -> Options:
    declared, values = OPTIONS | algorithm.own_options, dict(algorithm.variations)
    for name, value in _with_convention(algorithm, checked(declared, given)).items():
        if algorithm.takes(name) or name in FOR_EVERY_RUN:
            values[name] = value
        elif name not in CONVENTIONS and value is not False:
            takers = ", ".join(other.name for other in ALGORITHMS.values() if other.takes(name))
            raise InputError(f"{algorithm.name} does not take {flag(name)}; it is for {takers or 'a heuristic'}")
    _drop_idle(algorithm, values)
    for name, meaning in algorithm.needs.items():
        if name not in values:
            raise InputError(f"{algorithm.name} needs {meaning}: give {flag(name)} {declared[name].metavar}")
    for name, least in algorithm.least.items():
        if values.get(name, least) < least:
            raise InputError(f"{algorithm.name} needs a {flag(name)} of at least {least:g}, not {values[name]:g}")
    if "depth" in values and values.get("first_depth", 0) > values["depth"]:
        raise InputError("--first-depth is beyond --depth")
    values.setdefault("max_generated", DEFAULT_BUDGETS.get(values.get("record", "full")))
    return Options(**defaults(declared) | values)


def _usual_algorithm(instance: Instance) -> str:
    if not isinstance(instance, GameInstance):
        return "astar"
    return "minimax" if instance.has_chance else "alphabeta"


def _arranged(game: GameInstance, algorithm: Algorithm, options: Options) -> GameInstance:
    rule = algorithm.discipline
    if game.has_chance and rule.prunes:
        raise InputError(
            f"{algorithm.name} cannot search {game.name}, which has chance nodes; use minimax or expectimax"
        )
    bounded, ordering = options.depth is not None, str(options.ordering)
    return game.arranged(Arrangement(options.symmetry, ordering, bounded, rule.wins_only, rule.averages, options.first))


def _tuned(instance: Instance, choice: HeuristicChoice, given: Mapping[str, Any]) -> HeuristicChoice:
    """The heuristic with the values that were given for its options."""
    name, earlier = choice if isinstance(choice, TunedHeuristic) else (choice, {})
    if not (isinstance(name, str) and (declared := instance.options_of(name))):
        return choice
    return TunedHeuristic(name, {**earlier, **{key: value for key, value in given.items() if key in declared}})


def make_plan(
    instance: Instance, algorithm: str | None, heuristic: HeuristicChoice | None, options: Mapping[str, Any]
) -> Plan:
    chosen = find_algorithm(algorithm or _usual_algorithm(instance))
    if chosen.for_games != instance.is_game:
        use = (
            "minimax, alphabeta, expectimax or and-or"
            if instance.is_game
            else "astar, bfs or another search for a path"
        )
        raise InputError(f"{chosen.name} cannot search {instance.name}; use {use}")
    of_heuristics = {option.name: name for name, own in instance.heuristic_options.items() for option in own}
    tuning = {key: options[key] for key in of_heuristics if options.get(key) is not None and not chosen.takes(key)}
    resolved = resolve_options(chosen, {key: value for key, value in options.items() if key not in tuning})
    instance = _as_in_course(instance, options.get("convention"))
    unbounded = all(options.get(name) is None for name in ("depth", "max_generated", "max_seconds"))
    if unbounded and resolved.record != "summary" and "depth" in chosen.options:
        resolved = resolved.changed(depth=instance.default_depth)
    if not instance.has_goal and not chosen.discipline.exhaustive:
        raise InputError(f"{instance.name} names no goal: give --goal")
    if isinstance(instance, GameInstance):
        resolved = resolved.changed(ordering=resolved.ordering or instance.default_ordering)
        instance = _arranged(instance, chosen, resolved)
    if heuristic is None:
        usual = instance.climbing_heuristic if chosen.discipline.downhill else instance.default_heuristic
        heuristic = usual if chosen.informed else "zero"
    shared = {key: getattr(resolved, key) for key in of_heuristics if chosen.takes(key)}
    heuristic = _tuned(instance, heuristic, tuning | shared)
    fitted = instance.fit(heuristic)
    for key in tuning:
        if key not in fitted.options:
            raise InputError(f"the heuristic {fitted.name} does not take {flag(key)}; it is for {of_heuristics[key]}")
    if not chosen.discipline.two_sided:
        asked_for, settles_ties = frozenset(filter(options.get, options)), _settles_ties(chosen, options)
        switched, as_asked = _switched(chosen, resolved), _as_asked(options)
        return Plan(instance, switched, fitted, resolved, None, settles_ties, asked_for, heuristic, as_asked)
    if not chosen.discipline.uses_h:
        fitted = instance.fit("zero")
    return Plan(instance, chosen, fitted, resolved, instance.heuristic_back(fitted), as_asked=_as_asked(options))

"""Each claim of `grade` and of practice about a search for a path, held against every order that the search allows."""

import random
from itertools import permutations, product

import pytest

from explorer import Explorer
from explorer.kinds.questions import Obstacle
from explorer.recording.record import plan_for
from explorer.teaching.grade import judge_answer
from explorer.teaching.marking import claims as said
from explorer.teaching.marking.claims import Ties
from explorer.teaching.marking.expansions import ExpansionMarker
from explorer.teaching.practice import practise
from explorer.viewer.scenes import Scene
from tests.claims.cases import ON_ONE_OPEN, ROUNDS, SEED, TIE_RULES, assert_told_apart, kinds_in, kinds_of, random_graph
from tests.claims.every_order import EveryOrder
from tests.support import arcs, expanded

ROMANIA = ["Arad", "Sibiu", "Rimnicu Vilcea", "Fagaras"]


def random_picks(rng, oracle, most):
    picks = []
    while len(picks) < most and (allowed := oracle.allowed(picks)):
        picks.append(rng.choice(sorted(allowed)))
    return picks


def holds_at(moment, mistake, oracle):
    """Of a mistake that speaks of Open."""
    front, own = oracle.front(moment), [entry for entry in moment.open if entry.state == mistake.pick]
    was_expanded = mistake.pick in [entry.state for entry in moment.closed]
    if not front:
        return False
    if isinstance(mistake, said.NotLeast):
        parts = len(mistake.key)
        figures = [(entry.g, oracle.h(entry.state), oracle.key(entry)[:parts]) for entry in own]
        h = oracle.h(mistake.pick) if oracle.algorithm in ("ucs", "dp", "branch-bound") else mistake.h
        return (mistake.g, h, mistake.key) in figures and mistake.key > mistake.least == oracle.key(front[0])[:parts]
    if isinstance(mistake, said.HigherThanSibling):
        is_sibling = any(entry.step == front[0].step for entry in own)
        return is_sibling and mistake.h == oracle.h(mistake.pick) > mistake.least == oracle.h(front[0].state)
    return {
        Obstacle.TIE_RULE: any(entry in front for entry in own),
        Obstacle.NOT_NEXT: True,  # it says no more than `allowed` does
        Obstacle.NOT_ON_OPEN: not own and not was_expanded,
        Obstacle.EXPANDED: not own and was_expanded,
        Obstacle.NOT_REOPENED: not own and was_expanded,
        Obstacle.OLDER: own and all(entry.step < front[0].step for entry in own),
        Obstacle.DEEPER: own and all(len(entry.path) > len(front[0].path) for entry in own),
    }[mistake.obstacle]


def hold_mistake(mistake, oracle, before):
    moments = oracle.moments(before)
    if isinstance(mistake, said.EndedBefore):
        assert (mistake.goal or None) in [moment.goal for moment in moments if not moment.open]
    elif not isinstance(mistake, said.StopsEarly):
        assert any(holds_at(moment, mistake, oracle) for moment in moments)
    if isinstance(mistake, said.NotLeast):
        assert_told_apart(str(mistake), mistake.key[-1], mistake.least[-1])


def hold_advice(changes, problem, answer, algorithm, options):
    for change in changes:
        kept = {name: value for name, value in options.items() if name not in change.replaces}
        plan = plan_for(problem, algorithm, None, kept | {change.name: change.value})
        assert ExpansionMarker(plan).accepts(answer)


def some_queue_gives(problem, answer):
    """Tries every order of every state's successors."""
    orders = [permutations({child for _, child, _ in problem.successors(state)}) for state in answer]
    for chosen in product(*orders):
        queue = list(dict.fromkeys(["S", *(child for children in chosen for child in children)]))
        if queue[: len(answer)] == answer:
            return True
    return False


FORK = arcs("S A 1, S B 1, A C 1, B D 1, C G 5", h={"A": 1, "B": 2})
RARE = [
    (FORK, "hill-climbing", {"backtrack": True}, {}, ["S", "B"]),
    (FORK, "ucs", {}, {"ties": "alphabetical"}, ["S", "B"]),
    (FORK, "bfs", {}, {}, ["S", "A", "C"]),
    (FORK, "dfs", {}, {}, ["S", "A", "B"]),
    (FORK, "astar", {}, {}, ["S", "B"]),
    (FORK, "ucs", {}, {}, ["S", "B", "A", "C", "D"]),
    *((FORK, "ucs", options, {}, ["S", pick]) for options in ({}, {"tree": True}) for pick in "SG"),
    (arcs("S A 1, S B 1, S B 1, A G 1"), "beam", {"loop_free": True}, {}, ["S", "B", "A", "G"]),
    (arcs("S A 2, S A 1, A B 1, B G 1", h={"S": 2}), "idastar", {}, {}, ["S", "A", "B", "S"]),
    (arcs("S A 1, S B 1, A C 1, B C 1, C A 0, C B 0, S G 9"), "branch-bound", {}, {}, ["S", "A", "B", "C", "G"]),
]
"""With these, no kind of claim is left to luck."""


def random_answers():
    rng = random.Random(SEED)
    for algorithm, options in ON_ONE_OPEN * ROUNDS:
        problem = random_graph(rng)
        answer = random_picks(rng, EveryOrder(problem, algorithm, options), rng.choice([2, 3, 4, 9]))
        answer += rng.choices(problem.names(), k=rng.choice([0, 1, 1]))
        yield problem, algorithm, options, rng.choice([{}, {}, {}, {"ties": "alphabetical"}]), answer


def test_every_claim_of_grade_is_true(ex):
    met = set()
    for problem, algorithm, options, tie_rule, answer in [*RARE, *random_answers()]:
        graph, oracle = problem.built_in(), EveryOrder(problem, algorithm, options)
        claim, allowed = judge_answer(plan_for(graph, algorithm, None, options | tie_rule), answer)
        met |= kinds_in(claim)
        context = (algorithm, options, tie_rule, problem, answer, str(claim))
        if not tie_rule:
            assert isinstance(claim, said.Legal) == oracle.may_end(answer), context
        if isinstance(claim, said.Legal):
            hold_advice(claim.courses, graph, answer, algorithm, options | tie_rule)
            for rule in (rule for rule in claim.rules if rule.startswith("--ties")):
                run = ex.run(graph, algorithm, **options | {"ties": rule.split()[1]})
                assert answer in (expanded(ex, run), expanded(ex, run) + run.path[-1:])
            continue
        before = answer[: claim.step - 1]
        assert oracle.moments(before), context
        assert set(allowed) <= oracle.allowed(before) if tie_rule else set(allowed) == oracle.allowed(before), context
        assert not set(answer[claim.step - 1 : claim.step]) & set(allowed)
        hold_mistake(claim.mistake, oracle, before)
        hold_advice(claim.remedies, graph, answer, algorithm, options | tie_rule)
    held_elsewhere = {said.DoesNotFail, said.WrongLeaf, Ties.NONE_IN_A_GAME, Ties.NO_QUEUE}
    assert kinds_of(said) - met <= held_elsewhere


def test_only_an_order_that_no_queue_gives_is_said_to_be_one():
    problem, met = arcs("S A 1, S B 1, S C 1, A D 1, B E 1, D G 1"), set()
    for first, second in product(permutations("ABC"), permutations("DE")):
        answer = ["S", *first, *second]
        claim, _ = judge_answer(plan_for(problem.built_in(), "bfs", None, {}), answer)
        assert (claim.ties == Ties.NO_QUEUE) != some_queue_gives(problem, answer)
        met.add(claim.ties)
    assert met == {Ties.NO_QUEUE, Ties.NO_RULE, Ties.SOME_RULES}


def test_advice_holds_when_it_is_typed_beside_the_options_that_were_given():
    rng, replaced = random.Random(SEED), 0
    for algorithm, options in ON_ONE_OPEN * (ROUNDS // 2):
        problem = random_graph(rng)
        answer, given = random_picks(rng, EveryOrder(problem, algorithm, options), 9), options | rng.choice(TIE_RULES)
        claim, _ = judge_answer(plan_for(problem.built_in(), algorithm, None, given), answer)
        changes = claim.courses if isinstance(claim, said.Legal) else claim.remedies
        hold_advice(changes, problem.built_in(), answer, algorithm, given)
        replaced += any(change.replaces for change in changes)
    assert replaced


def test_every_claim_of_practice_is_true(ex):
    rng, failures = random.Random(SEED), 0
    for algorithm, options in [search for search in ON_ONE_OPEN if "priority" not in search[1]] * (ROUNDS // 2):
        problem = random_graph(rng)
        oracle = EveryOrder(problem, algorithm, options)
        picks = random_picks(rng, oracle, rng.randint(1, 6))
        run = ex.run(problem.built_in(), algorithm, max_generated=5, **options)
        turn, moments = practise(Scene(run.reader), picks, ended=True), oracle.moments(picks)
        context = (algorithm, options, problem, picks, turn)
        assert turn.finished == (turn.mistake is None) == any(not moment.open for moment in moments), context
        if turn.mistake:
            failures += 1
            lead, _, allowed = turn.mistake.partition(": it goes on to ")
            assert lead == "The search does not fail here", context
            assert set(allowed[:-1].split(" or ")) == oracle.allowed(picks), context

        def is_offered(entry, choices=turn.standing.choices, h=oracle.h):
            truth = {"g": entry.g, "h": h(entry.state), "depth": len(entry.path) - 1}.items()
            return any(c.state == entry.state and all(c.figures.get(k, v) == v for k, v in truth) for c in choices)

        assert any(all(map(is_offered, moment.open)) for moment in moments), context
        if turn.standing.bound and len(picks) > 1:
            bounds = [moment.bound for moment in oracle.moments(picks[:-1])]
            told = float(turn.standing.bound.split()[-1][:-1].replace(",", ""))
            assert any(told == pytest.approx(bound, rel=1e-5) for bound in bounds)
    assert failures


def test_a_figure_is_the_one_that_a_node_had_at_the_step_in_question(ex):
    told = "Bucharest has f = 450 (g = 450, h = 0), but Pitesti is on Open with f = 417."
    assert told in Explorer.grade("romania", [*ROMANIA, "Bucharest"]).reason
    assert practise(Scene(ex.run("romania").reader), [*ROMANIA, "Bucharest"]).mistake == told


def test_a_claim_that_the_search_fails_gets_no_advice_under_which_it_succeeds(ex):
    scene = Scene(ex.run("romania").reader)
    assert practise(scene, ROMANIA, ended=True).mistake == "The search does not fail here: it goes on to Pitesti."
    assert "goes on to Bucharest" in practise(scene, [*ROMANIA, "Pitesti"], ended=True).mistake


def test_a_near_tie_is_explained_with_figures_that_differ():
    found = Explorer.grade(arcs("S A 1000.0001, S B 1000, A G 1, B G 1"), "S A", "ucs")
    assert "A has f = 1000.0001 (g = 1000.0001, h = 0), but B is on Open with f = 1000." in found.reason

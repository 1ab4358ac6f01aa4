"""`check` faults no right search, and each figure that it holds against a wrong one is true."""

import random
from itertools import pairwise

from explorer.analysis.checks.claims import Discrepancy, Evidence
from tests.claims.cases import EVERY_SEARCH, ROUNDS, SEED, TIE_RULES, random_graph
from tests.support import arcs

BUGS = [None, "cost", "sum", "expanded g", "goal g", "no update", "order", "path"]


def test_a_right_search_is_never_faulted_and_never_passed_without_its_problem(ex):
    rng = random.Random(SEED)
    for algorithm, options in EVERY_SEARCH * (ROUNDS // 2):
        problem, budget = random_graph(rng), rng.choice([4, 40, 40])
        options = rng.choice([{}, rng.choice(TIE_RULES)]) | options
        run = ex.run(problem.built_in(), algorithm, max_generated=budget, **options)
        ex.export(run, name := f"{run.id}.jsonl")
        for found in (run.check(), ex.import_file(name)[0].check()):
            assert found.verdict != "passed"
            assert set(found.counts) <= {"inadmissible-h"}, (algorithm, options, problem, str(found))
            for fault in found.violations:
                assert problem.heuristic(fault.state) > problem.true_costs()[fault.state]


def search_with(bug, recorder, problem, factor):
    """Weighted A*. Returns Open before each step, with each state's g, and each edge as it was logged."""
    h, waiting, best, opens, edges = problem.heuristic, {"S": 0}, {"S": 0}, [], []
    while waiting:
        opens.append(dict(waiting))
        state = (max if bug == "order" else min)(waiting, key=lambda name: waiting[name] + factor * h(name))
        g = waiting.pop(state)
        if state == "G":
            recorder.goal(state, g + (bug == "goal g"), ["S", "G"] if bug == "path" else None)
            break
        recorder.expand(state, g + (bug == "expanded g" and state != "S"), h(state))
        for _, child, true_cost in problem.successors(state):
            cost = true_cost + (bug == "cost") * 2**-4
            new_g = g + cost + (bug == "sum")
            is_taken = child not in best or (new_g < best[child] and bug != "no update")
            edges.append((len(opens), state, child, cost, new_g, best.get(child)))
            recorder.generate(child, new_g, h(child), cost=cost, outcome="improved" if is_taken else "duplicate")
            if is_taken:
                waiting[child] = best[child] = new_g
    return opens, edges


def holds(claim, step, problem, factor, bug, opens, edges):
    h, before = problem.heuristic, opens[min(max(step, 1), len(opens)) - 1]
    made = [edge[3:] for edge in edges if edge[:3] == (step, claim.other, claim.state)]
    costs = {arc[:2]: arc[2] for arc in problem.arcs}
    match claim.discrepancy:
        case Discrepancy.MOVE_COST:
            return (claim.own, claim.true) == (made[0][0], costs[claim.other, claim.state])
        case Discrepancy.SUM:
            parent_g = before[claim.other] + (bug == "expanded g")
            return (claim.also, claim.own, claim.true) == (*made[0][:2], parent_g)
        case Discrepancy.EXPANDED_G | Discrepancy.GOAL_G:
            return claim.own - 1 == claim.true == before[claim.state]
        case Discrepancy.KEPT_G:
            return (claim.true, claim.own) == made[0][1:]
        case Discrepancy.EXPANDED_EARLY | Discrepancy.TAKEN_EARLY:
            return [claim.own, claim.true] == [before[name] + factor * h(name) for name in (claim.state, claim.other)]
        case Discrepancy.H | Discrepancy.H_OF_GOAL:
            return h(claim.state) == claim.own > claim.true == problem.true_costs()[claim.state]
        case Discrepancy.PATH_COST:
            return (claim.own, claim.true) == (before["G"], costs["S", "G"])
    best = sum(costs[move] for move in pairwise(claim.other.split(" → ")))
    return claim.own > claim.also == factor * best and claim.true == best == problem.true_costs()["S"]


def test_every_figure_of_a_fault_is_true(ex):
    rng, met = random.Random(SEED), set()
    fixed = arcs("S A 1, S B 3, S G 20, A B 1, B G 1", h={"G": 1, "A": 3})
    for bug in BUGS:
        random_ones = [(random_graph(rng, parallel=False), rng.choice([1, 2])) for _ in range(ROUNDS)]
        for problem, factor in [(fixed, 1), (fixed, 2), (arcs("S A 1, S B 3, A B 1, B G 1"), 1), *random_ones]:
            with ex.record(problem.built_in(), factor=factor) as recorder:
                log = search_with(bug, recorder, problem, factor)
            for fault in recorder.run.check().violations:
                if isinstance(claim := fault._claim, Evidence):
                    assert holds(claim, fault.step, problem, factor, bug, *log), (bug, problem, fault)
                    met.add(claim.discrepancy)
    assert set(Discrepancy) - met == {Discrepancy.H_BY_ITS_OWN_COSTS, Discrepancy.H_OF_ANOTHER_RUN}  # need no problem

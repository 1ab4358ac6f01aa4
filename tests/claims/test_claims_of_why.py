"""Each claim of `why`, held against the problem and a replay of the run's rows on plain lists."""

import random
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from types import SimpleNamespace

import networkx as nx
import pytest

from explorer.analysis.claims import Claim
from explorer.analysis.explain import why_claims as said
from explorer.analysis.explain.why import why
from explorer.analysis.explain.why_claims import Settled
from explorer.analysis.replay.timeline import Timeline
from explorer.kinds.questions import Remark
from explorer.store.traces.opening import open_trace
from tests.claims.cases import (
    EVERY_SEARCH,
    ROUNDS,
    SEED,
    TIE_RULES,
    assert_told_apart,
    kinds_in,
    kinds_of,
    random_graph,
    rows_of,
)
from tests.support import arcs


class Replay:
    """`open_after[step]` lists Open's entries in order. An entry's g and path are worked out from the moves."""

    def __init__(self, run, problem):
        self.run, self.rule, self.problem = run, run.discipline, problem
        self.nodes, self.edges, self.drops = (rows_of(run, table) for table in ("nodes", "edges", "drops"))
        self.expansions, self.iterations = rows_of(run, "expansions"), rows_of(run, "iterations")
        self.priorities = rows_of(run, "priorities")
        made = {edge["dst"] for edge in self.edges if edge["outcome"] in ("new", "pruned")}
        self.entries = [self.entry(n["node"], None, 0, 0, 0) for n in self.nodes if n["node"] not in made]
        waiting = {entry.node: entry for entry in self.entries[: None if self.rule.two_sided else 1]}
        self.taken, self.open_after = [None], [self.in_order(waiting, 0)]
        for step, row in enumerate(self.expansions, 1):
            parent = waiting.pop(row["node"], None) or next(e for e in self.entries if e.node == row["node"])
            self.taken.append(parent)
            for edge in (edge for edge in self.edges if edge["step"] == step):
                edge["entry"] = self.entry(edge["dst"], parent, edge["cost"], step, edge["seq"] + 1)
                edge["before"] = next((e for e in reversed(self.entries) if e.node == edge["dst"]), None)
                if edge["outcome"] not in ("duplicate", "pruned"):
                    self.entries.append(edge["entry"])
                    waiting[edge["dst"]] = edge["entry"]
            for drop in (drop for drop in self.drops if drop["step"] == step):
                drop["entry"] = waiting.pop(drop["node"])
            self.open_after.append(self.in_order(waiting, step))

    def entry(self, node, parent, cost, step, time):
        state, side = self.nodes[node]["state"], self.nodes[node]["direction"] or "forward"
        g, path = (parent.g + cost, [*parent.path, state]) if parent else (0, [state])
        if parent:
            ends = (parent.state, state) if side == "forward" else (state, parent.state)
            assert (*ends, cost) in self.problem.arcs
        h = self.problem.heuristic(state) if self.run.heuristic != "zero" and side == "forward" else 0
        g_weight, h_weight = (1, 1) if self.rule.key else (self.rule.g_weight, self.rule.h_weight)
        f = g_weight * g + h_weight * h
        return SimpleNamespace(node=node, state=state, side=side, g=g, h=h, f=f, path=path, step=step, time=time)

    def placing(self, entry, step):
        return [row for row in self.priorities if row["node"] == entry.node and row["step"] <= step][-1]

    def key(self, entry, step):
        return self.placing(entry, step)["key"] if self.rule.key else entry.f

    def in_order(self, waiting, step):
        rule = self.rule

        def turn(e):
            time = self.placing(e, step)["seq"] if rule.key else e.time
            by_h = {"low-h": e.h, "high-h": -e.h}.get(rule.ties, 0)
            name = {"alphabetical": [e.state], "lexicographic": e.path}.get(rule.ties, [])
            tie = self.placing(e, step)["tie"] if rule.key else by_h, name, -time if rule.ties == "lifo" else time
            if rule.siblings_by_h:
                return -e.step, e.h, tie
            if rule.first_child or rule.order == "depth-first":
                return -e.step, e.time
            if rule.order in ("queue", "stack"):
                return e.time if rule.order == "queue" else -e.time
            return len(e.path) if rule.order == "beam" else 0, self.key(e, step), e.side == "backward", tie

        return sorted(waiting.values(), key=turn)

    def hold_costs(self, costs, entry):
        assert costs == ((entry.g, None, None) if self.run.heuristic == "zero" else (entry.g, entry.h, entry.f))

    def hold_ahead(self, ahead, node, step):
        before = self.open_after[step][: [entry.node for entry in self.open_after[step]].index(node)]
        assert ahead.count == len(before)
        for other, entry in zip(ahead.first, before[:5], strict=True):
            assert other.state == entry.state
            assert other.key in (None, self.key(entry, step))

    def hold_generated(self, claim, edge):
        entry, before, fate = edge["entry"], edge["before"], claim.fate
        assert (claim.step, claim.parent) == (entry.step, entry.path[-2])
        self.hold_costs(claim.costs, entry)
        if claim.ahead:
            self.hold_ahead(claim.ahead, entry.node, claim.step)
        match fate:
            case said.Revised():
                was_open = before in self.open_after[claim.step - 1] or before.step == claim.step
                assert (fate.old_g, fate.reopened) == (before.g, not was_open or before is self.taken[claim.step])
            case said.Duplicate():
                assert (fate.kept_g, fate.was_cheaper) == (before.g, entry.g < before.g)
            case said.OverBound():
                begun = [row for row in self.iterations if row["first_step"] <= claim.step]
                assert (fate.iteration, fate.bound) == (len(begun), begun[-1]["bound"])
                assert fate.value == (entry.f if self.run.algorithm == "idastar" else len(entry.path) - 1) > fate.bound
                assert_told_apart(str(claim), fate.value, fate.bound)
            case Remark.ON_OWN_PATH:
                assert entry.state in entry.path[:-1]
            case Remark.WAS_EXPANDED:
                assert entry.state in [one.state for one in self.taken[1 : claim.step + 1]]
            case _:
                assert (fate, edge["outcome"]) == (None, "new")
        if isinstance(fate, said.Revised | said.Duplicate) and entry.g != before.g:
            assert_told_apart(str(claim), entry.g, before.g)

    def hold_tie(self, tie, own, rival):
        equal_h, named = own.h == rival.h, {"alphabetical": lambda e: e.state, "lexicographic": lambda e: e.path}
        by_name = named.get(self.rule.ties, lambda e: 0)
        assert {
            Settled.UNKNOWN: tie.priority is not None,
            Settled.FORWARD: (own.side, rival.side) == ("forward", "backward"),
            Settled.BY_RULE: by_name(own) < by_name(rival),
            Settled.BY_H: tie.rival_h == rival.h and not equal_h and (own.h < rival.h) == (tie.rule == "low-h"),
            Settled.OLDER: (own.time, own.node) < (rival.time, rival.node),
            Settled.OLDER_AT_EQUAL_H: equal_h and own.time < rival.time,
            Settled.NEWER: own.time > rival.time,
        }[tie.settled]

    def hold_expanded(self, claim):
        step, own, reason = claim.step - 1, self.taken[claim.step], claim.reason
        others = [entry for entry in self.open_after[step] if entry is not own]
        assert own.node == claim.node
        self.hold_costs(claim.costs, own)
        if isinstance(reason, said.Compared | said.Tied):
            key, least = self.key(own, step), min(self.key(entry, step) for entry in others)
            assert (reason.rival, self.key(others[0], step)) == (others[0].state, least)
            if isinstance(reason, said.Tied):
                assert key == least and reason.priority in (None, key)
                self.hold_tie(reason, own, others[0])
            else:
                assert (reason.key, reason.rival_key) == (key, least) and key != least
                assert_told_apart(str(claim), key, least)
            return
        siblings, newest = [e for e in others if e.step == own.step], all(e.step <= own.step for e in others)
        bounds = [row["bound"] for row in self.iterations if row["first_step"] <= claim.step]
        rivals = [drop["entry"] for drop in self.drops if len(drop["entry"].path) == len(own.path)]
        assert {
            Remark.ALONE: not others,
            Remark.OLDEST: all(own.time < e.time for e in others),
            Remark.NEWEST: all(own.time > e.time for e in others),
            Remark.FIRST_SIBLING: newest and all(own.time < e.time for e in siblings),
            Remark.LOWEST_SIBLING: newest and all(own.h <= e.h for e in siblings),
            Remark.WITHIN_BOUND: bounds and (own.f if self.rule.bound_on == "f" else len(own.path) - 1) <= bounds[-1],
            Remark.KEPT_IN_LEVEL: all(own.h <= e.h for e in rivals),
        }[reason]

    def hold_dropped(self, claim):
        (entry,) = [d["entry"] for d in self.drops if (d["step"], d["node"]) == (claim.step, claim.node)]
        kept = self.open_after[claim.step]
        if claim.reason == Remark.SUPERSEDED:
            assert entry.state in [one.state for one in self.taken[1 : claim.step + 1]]
        elif claim.reason == Remark.NOT_CLIMBED:
            assert entry.h > self.taken[claim.step].h or kept[0].h <= entry.h
        elif claim.reason == Remark.NOT_CLIMBED_OR_SIDEWAYS:
            line = [one.h for one in self.taken[1 : claim.step + 1]]
            sideways = len(list(takewhile(lambda h: h == line[-1], reversed(line)))) - 1
            is_barred = entry.h == line[-1] and sideways == self.run.options["sideways"]
            assert entry.h > line[-1] or is_barred or kept[0].h <= entry.h
        else:
            assert (claim.reason.width, claim.reason.h) == (len(kept), entry.h)
            assert all(one.h <= entry.h for one in kept)

    def hold(self, state, claims):
        run, graph, own = self.run, self.problem.networkx(), [node for node in self.nodes if node["state"] == state]
        edges = [edge for edge in self.edges if edge["entry"].state == state]
        edges.sort(key=lambda edge: edge["step"])
        duplicates = [edge for edge in edges if edge["outcome"] == "duplicate"]
        others = [edge for edge in edges if edge["outcome"] != "duplicate"]
        tally = Counter(edge["outcome"] for edge in edges)
        seen_before = {node["state"] for node in self.nodes} & set(graph.predecessors(state))
        for claim in claims:
            if isinstance(claim, said.OnSide):
                assert claim.side == self.nodes[claim.told.node]["direction"]
                claim = claim.told
            match claim:
                case said.Root():
                    root = next(entry for entry in self.entries if entry.node == claim.node)
                    assert root.path == [state] and (claim.node == 0) == (root.side == "forward")
                    self.hold_costs(claim.costs, root)
                case said.Generated():
                    self.hold_generated(claim, (others or duplicates).pop(0))
                case said.Expanded():
                    self.hold_expanded(claim)
                case said.Dropped():
                    self.hold_dropped(claim)
                case said.MoreEvents():
                    assert claim.tally["expanded"] == sum(entry.state == state for entry in self.taken[1:])
                    assert all(claim.tally[outcome] == count for outcome, count in tally.items())
                case said.IsGoal():
                    assert (state, claim.cost) == ("G", run.cost)
                    assert not claim.on_generation or self.edges[-1]["entry"].state == state
                    assert claim.ended_the_search == (
                        run.status == "solved" and run.algorithm not in ("mm", "bidirectional")
                    )
                case said.StillOpen():
                    (entry,) = [entry for entry in self.open_after[-1] if entry.node == claim.node]
                    assert (entry.state, claim.status) == (state, run.status)
                    assert claim.f_and_cost in (None, (entry.f, run.cost))
                    self.hold_ahead(claim.ahead, claim.node, run.expanded)
                case said.NeverGenerated():
                    assert not own
                case said.OneMoveAway():
                    assert set(claim.states) == seen_before
                case said.Ended():
                    assert (claim.status, claim.expansions) == (run.status, len(self.expansions))
                case _:
                    assert {
                        Remark.ON_SOLUTION: state in run.path,
                        Remark.ON_BOTH_SIDES: len({node["direction"] for node in own}) == 2,
                        Remark.UNREACHABLE: not nx.has_path(graph, "S", state),
                        Remark.NO_MOVE_LEADS_THERE: not graph.in_degree(state),
                        Remark.NONE_BEFORE: graph.in_degree(state) and not seen_before,
                    }[claim]


TIED = arcs("S A 1, S B 1, A C 1, B C 1, A B 1, C S 1, C G 3, X Y 1, Y C 1", h={"A": 1, "B": 1, "S": 1})
RARE = [
    *((TIED, "astar", {"ties": rule}) for rule in ("low-h", "fifo", "lifo", "alphabetical")),
    *((TIED, name, {}) for name in ("mm", "bidirectional", "enumerate", "ids", "hill-climbing")),
    (TIED, "dfs", {"mark": "expansion", "children": "first"}),
    *((TIED, "hill-climbing", {"sideways": most}) for most in (0, 1)),
    (TIED, "beam", {"width": 1}),
    (TIED, "astar", {"max_generated": 1}),
    (arcs("S A 1, S B 2, A G 5, B G 5", h={"A": 2, "B": 1}), "astar", {}),
]
"""With these, no kind of claim is left to luck."""


def random_requests():
    rng = random.Random(SEED)
    for algorithm, options in EVERY_SEARCH * ROUNDS:
        budget, tie_rule = rng.choice([2, 6, 40, 40, 40]), rng.choice([{}, rng.choice(TIE_RULES)])
        yield random_graph(rng), algorithm, {"max_generated": budget} | tie_rule | options


def test_every_claim_of_why_is_true(ex):
    met = set()
    for problem, algorithm, options in [*RARE, *random_requests()]:
        run = ex.run(problem.built_in(), algorithm, **options)
        replay = Replay(run, problem)
        for state in problem.names():
            found = run.why(state)
            assert found.explanation == [
                claim.beside(found._claims) if isinstance(claim, Claim) else str(claim) for claim in found._claims
            ]
            replay.hold(state, found._claims)
            met |= kinds_in(found._claims)
    of_other_code = {Remark.AGAIN, Remark.DISCARDED}  # held below
    assert (kinds_of(said) | set(Remark)) - met == of_other_code


def test_why_tells_what_other_code_did_and_gives_no_figure_that_it_did_not_log(ex):
    with ex.record("mine", "astar", tree=True) as recorder:
        recorder.expand("S", 5, 1)
        recorder.generate("A", cost=1, outcome="pruned")
    assert recorder.run.why("A").explanation == [
        "Step 1: generated from S with g = 6, and pruned: the search discarded it."
    ]
    assert recorder.run.why("S").explanation[0] == "It is the start, with g = 5, h = 1, f = 6."
    with ex.record("mine", "astar") as recorder:
        recorder.expand("S", 0)
        recorder.expand("S", 0)
    assert [claim.reason for claim in recorder.run.why("S")._claims[1:]] == [Remark.ALONE, Remark.AGAIN]


@pytest.mark.parametrize("cost", [1000.0001, 10_000.001, 9999.9999])
def test_a_near_tie_is_not_printed_as_a_tie(ex, cost):
    run = ex.run(arcs(f"S A {round(cost)}, S B {cost}, A G 1, B G 1").built_in(), "ucs")
    first, second = sorted([("A", round(cost)), ("B", cost)], key=lambda pair: pair[1])
    assert f"before {second[0]} at {second[1]:,}".replace(",", "") in str(run.why(first[0])).replace(",", "")


def test_nothing_stands_ahead_of_a_goal_that_is_taken_when_it_is_generated(ex):
    found = ex.run("romania", goal_test="generation").why("Bucharest")
    assert found.explanation[0] == "Step 4: generated from Fagaras with g = 450, h = 0, f = 450."
    assert "as soon as it was generated" in found.explanation[1]
    assert (found.ahead, found.ahead_count) == ([], 0)


def test_a_run_that_is_still_being_recorded_is_not_said_to_have_ended(ex):
    run = ex.run("romania", max_generated=3)
    timeline = Timeline(open_trace(ex.store, replace(run, status="running")))
    for state in ("Zerind", "Bucharest"):
        told = " ".join(why(timeline, state).explanation)
        assert "so far" in told
        assert "was stopped" not in told and "search ended" not in told

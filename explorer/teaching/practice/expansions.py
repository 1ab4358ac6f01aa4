"""A search for a path after some expansions, with each tie settled as the student settled it."""

from base64 import b64encode
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.analysis.phrasing import number
from explorer.analysis.replay.search_tree import Branch
from explorer.costs import priority
from explorer.jit.values import for_python
from explorer.problems.space import State, successors
from explorer.render.pictures.boards import board_of
from explorer.search.plan import Plan
from explorer.teaching.guided_search import Trial
from explorer.teaching.marking.expansions import ExpansionMarker
from explorer.teaching.practice.standing import Choice, Standing
from explorer.trace import DUPLICATE, PRUNED
from explorer.viewer.scenes import CLOSED, DROPPED, OPEN, Scene


class _Tree:
    """What the student has grown. The search has already given up some of `waiting`, but to say which would tell."""

    def __init__(self, plan: Plan, trial: Trial) -> None:
        self.trial, self.space = trial, for_python(plan.heuristic.space)
        self.branches: list[Branch] = []
        self.waiting: dict[int, Branch] = {}
        self.in_hand: Branch | None = None
        self.add(None, plan.instance.root, 0.0, 0)

    def add(self, parent: Branch | None, state: State, g: float, step: int) -> Branch:
        key, h = len(self.branches), float(self.space.heuristic(state))
        made = key, parent.key if parent else None, key, self.trial.text(state), "new", None, None, g, h
        branch = Branch(*made, bool(self.space.is_goal(state)), None, made_at=step, step=None, on_solution=False)
        self.branches.append(branch)
        self.waiting[key] = branch
        return branch

    def take(self, branch: Branch, step: int) -> Branch:
        branch.step, self.in_hand = step, branch
        self.waiting.pop(branch.key, None)
        return branch

    def drop(self, branch: Branch) -> None:
        if self.waiting.pop(branch.key, None):
            branch.outcome = "pruned"

    def line_to(self, branch: Branch | None) -> list[Branch]:
        line = []
        while branch:
            line.append(branch)
            branch = None if branch.parent is None else self.branches[branch.parent]
        return line[::-1]

    def depth(self, branch: Branch) -> int:
        return len(self.line_to(branch)) - 1


def _by_step(rows: dict[str, Any], *names: str) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for step, *values in zip(*(rows.get(name, ()) for name in ("step", *names)), strict=True):
        found[step].append(values)
    return found


def _with_open_list(plan: Plan, trial: Trial, count: int) -> _Tree:
    tree, trace = _Tree(plan, trial), trial.search.trace
    edges, drops = _by_step(trace.take("edges"), "src", "dst", "g", "outcome"), _by_step(trace.take("drops"), "node")
    latest = {0: tree.branches[0]}
    given_up: dict[int, Branch] = {}
    for step, (node, _) in enumerate(trial.expansions[:count], 1):
        pruned = [child for _, child, _, outcome in edges[step - 1] if outcome == PRUNED]
        for lost in (*pruned, *(dropped for (dropped,) in drops[step - 1])):
            given_up[latest[lost].key] = latest[lost]
        taken = tree.take(latest[node], step)
        kept = (branch for key, branch in tree.waiting.items() if key not in given_up)
        for key in trial.kind.lost_for_good(list(given_up), tree.depth(taken), map(tree.depth, kept)):
            tree.drop(given_up.pop(key))
        for source, child, g, outcome in edges[step]:
            if outcome != DUPLICATE:
                if child in latest and latest[child].key not in given_up:
                    tree.drop(latest[child])
                latest[child] = tree.add(latest[source], trial.states[child], float(g), step)
    return tree


def _depth_first(plan: Plan, trial: Trial, count: int) -> _Tree:
    """The search makes one successor at a time, but the student sees all of them. Each iteration has its own tree."""
    tree = _Tree(plan, trial)
    expansions = list(enumerate(trial.expansions[:count], 1))
    begun = max((step for step, (_, depth) in expansions if depth == 0), default=1)
    for step, (node, depth) in expansions[begun - 1 :]:
        line, state = tree.line_to(tree.in_hand)[:depth], trial.states[node]
        on_line = {branch.key for branch in line}
        for branch in [branch for branch in tree.waiting.values() if line and branch.parent not in on_line]:
            tree.drop(branch)
        parent_key, text = line[-1].key if line else None, trial.text(state)
        taken = next((b for b in tree.waiting.values() if (b.parent, b.state) == (parent_key, text)), None)
        taken = tree.take(taken or tree.add(line[-1], state, line[-1].g, step), step)
        barred = trial.kind.barred_among({text, *(branch.state for branch in line)})
        for _, child, cost in successors(tree.space, state):
            if trial.text(child) not in barred:
                tree.add(taken, child, taken.g + cost, step)
    return tree


def _figures(scene: Scene, plan: Plan, tree: _Tree, branch: Branch) -> dict[str, float]:
    kind, g, h = tree.trial.kind, branch.g, branch.h or 0.0
    figures = {"g": g, "h": h, "f": priority(*kind.f_weights, g, h)}
    figures |= {"depth": tree.depth(branch), "made at step": branch.made_at}
    if plan.priority:
        figures["priority"] = float(np.ravel(plan.priority(g, h))[0])
    return {name: figures[name] for name in kind.grounds(scene.run.heuristic != "zero", "priority" in figures)}


def _picture(scene: Scene, tree: _Tree, choices: list[Choice], step: int) -> dict[str, object]:
    frame: dict[str, object] = {"step": step, "open_nodes": [{"state": c.state, **c.figures} for c in choices]}
    if (places := scene.places) is None:
        drawn = [vars(branch) | {"board": board_of(scene.run, branch.state)} for branch in tree.branches]
        return {"frame": frame, "tree": drawn}
    where, shows = places.locate([branch.state for branch in tree.branches]), np.zeros(places.count, np.uint8)
    shows[where] = DROPPED
    shows[where[[branch.key for branch in tree.branches if branch.step]]] = CLOSED
    shows[where[list(tree.waiting)]] = OPEN
    window = {"first": step, "last": step, "base": b64encode(shows.tobytes()).decode(), "steps": [], "shows": ""}
    made = tree.branches[1:]
    parents = np.array([branch.parent for branch in made], np.int64)
    lines = {"steps": [branch.made_at for branch in made], "sources": where[parents], "targets": where[1:]}
    trail = where[[branch.key for branch in tree.line_to(tree.in_hand)]]
    return {
        "frame": frame | {"trail": trail},
        "window": window | {"lines": lines if tree.trial.kind.long_edge else None},
    }


def _bound(trial: Trial, count: int) -> str | None:
    iterations = trial.search.trace.take("iterations")
    begun = zip(iterations.get("bound", ()), iterations.get("first_step", ()), strict=True)
    bounds = [bound for bound, first_step in begun if first_step <= max(count, 1)]
    return f"The bound on {trial.kind.bound_on} is {number(bounds[-1])}." if bounds else None


def after_expansions(scene: Scene, plan: Plan, picks: list[str]) -> Standing:
    trial = ExpansionMarker(plan).search_after(picks)
    took_goal = bool(trial.goal) and len(picks) > len(trial.expansions)
    count = len(picks) - took_goal
    tree = (_with_open_list if trial.kind.makes_all_successors else _depth_first)(plan, trial, count)
    if took_goal:
        solution = trial.search.solution()
        ends = [branch for branch in reversed(tree.branches) if branch.state == trial.goal]
        tree.take(min(ends, key=lambda branch: abs(branch.g - solution.cost)), len(picks))
        return Standing([], len(picks), _picture(scene, tree, [], len(picks)), cost=solution.cost)

    def choice(branch: Branch) -> Choice:
        return Choice(branch.state, board_of(scene.run, branch.state), _figures(scene, plan, tree, branch))

    choices = sorted(map(choice, tree.waiting.values()), key=lambda offered: offered.state)
    picture, bound = _picture(scene, tree, choices, count), _bound(trial, count)
    if bound and count:
        choices.append(replace(choice(tree.branches[0]), remark="begin again"))
    return Standing(choices, count, picture, bound)

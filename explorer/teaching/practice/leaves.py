"""A game search after some leaves. It has no ties, so the stored run shows it."""

from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

from explorer.analysis.phrasing import number
from explorer.jit.values import for_python
from explorer.problems.space import State, successors
from explorer.render.pictures.boards import board_of
from explorer.search.plan import Plan
from explorer.teaching.practice.standing import Choice, Standing
from explorer.viewer.scenes import Scene

_ALL_OFFERED_UP_TO = 100  # leaves of a tree that is written out


class _Position(NamedTuple):
    state: State
    text: str
    depth: int


class _Game:
    def __init__(self, plan: Plan) -> None:
        self.instance, self._bound = plan.instance, plan.options.depth
        self.rules = for_python(plan.heuristic.space)

    def children(self, position: _Position) -> Iterator[_Position]:
        if self.rules.is_goal(position.state) or position.depth == self._bound:
            return
        for move, state, _ in successors(self.rules, position.state):
            if self.instance.text_by_moves is None:
                text = self.instance.state_texts([state])[0]
            else:
                moves: Any = self.instance.action_texts([move])
                text = position.text + moves.labels[moves.codes[0]]
            yield _Position(state, text, position.depth + 1)

    def leaves(self, position: _Position) -> Iterator[_Position]:
        waiting = [position]
        while waiting:
            position = waiting.pop()
            if children := list(self.children(position)):
                waiting += reversed(children)
            else:
                yield position

    def first_line(self, position: _Position) -> list[_Position]:
        line = [position]
        while child := next(self.children(line[-1]), None):
            line.append(child)
        return line


def _after(game: _Game, line: list[_Position]) -> Iterator[_Position]:
    """For each move that is still to be tried along the line to the last leaf, the first leaf that it leads to."""
    if len(line) == 1:
        line = game.first_line(line[0])
        yield line[-1]
    for position, taken in pairwise(line):
        children = list(game.children(position))
        tried = next((count for count, child in enumerate(children, 1) if child.state == taken.state), 0)
        yield from (game.first_line(child)[-1] for child in children[tried:])


def _on_offer(game: _Game, line: list[_Position], read: Collection[str]) -> list[str]:
    if game.instance.written_out:
        leaves = list(islice(game.leaves(line[0]), _ALL_OFFERED_UP_TO + 1))
        if len(leaves) <= _ALL_OFFERED_UP_TO:
            return [leaf.text for leaf in leaves if leaf.text not in read]
    return [leaf.text for leaf in _after(game, line)]


def after_leaves(scene: Scene, plan: Plan, picks: list[str], due: list[str], finished: bool) -> Standing:
    """The picture stops at the last leaf that was read, before any cutoff that it causes.

    `due` is always offered, since a table of positions can send the search further than the next move.
    """
    if finished:
        return Standing([], scene.last)
    game = _Game(plan)
    step, texts = scene.line_to_leaf(len(picks))
    line = [_Position(game.instance.state_of(text), text, depth) for depth, text in enumerate(texts)]
    offered = list(dict.fromkeys([*_on_offer(game, line, set(picks)), *due]))
    if not game.instance.written_out:
        return Standing([Choice(text, board_of(scene.run, text)) for text in sorted(offered)], step)
    positions = sorted((game.instance.state_of(text), text) for text in offered)
    return Standing([Choice(text, None, remark=_worth(game, state)) for state, text in positions], step)


def _worth(game: _Game, state: State) -> str:
    return f"worth {number(game.rules.worth(state))}" if game.rules.is_goal(state) else ""

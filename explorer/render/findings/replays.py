"""Lays out a replay as a lecture's Open/Closed table."""

from collections.abc import Sequence
from itertools import groupby

from explorer.analysis.phrasing import chained, number, separator
from explorer.analysis.replay.frames import Frame, Listed, Replay
from explorer.costs import priority
from explorer.errors import shorten
from explorer.problems.domains import domain_of
from explorer.render.document import Boards, Document, Heading, Table
from explorer.render.findings.runs import outcome
from explorer.render.pictures.boards import board_of
from explorer.store.records import RunRecord

_DIGITS = 5
_LONGEST_NAME = 24
_MOST_BOARDS = 120


def shows_costs(run: RunRecord) -> str:
    """Which figures explain this run's choices: `f`, `g`, `h` or none."""
    discipline = run.discipline
    if run.heuristic != "zero" and (discipline.h_weight or discipline.two_sided or not discipline.by_priority):
        return "f" if discipline.g_weight else "h"
    return "" if discipline.by_arrival or discipline.bound_on == "depth" else "g"


def cost_text(run: RunRecord, g: float, h: float | None, spaced: bool = False) -> str:
    shown, weight = shows_costs(run), run.discipline.f_weights[1]
    if shown != "f" or h is None or h != h:
        return number(h if shown == "h" else g, _DIGITS) if shown else ""
    weighted = ("" if weight == 1 else f"{number(weight)}×") + number(h, _DIGITS)
    form = "{} + {} = {}" if spaced else "{}+{}={}"
    return form.format(number(g, _DIGITS), weighted, number(priority(1, weight, g, h), _DIGITS))


class _Layout:
    def __init__(self, run: RunRecord, frames: Sequence[Frame]) -> None:
        self.run = run
        everything = (item for f in frames for item in (*f.closed_nodes, *f.open_nodes, *f.pruned))
        self.nodes = dict(sorted({item.node: item for item in everything}.items()))
        self.numbered = any(board_of(run, i.state) or len(i.state) > _LONGEST_NAME for i in self.nodes.values())
        self.separator = " " if self.numbered else separator([item.state for item in self.nodes.values()])

    def name(self, item: Listed) -> str:
        return (item.name if self.numbered else item.state) + ("←" if item.direction == "backward" else "")

    def entry(self, item: Listed) -> str:
        name = chained(item.path, 10, "-") if item.path and not self.numbered else self.name(item)
        if item.path and self.numbered:
            name = f"{name} by {chained(item.path, 4, '-')}"
        costs = cost_text(self.run, item.g, item.h)
        costs += "" if item.priority is None else f" @{number(item.priority, _DIGITS)}"
        return f"{name}({costs})" if costs else name

    def joined(self, names: list[str]) -> str:
        return self.separator.join(names)

    def table(self, frames: Sequence[Frame]) -> Table:
        prunes = any(frame.pruned for frame in frames)
        rows = []
        for frame in frames:
            more_open, more_closed = frame.open_size - len(frame.open), frame.closed_size - len(frame.closed)
            on_open = [*map(self.entry, frame.open_nodes), *([f"… +{more_open:,}"] if more_open else [])]
            on_closed = [*([f"+{more_closed:,} …"] if more_closed else []), *map(self.name, frame.closed_nodes)]
            row = [str(frame.step), self.entry(frame.expanded) if frame.expanded else "", self.joined(on_open)]
            rows.append([*row, self.joined(on_closed), *[self.joined([*map(self.entry, frame.pruned)])] * prunes])
        return Table(["step", "expand", "Open", "Closed", *["pruned"] * prunes], rows)

    def legend(self) -> Document:
        if not self.numbered:
            return []
        items = list(self.nodes.values())[:_MOST_BOARDS]
        cut = [f"The key is cut to {_MOST_BOARDS} of {len(self.nodes):,} nodes."] * (len(self.nodes) > len(items))
        boards = [(item.name, board) for item in items if (board := board_of(self.run, item.state))]
        if boards:
            return [Boards(boards), *cut]
        first, change = items[0], domain_of(self.run.kind).change
        rows = [[first.name, shorten(first.state, 2000)]]
        for item in items[1:]:
            changed = change(first.state, item.state)
            rows.append([item.name, shorten(item.state if changed is None else f"{first.name} {changed}", 200)])
        return [Table([], rows), *cut]


def describe_replay(run: RunRecord, replay: Replay) -> Document:
    layout = _Layout(run, replay.steps)
    key = {"f": " Brackets give g+h=f.", "g": " Brackets give g.", "h": " Brackets give h.", "": ""}[shows_costs(run)]
    key += f" After @ stands what Open is sorted by: {run.discipline.key}." * run.discipline.recorded
    key += " ← marks the search from the goal." * (run.discipline.two_sided)
    document: Document = [f"Run {run.id}: {run.method} on {run.problem}. Open is in the order of removal.{key}"]
    for iteration, grouped in groupby(replay.steps, lambda frame: frame.iteration):
        frames = list(grouped)
        if iteration:
            document.append(
                Heading(f"Iteration {iteration}: {run.discipline.bound_on or 'the bound'} ≤ {number(frames[0].bound)}")
            )
        document.append(layout.table(frames))
    if not replay.steps or replay.steps[-1].step == run.expanded:
        document.append(f"The run ends here, {outcome(run)}.")
    return [*document, *layout.legend(), *replay.notes]

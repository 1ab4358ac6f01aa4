"""Lays out `compare` and `branching`."""

from collections import defaultdict
from collections.abc import Sequence

from explorer.analysis.claims import shown_apart
from explorer.analysis.phrasing import duration, fixed, number
from explorer.analysis.study.branching import Branching
from explorer.analysis.study.compare import Compared, OfWork
from explorer.analysis.study.grouping import configurations_of, instance_names, with_budgets
from explorer.analysis.study.pairs import pairs_of
from explorer.analysis.study.standings import standings
from explorer.analysis.study.trials import Clock
from explorer.render.document import Document, Heading, Table, cut_rows, note_if_cut
from explorer.render.findings.reported import count_text
from explorer.render.findings.runs import caveats_of
from explorer.render.findings.scores import describe_success
from explorer.render.findings.standings import describe_averages, describe_coverage, describe_pairs

_LAYERS_SHOWN = 40


def _time(run: Compared, clock: Clock) -> str:
    return "–" if (seconds := clock.read(run)) is None else duration(seconds)


def _search_table(runs: Sequence[Compared], names: Sequence[str], clock: Clock) -> Table:
    show = shown_apart(run.cost for run in runs if run.cost is not None)
    rows = [
        [
            *(str(run.id), name, run.status, "–" if run.cost is None else show(run.cost), fixed(run.cost_ratio, 3)),
            "proved" if run.optimal else "not verified" if run.is_reported else "–",
            *(count_text(run, counter) for counter in ("expanded", "generated", "reopened")),
            *(fixed(run.ebf), _time(run, clock)),
        ]
        for run, name in zip(runs, names, strict=True)
    ]
    answer, effort = ["status", "cost", "/ best", "optimal"], ["expanded", "generated", "reopened", "ebf", clock.value]
    return Table(["run", "configuration", *answer, *effort], rows)


def _game_table(runs: Sequence[Compared], names: Sequence[str], clock: Clock) -> Table:
    rows, show = [], shown_apart(run.value for run in runs if run.value is not None)
    for run, name in zip(runs, names, strict=True):
        assert run.game is not None
        about = "" if run.game.best_case_exact else "≈"
        best = "–" if run.game.best_case is None else f"{about}{run.game.best_case:,.0f}"
        rows.append(
            [
                *(str(run.id), name, run.status, "–" if run.value is None else show(run.value), run.best_move or "–"),
                *(f"{count:,}" for count in (run.generated, run.leaves or 0, run.cutoffs or 0)),
                *(fixed(run.game.branching), best, fixed(run.game.over_best_case), _time(run, clock)),
            ]
        )
    effort = ["generated", "leaves", "cutoffs", "branching", "best case", "leaves / best", clock.value]
    return Table(["run", "configuration", "status", "value", "move", *effort], rows)


_BLAME: dict[str, str] = {
    OfWork.FORCED: "Most have f < C*, so only a better heuristic would save much.",
    OfWork.TIED: "Most have f = C*, where the rule for ties chooses.",
    OfWork.OVERESTIMATED: "Most have f > C*, so the heuristic overestimates.",
    OfWork.REPEATED: "Most are re-expansions, so the heuristic is inconsistent.",
}


def _work(runs: Sequence[Compared]) -> Document:
    rows = [
        [
            str(run.id),
            number(work.c_star) + ("" if work.c_star_proved else "?"),
            *(f"{n:,}" for n in (work.below, work.tied, work.above, work.repeated)),
            _BLAME[work.cause.kind] if work.cause else "No one cause is shown.",
        ]
        for run in runs
        if (work := run.work) and run.expanded
    ]
    if not rows:
        return []
    table = Table(["run", "C*", "f < C*", "f = C*", "f > C*", "again", "where the expansions went"], rows)
    if any(c_star.endswith("?") for _, c_star, *_ in rows):
        return [table, "A C* marked ? is the run's own cost, since no run has proved the optimum."]
    return [table]


def _verdicts(runs: Sequence[Compared]) -> Document:
    rows = [[f"run {run.id}", str(words)] for run in runs if (words := run.move_verdict or run.shortfall)]
    return [Table([], rows)] if rows else []


def _overlap(runs: Sequence[Compared]) -> Document:
    shares = {run.id: {other.run: other.jaccard for other in run.overlap} for run in runs if run.overlap}
    rows = [[f"run {a}", *(f"{shares[a][b]:.0%}" if a != b else "–" for b in shares)] for a in shares]
    return [Table(["expanded by both / either", *map(str, shares)], rows)] if rows else []


def describe_run_by_run(runs: Sequence[Compared]) -> Document:
    by_id = sorted(runs, key=lambda run: run.id)  # versions are numbered in this order everywhere
    problem_of = dict(zip((run.id for run in by_id), instance_names(by_id, [run.group for run in by_id]), strict=True))
    name_of = dict(zip((run.id for run in by_id), configurations_of(by_id), strict=True))
    groups = defaultdict[str, list[Compared]](list)
    for run in runs:
        groups[problem_of[run.id]].append(run)
    document: Document = []
    clock = Clock.of(runs)
    if len(groups) > 1:
        document.append(f"These runs are of {len(groups):,} different problems, so each problem is compared apart.")
    for problem, members in groups.items():
        names = with_budgets(members, [name_of[run.id] for run in members])
        document += [Heading(problem), (_game_table if members[0].is_game else _search_table)(members, names, clock)]
        document += _verdicts(members) + _work(members) + _overlap(members)
    return document


def describe_comparison(runs: Sequence[Compared]) -> Document:
    table = standings(runs, {run.problem_key: run.best_cost for run in runs if run.best_cost is not None})
    if len({run.group for run in runs}) < 2:
        return describe_run_by_run(runs) + describe_success(table) + caveats_of(runs)
    overall = describe_coverage(table) + describe_averages(table) + describe_pairs(table, pairs_of(table))
    return describe_run_by_run(runs) + overall + caveats_of(runs)


def _ebf_sentence(found: Branching) -> str:
    if found.long_edge:
        return f"Its depth is counted in {found.long_edge}s and not in moves, so it has no effective branching factor."
    if found.ebf:
        grounds = f"{found.generated:,} generated for a length of {found.length}"
        return f"The effective branching factor is {fixed(found.ebf)}: {grounds}."
    path = "no solution path" if found.length is None else "a path of no moves"
    return f"With {path} there is no effective branching factor."


def describe_branching(findings: Sequence[Branching]) -> Document:
    document: Document = []
    for found in findings:
        document.append(Heading(f"Run {found.id}: {found.algorithm} ({found.heuristic}) on {found.problem}"))
        lead = _ebf_sentence(found)
        document.append(
            lead + (f" An expansion produced {found.successors:.2f} successors on average." if found.successors else "")
        )
        depths = [[str(d.depth), f"{d.expanded:,}", f"{d.generated:,}", fixed(d.growth)] for d in found.by_depth]
        layers = [
            [number(layer.f), f"{layer.expanded:,}", f"{layer.total:,}", fixed(layer.growth)] for layer in found.by_f
        ]
        for headings, rows in (
            (["depth", "expanded", "generated", "growth"], depths),
            (["f", "expanded", "so far", "growth"], layers),
        ):
            document += [Table(headings, cut_rows(rows, _LAYERS_SHOWN))] if rows else []
            document += note_if_cut(_LAYERS_SHOWN, len(rows), "rows", "; --json gives all")
    return document

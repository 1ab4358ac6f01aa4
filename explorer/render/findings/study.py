"""Lays out a comparative report: the findings first, then the evidence, then the recipe."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from explorer.analysis.phrasing import counted, duration, fixed, listed, number
from explorer.analysis.study.conclusions import OfRuns, OfScores
from explorer.analysis.study.estimates import Rate
from explorer.analysis.study.move_verdicts import Merit
from explorer.analysis.study.pairs import efforts_of
from explorer.analysis.study.statistics import LISTED_UP_TO, Study
from explorer.costs import cheaper
from explorer.render.document import Chart, Code, Document, Heading, Table, cut_rows, note_if_cut
from explorer.render.findings.audits import describe_audit, how_many
from explorer.render.findings.best_states import describe_best_states
from explorer.render.findings.commands import repeating, verifying
from explorer.render.findings.comparison import describe_run_by_run
from explorer.render.findings.runs import caveats_of
from explorer.render.findings.scores import MOST_ROWS, interval_text, percent
from explorer.render.findings.standings import (
    describe_averages,
    describe_coverage,
    describe_pairs,
    p_text,
)
from explorer.render.pictures import study_charts as charts
from explorer.render.pictures.charts import audit_chart
from explorer.store.records import RunRecord


def _by_configuration(study: Study, kind: OfRuns) -> dict[str, float]:
    return {claim.about[0]: claim.value for claim in study.claims.every(kind)}


def _coverage_finding(study: Study) -> str:
    ended, answered = _by_configuration(study, OfRuns.ENDED), _by_configuration(study, OfRuns.ANSWERED)
    pending, unsolvable = (int(study.claims.of(kind).value) for kind in (OfRuns.PENDING, OfRuns.UNSOLVABLE))
    is_ragged = len(study.cells) < len(ended) * study.instances
    told = f"{counted(len(ended), 'configuration')} ran on {counted(study.instances, 'instance')}"
    told += ", though not each on all" if is_ragged else ""
    if answered != ended:
        worst = min((name for name in ended if ended[name]), key=lambda name: answered[name] / ended[name])
        told += f". {worst} {'answered' if unsolvable else 'solved'} only {answered[worst]:,} of its {ended[worst]:,}"
        told += " runs" if study.has_trials else ""
        told += " that ended" if pending else ""
    elif not pending and any(trial.run.exact is False for trial in study.trials):
        told += ", and every run gave an answer, though not every answer is exact"
    elif not pending:
        told += ", and each found an answer wherever it ran" if is_ragged else ", and each found every answer"
    if pending:
        told += f". {counted(pending, 'run has', 'runs have')} not ended yet"
    if unsolvable:
        told += f". {counted(unsolvable, 'instance is', 'instances are')} proved to have no solution"
    return f"{told}."


def _scope_of_means(study: Study) -> list[str]:
    shared = int(study.claims.of(OfRuns.SOLVED_BY_ALL).value)
    if study.instances in (1, shared):
        return []
    by_all = "by all in most of their trials" if study.has_trials else "by all"
    if not shared:
        return [f"No instance was solved {by_all}, so there is nothing that they can fairly be averaged over."]
    return [f"The means are over the {counted(shared, 'instance')} solved {by_all}."]


def _success_finding(study: Study) -> list[str]:
    def rate(name: str) -> str:
        kinds = OfScores.SUCCESS_RATE, OfScores.SUCCESS_LOW, OfScores.SUCCESS_HIGH
        share, *ends = (study.claims.of(kind, name).value for kind in kinds)
        return f"{percent(share)} ({interval_text(*ends)}) for {name}"

    rates = [rate(claim.about[0]) for claim in study.claims.every(OfScores.SUCCESS_RATE)]
    return [f"Success rates over the seeds, with Wilson's 95% intervals: {listed(rates, 6)}."] if rates else []


def _reported_finding(study: Study) -> list[str]:
    names = [one.name for one in study.summaries if one.reported]
    return [f"The figures of {listed(names, 4)} are as reported, and not verified."] if names else []


def _label_advice(study: Study) -> list[str]:
    """Where versions of a function are scattered over the instances, only the user knows which belong together."""
    scattered = {name for name in study.names if any(name not in row for row in study.rows)}
    with_arguments = {cell.configuration for cell in study.cells if cell.run.heuristic.endswith(")")}
    if not any("version " in name or name in with_arguments for name in scattered):
        return []
    return [
        "Functions of one name differ in code or data, and are kept apart; "
        "give one --label to runs that belong together."
    ]


def _effort_finding(study: Study) -> list[str]:
    means = _by_configuration(study, OfRuns.MEAN_GENERATED)
    average = " on average" if len(study.common) > 1 else ""
    if average and study.is_geometric:
        means = {name: study.claims.of(OfScores.GEOMETRIC_MEAN, name, "generated").value for name in means}
        average = " by the geometric mean"
    if len(means) < 2:
        return []
    lead = "" if len(means) == len(study.names) else "Of those with counts, "
    least, *_, most = sorted(means, key=means.__getitem__)
    few, many = means[least], means[most]
    if many <= 1.05 * few:
        return [f"{f'{lead}all' if lead else 'They'} generated about equally many nodes, {few:,.0f}{average}."]
    more = f"{many / few:,.1f} times as many" if few >= 1 else f"{many:,.0f}"
    fewest = listed([name for name in means if means[name] == few], 4)
    return [f"{lead}{fewest} generated the fewest nodes, {few:,.0f}{average}; {most} generated {more}."]


def _pair_finding(study: Study) -> list[str]:
    def wins(winner: str, loser: str) -> str:
        return how_many(study.claims.of(OfRuns.FEWER_NODES, winner, loser))

    return [
        f"Of the {pair.both_solved:,} instances that both solved, {pair.first} generated fewer nodes than "
        f"{pair.second} on {wins(pair.first, pair.second)}, and more on {wins(pair.second, pair.first)} "
        f"(p = {p_text(pair)})."
        for pair in study.pairs
        if pair.p is not None and {pair.first, pair.second} == set(study.pair or ())
    ]


def _cost_finding(study: Study) -> list[str]:
    rated = study.claims.every(OfRuns.EXCESS)
    exact = all(claim.exact for claim in rated)
    by_moves = all(one.run.search_kind.cost_by_moves(one.run.cost) == one.run.cost for one in study.trials)
    found = "the best found" if by_moves else "the best found by the problem's own moves"
    if costly := sorted((claim for claim in rated if claim.value), key=lambda claim: -claim.value):
        above = [f"{claim.about[0]} by up to {number(100 * claim.value, 3)}%" for claim in costly[:4]]
        above += ["and others"] if len(costly) > 4 else []
        return [f"Some solutions cost more than {'the optimum' if exact else found}: {listed(above)}."]
    if exact:
        return ["No solution costs more than the optimum."] if rated else []
    return [f"No solution costs more than {found}, which is not always proved optimal."] if rated[1:] else []


def _admissibility_findings(study: Study) -> list[str]:
    places = defaultdict[str, dict[str, str]](dict)
    for found in study.refutations:
        places[found.heuristic].setdefault(found.instance, f"{found.instance} (run {found.run})")
    return [f"The heuristic {name} is not admissible on {listed([*on.values()], 4)}." for name, on in places.items()]


def findings(study: Study) -> list[str]:
    told = [_coverage_finding(study), *_success_finding(study), *_scope_of_means(study), *_label_advice(study)]
    told += _effort_finding(study) + _pair_finding(study) + _cost_finding(study)
    if wrong := [trial.run.id for trial in study.trials if trial.refuted]:
        told.append(
            f"Mismatch: the known optimal cost is contradicted by {counted(len(wrong), 'run')}, such as run {wrong[0]}."
        )
    return told + _admissibility_findings(study) + _reported_finding(study)


def _chart(study: Study, name: str, caption: str, draw: Callable[[Study], Figure]) -> Chart:
    return Chart(name, caption, partial(draw, study))


def _trade_off(study: Study) -> Document:
    costs = [cost for _, cost in study.places.values()]
    if not costs or not cheaper(min(costs), max(costs)):
        return []
    front = listed([summary.title for summary in study.front], MOST_ROWS)
    return [
        Heading("Cost against effort"),
        f"Beaten by no other on both cost and nodes generated, from the quickest to the cheapest: {front}.",
        _chart(study, "trade-off", "Cost against nodes generated", charts.trade_off_chart),
    ]


def _anytime(study: Study) -> Document:
    if not study.anytime:
        return []
    document: Document = [Heading("Cost against work")]
    if study.instances > 1:
        document.append("A solution's quality is the best known cost over its own, and 0 until there is one.")
    return [*document, _chart(study, "anytime", "The best solution so far, against expansions", charts.anytime_chart)]


def _branching(study: Study) -> Document:
    if study.instances == 1 or not study.by_depth:
        return []
    rows = [
        [
            str(row.depth),
            f"{row.instances:,}",
            *(f"{n:,.0f} ({fixed(b)})" for n, b in zip(row.generated, row.ebf, strict=True)),
        ]
        for row in study.by_depth
    ]
    document: Document = [
        Heading("Effective branching factor by depth"),
        "Mean nodes generated, and in brackets the mean b* that solves generated = b + b² + … up to each "
        "run's own solution length.",
        Table(["depth", "instances", *study.names], cut_rows(rows, MOST_ROWS)),
        *note_if_cut(MOST_ROWS, len(rows), "depths"),
    ]
    if len(rows) > 1:
        document.append(_chart(study, "branching", "Effective branching factor by depth", charts.ebf_chart))
    return document


def _is_one_table(study: Study) -> bool:
    """With nothing to average over, the runs themselves are the comparison."""
    return study.instances == 1 and bool(study.compared) and not study.has_trials


def _solved_against_effort(study: Study) -> Document:
    def is_known(measure: str) -> bool:
        return any(study.solved_within(name, measure) for name in study.names)

    document: Document = []
    if is_known("seconds") and (study.instances > 1 or study.has_trials):
        document.append(_chart(study, "cactus", f"Instances solved against {study.clock}", charts.time_chart))
    if is_known("generated"):
        document.append(_chart(study, "effort", "Nodes needed to solve", charts.effort_chart))
    return [Heading("Solved against effort"), *document] if document else []


def _over_instances(study: Study) -> Document:
    if _is_one_table(study):
        return describe_run_by_run(study.compared)
    document = describe_averages(study) + describe_pairs(study, study.pairs)
    if study.pair and len(efforts_of(study.rows, *study.pair)) > 1:
        document.append(_chart(study, "pair", " against ".join(study.pair[::-1]), charts.pair_chart))
    return document


def _from_traces(study: Study) -> Document:
    if not any(cell.run.has_trace or cell.run.is_game for cell in study.cells):
        return ["Growth by f-layer and heuristic audits need traces, and these runs kept only summaries."]
    document: Document = []
    if study.layers:
        document += [
            Heading("Growth by f-layer"),
            _chart(study, "layers", "Expansions at or below each f", charts.layer_chart),
        ]
    for place, audit in enumerate(study.audits, 1):
        document += [Heading(f"Audit of {audit.heuristic}"), *describe_audit(audit)]
        if len(audit.quality.scatter) > 2:
            document.append(Chart(f"audit-{place}", "h against h*", partial(audit_chart, audit)))
    if study.unaudited:
        document.append(
            f"Not audited, to keep the report quick: {counted(study.unaudited, 'run')}. `audit RUN` does one."
        )
    return document


def _moves(study: Study) -> Document:
    rows = []
    for name in filter(study.merits.__contains__, study.names):
        merits = study.merits[name]
        judged, best, unknown = merits.total(), merits[Merit.SAME] + merits[Merit.AS_GOOD], merits[Merit.UNKNOWN]
        interval = interval_text(Rate(best, judged).interval[0], Rate(best + unknown, judged).interval[1])
        rows.append([name, *(f"{count:,}" for count in (judged, best, merits[Merit.WORSE], unknown)), interval])
    note = (
        "Each run whose value is not exact, against an exact run of its position. The interval is Wilson's, widened to "
        "allow either way for the moves that are not known; it allows for other seeds, and not for other instances."
    )
    table = Table(["configuration", "judged", "a best move", "worse", "not known", "best, 95% interval"], rows)
    return [Heading("Moves"), note, table] if rows else []


def _run_by_run(study: Study) -> Document:
    if not study.compared:
        return [f"A report lists up to {LISTED_UP_TO} runs one by one. `compare`, or a .csv report, lists them all."]
    return [Heading("Run by run"), *describe_run_by_run(study.compared)] if not _is_one_table(study) else []


def _verifying_one(runs: list[RunRecord], store: str) -> Document:
    if (ours := next((run for run in runs if not run.is_reported), None)) is None:
        return []
    return ["To search again for one stored run, and check that nothing differs:", Code(verifying(ours, store))]


def _recipe(study: Study) -> Document:
    runs = [trial.run for trial in study.trials]
    versions = ", ".join(sorted({run.version for run in runs}))
    lead = f"Recorded by Search Explorer {versions}, in {duration(sum(run.seconds for run in runs))} of wall time."
    if study.suite:
        return [
            Heading("Recipe"),
            f"{lead} Save this as suite.toml, beside any files that it names, and run "
            "`search-explorer experiment suite.toml`:",
            Code(study.suite),
            *_verifying_one(runs, study.store),
        ]
    return [
        Heading("Recipe"),
        f"{lead} These commands repeat the runs, from the folder of any files that they name:",
        Code("\n".join(repeating(run, study.store) for run in runs[:MOST_ROWS])),
        *note_if_cut(MOST_ROWS, len(runs), "runs"),
    ]


def describe_study(study: Study, with_commands: bool = True) -> Document:
    document: Document = [" ".join(findings(study)), *caveats_of(trial.run for trial in study.trials)]
    document += (
        describe_coverage(study) + describe_best_states(study.best_states) + _moves(study) + _over_instances(study)
    )
    document += _solved_against_effort(study) + _trade_off(study) + _anytime(study) + _branching(study)
    return document + _from_traces(study) + _run_by_run(study) + (_recipe(study) if with_commands else [])

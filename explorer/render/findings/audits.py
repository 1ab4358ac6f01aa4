"""Lays out an audit."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import pairwise

from explorer.analysis.heuristics.audit import REFUTED, UNKNOWN, Audit, OfHeuristic, Overestimate
from explorer.analysis.heuristics.quality import Dominance, TrueCosts
from explorer.analysis.measures import Measure
from explorer.analysis.phrasing import chained, counted, fixed, number
from explorer.problems.domains import domain_of
from explorer.render.document import Document, Table, cut_rows
from explorer.store.records import RunRecord
from explorer.trace import Status

_SHORT_PATH = 10  # states


def holdings(run: int, complete: bool, states: int, edges: int) -> str:
    part = "the whole reachable space" if complete else "part of the space"
    return f"run {run}, which holds {part}: {counted(states, 'state')} and {counted(edges, 'edge')}"


def how_many(claim: Measure, noun: str | None = None) -> str:
    return claim.words(lambda count: counted(int(count), noun) if noun else f"{count:,}")


def such_as(claim: Measure, examples: Sequence[str] | None = None) -> str:
    """A count, with some of what it counts."""
    if not claim.value:
        return "0" if claim.exact else "unknown (none proved)"
    shown = (examples or claim.states)[:3]
    return f"{how_many(claim)}{', such as' if claim.value > len(shown) else ':'} {'; '.join(shown)}"


def beyond_start(count: int) -> str:
    if not count:
        return ""
    return f" That includes {counted(count, 'state')} of the backward search, which the start may not reach."


def bounded(value: float, exact: bool, digits: int = 10) -> str:
    """A cost that is exact, or else an upper bound."""
    return number(value, digits) if exact else "unknown" if value == float("inf") else f"≤{number(value, digits)}"


def path_text(path: list[str], in_full: bool = False, most: int = _SHORT_PATH) -> str:
    """A short path whole, and a long one by its ends."""
    return chained(path, len(path) if in_full or len(path) <= most else 4)


def are_cut(paths: list[list[str]], in_full: bool, most: int = _SHORT_PATH) -> bool:
    return not in_full and any(len(path) > most for path in paths)


def paths_note(paths: list[list[str]], in_full: bool, most: int = _SHORT_PATH) -> Document:
    return ["`--full-paths` prints long paths whole."] if are_cut(paths, in_full, most) else []


def advice(text: str, wanted: bool = True) -> str:
    """The end of a sentence, naming an option of the command line. A page has controls of its own instead."""
    return f"; {text}." if text and wanted else "."


def remedy_for(run: RunRecord) -> str:
    """How to get the rest of the space, for the command line. Nothing can be recorded in someone else's search."""
    if run.is_imported:
        return ""
    if run.is_enumeration and run.status == Status.LIMIT:
        return "recording the rest stopped at a budget, such as `--max-generated`"
    return "`--complete` records the rest"


def _grounds(audit: Audit, remedy: str) -> str:
    """Of the verdicts, on a partial graph."""
    told = ""
    if proof := audit.proof:
        proved = "admissible, consistent" if proof.consistent else "admissible"
        told = f" That h is {proved} and 0 at goals is proved apart from the run: {proof.reason}."
    if UNKNOWN in audit.standing:
        told += " Where a verdict is unknown, a fault may lie in the part that was not recorded"
    else:
        told += " Counts are only bounds"
    return told + advice(remedy)


def scope_of(audit: Audit, remedy: str = "") -> str:
    scope = f"Audit of {audit.heuristic} on {holdings(audit.run, audit.complete, audit.states, audit.edges)}."
    scope += beyond_start(audit.beyond_start)
    if audit.long_edge:
        scope += f" The run's {audit.long_edge}s are left out, since the verdicts are about the problem's own moves."
    if not audit.complete:
        scope += f" True costs are upper bounds, settled exactly for {counted(audit.settled, 'state')}."
        scope += _grounds(audit, remedy)
    elif UNKNOWN in audit.standing:
        scope += " Some sums are too large to compare exactly."
    if audit.without_h:
        scope += f" No h was recorded for {counted(audit.without_h, 'state')}, so it was not checked there."
    return scope + _beyond_reach(audit)


def _beyond_reach(audit: Audit) -> str:
    if (rest := audit.unreachable) is None:
        return ""
    lead = f" The verdicts leave out {counted(rest.states, 'state')} that the start cannot reach"
    if not rest.overestimates:
        return f"{lead}; {'h is not too high there' if rest.checked else 'h could not be computed there'}."
    where = counted(rest.overestimates, "state")
    if rest.counterexamples:
        where = rest.counterexamples[0].state
        if rest.overestimates > 1:
            where += f" and {rest.overestimates - 1:,} more"
    return f"{lead}. Of those, h is too high at {where}. From another start it may miss the cheapest path."


def _mean_ratio(audit: Audit) -> str:
    count = audit.quality.ratio_states
    states = counted(count, "state" if audit.complete else "settled state")
    if claim := audit.claims.find(OfHeuristic.MEAN_RATIO):
        own, ranking = audit.claims.find(OfHeuristic.OWN_MEAN_RATIO), audit.dominance
        against = f"; {ranking.other} has {fixed(own.value, 3)}" if own and ranking else ""
        return f"{fixed(claim.value, 3)}, over {states}{against}"
    return f"unknown: only {states}" if count else ""


def _safe_factor(claim: Measure) -> str:
    """Rounded so that it stays true: down if it is to be safe, and up if it is a bound."""
    digits = Context(4, ROUND_FLOOR if claim.exact else ROUND_CEILING)
    return claim.words(lambda factor: number(float(digits.create_decimal(f"{factor:.10g}")), 4))


def _quality(audit: Audit) -> Table:
    claims, factor = audit.claims, audit.claims.find(OfHeuristic.SAFE_FACTOR)
    rows = [
        ["mean h / h*", _mean_ratio(audit)],
        ["largest safe factor on h", _safe_factor(factor) if factor else ""],
        ["dead ends", such_as(claims.of(OfHeuristic.DEAD_ENDS))],
        ["local minima", such_as(claims.of(OfHeuristic.LOCAL_MINIMA))],
        ["plateau states", such_as(claims.of(OfHeuristic.PLATEAUS))],
    ]
    return Table([], [[name, text] for name, text in rows if text])


def _ranking(audit: Audit, found: Dominance) -> str:
    scope = "" if found.proved else " on the recorded states"
    lead = (
        f"Neither of {audit.heuristic} and {found.other} dominates"
        if found.relation == "crosses"
        else f"{audit.heuristic} {found.relation} {found.other}{scope}"
    )
    higher, lower = (such_as(audit.claims.of(kind)) for kind in (OfHeuristic.HIGHER, OfHeuristic.LOWER))
    return f"{lead}. States where it is higher: {higher}. Where it is lower: {lower}."


def describe_quality(audit: Audit) -> Document:
    return [_quality(audit), *([_ranking(audit, audit.dominance)] if audit.dominance else [])]


def describe_true_costs(states: list[TrueCosts], full_paths: bool = False) -> Document:
    rows = [
        [
            s.state,
            number(s.h, 10),
            bounded(s.g_star, s.g_exact),
            bounded(s.h_star, s.h_exact),
            bounded(s.f_star, s.g_exact and s.h_exact),
            path_text(s.path, full_paths),
        ]
        for s in states
    ]
    return [Table(["state", "h", "g*", "h*", "f*", "best path through it"], rows)] if rows else []


def _witnesses(heading: str, overestimates: list[Overestimate], full_paths: bool) -> Document:
    rows = [
        [found.state, number(found.h, 10), bounded(found.true_cost, found.exact), path_text(found.path, full_paths)]
        for found in overestimates
    ]
    return [Table([heading, "h", "true cost", "witness path"], rows)] if rows else []


def describe_by_changes(audit: Audit, full_paths: bool) -> Document:
    """The worst case of each kind, with steps as changes. Nothing for a domain that does not tell those."""
    if (change := domain_of(audit.kind).change)("", "") is None:
        return []
    document: Document = []
    for found in audit.counterexamples[:1]:
        steps = [[str(step), change(*move) or ""] for step, move in enumerate(pairwise(found.path), 1)]
        cost = bounded(found.true_cost, found.exact)
        document.append(
            f"The worst overestimate found is h = {number(found.h, 10)}, for a true cost of {cost}, at {found.state}"
        )
        if steps:
            document.append(Table(["witness step", "what it changed"], steps if full_paths else cut_rows(steps, 30)))
    for edge in audit.inconsistent_edges[:1]:
        before, cost, after = (number(n, 10) for n in (edge.h_source, edge.cost, edge.h_target))
        move = change(edge.source, edge.target)
        document.append(
            f"The worst fall found is from {before} to {after} at a cost of {cost}, by {move} from {edge.source}"
        )
    return document


def _in_tables(audit: Audit, beyond: list[Overestimate], full_paths: bool) -> Document:
    document = [
        *_witnesses("worst overestimates", audit.counterexamples, full_paths),
        *_witnesses("unreachable overestimates", beyond, full_paths),
    ]
    if audit.inconsistent_edges:
        rows = [
            [f"{edge.source} → {edge.target}", *(number(n, 10) for n in (edge.h_source, edge.cost, edge.h_target))]
            for edge in audit.inconsistent_edges
        ]
        document.append(Table(["worst inconsistencies", "h before", "cost", "h after"], rows))
    return document


def describe_audit(audit: Audit, full_paths: bool = False, remedy: str = "") -> Document:
    too_high, too_steep = (audit.claims.of(kind) for kind in (OfHeuristic.OVERESTIMATES, OfHeuristic.INCONSISTENCIES))
    evidence = {
        "admissible": f"h is too high {'at' if too_high.exact else 'in'} {how_many(too_high, 'state')}",
        "consistent": f"h falls by more than the cost on {how_many(too_steep, 'edge')}",
        "h(goal) = 0": ", ".join(f"h({goal['state']}) = {number(goal['h'])}" for goal in audit.nonzero_goals),
    }
    verdicts = [
        [claim, verdict + (f": {why}" if verdict == REFUTED and why else "")]
        for (claim, why), verdict in zip(evidence.items(), audit.standing, strict=True)
    ]
    beyond = audit.unreachable.counterexamples if audit.unreachable else []
    document: Document = [scope_of(audit, remedy), Table([], verdicts)]
    document += describe_by_changes(audit, full_paths) or _in_tables(audit, beyond, full_paths)
    document += describe_quality(audit) + describe_true_costs(audit.true_costs, full_paths)
    paths = [found.path for found in (*audit.counterexamples, *beyond)] + [found.path for found in audit.true_costs]
    return document + paths_note(paths, full_paths)

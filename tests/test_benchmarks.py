"""How `benchmarks/` puts docs/performance.md together. No test here times anything."""

import pkgutil
import sys

import pytest

from benchmarks import __main__ as program
from benchmarks import own_problems, page

HERE, THERE = "Measured on a laptop.", "Measured on a server."


def page_of(**sections):
    text = ""
    for name, figures in sections.items():
        text = page.with_section(text, name, figures, HERE)
    return text


def test_refreshing_a_section_leaves_the_others_as_they_are():
    before = page_of(games="Method.\n\n| 1 |", recording="| 2 |", summary="| 3 |")
    assert before.index("| 2 |") < before.index("| 3 |") < before.index("| 1 |")
    assert page.with_section(before, "summary", "| 4 |", HERE) == before.replace("| 3 |", "| 4 |")


def test_figures_from_another_machine_say_so_until_they_are_refreshed():
    mixed = page.with_section(page_of(recording="| 1 |", games="| 2 |"), "games", "| 3 |", THERE)
    top, recording, games = mixed.split("\n## ")
    assert THERE in top and HERE in recording and "Measured on" not in games
    assert page.with_section(mixed, "games", "| 3 |", THERE) == mixed
    assert page.with_section(mixed, "games", "| 2 |", HERE) == page_of(recording="| 1 |", games="| 2 |")


def test_a_failing_section_loses_only_its_own_figures(tmp_path, monkeypatch):
    def measured(function, name, once):
        if name == "loading":
            raise MemoryError
        return f"new {name}"

    (path := tmp_path / "performance.md").write_text(page_of(loading="old loading", games="old games"), "utf-8")
    monkeypatch.setattr(program, "PAGE", path)
    monkeypatch.setattr(program, "in_new_process", measured)
    monkeypatch.setattr(program, "require_data", lambda: None)
    monkeypatch.setattr(page, "conditions", lambda once: HERE)
    monkeypatch.setattr(sys, "argv", ["benchmarks", "recording", "loading", "summary"])
    with pytest.raises(SystemExit, match='SECTIONS="loading"'):
        program.main()
    expected = page_of(recording="new recording", loading=page.FAILED, summary="new summary", games="old games")
    assert path.read_text("utf-8") == expected


def test_the_function_that_a_benchmark_replaces_to_turn_checks_off_exists():
    assert callable(pkgutil.resolve_name(own_problems.IS_CHECKED))


@pytest.mark.parametrize("case", ["pancakes", "sokoban", "cube", "ordinary_pancakes"])
def test_a_hand_written_search_meets_the_same_states_as_the_problem_that_it_is_set_against(ex, monkeypatch, case):
    monkeypatch.setattr(own_problems, "NODES", 300)
    problem, query = getattr(own_problems, case)()
    generated, nodes = own_problems.astar(*query)
    assert ex.run(problem, record="summary", max_generated=generated).nodes == nodes

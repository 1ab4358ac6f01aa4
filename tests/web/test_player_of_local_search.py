from itertools import accumulate

import pytest
from playwright.sync_api import expect

from tests.web.canvas_texts import open_recording


@pytest.mark.parametrize("served", [True, False])
def test_annealing_plays_move_by_move(page, ex, served):
    run = ex.run("queens", "annealing", seed=3, steps=30)
    if served:
        page.goto("/runs/1")
    else:
        page.set_content(run.player().html)
    page.wait_for_selector(".stage[data-step]")
    page.keyboard.press("ArrowRight")
    tried = run.at(1).tried
    expect(page.locator("#now")).to_contain_text(f"it tried {tried} (h = 10). The move was worse by 2")
    page.locator("#latest button").click()
    expect(page.locator("#why li")).to_have_text(run.why(tried).explanation)
    page.keyboard.press("End")
    expect(page.locator("#ending")).to_contain_text(f"Its best state is {run.answer['best_state']}")


def test_a_cost_is_said_to_be_since_the_last_restart(page, ex):
    page.set_content(ex.run("queens", "hill-climbing", restarts=20, seed=2).player().html)
    page.wait_for_selector(".stage[data-step]")
    page.keyboard.press("End")
    expect(page.locator("#ending")).to_contain_text("cost 3 in 3 moves. That is since restart 1.")


def test_the_chart_has_the_h_of_each_restarts_own_state(page, ex, http):
    run = ex.run("queens", "hill-climbing", restarts=20, seed=2)
    expected = []
    for trial in map(run.at, range(1, run.expanded + 1)):
        expected += [[trial.step, trial.h]] if trial.step == 1 or trial.restart else []
        expected.append([trial.step, trial.tried_h if trial.taken else trial.h])
    profile = http.get("/api/runs/1/profile").json()
    assert list(map(list, zip(profile["steps"], profile["series"]["h"], strict=True))) == expected
    assert profile["series"]["best so far"] == list(accumulate((h for _, h in expected), min))
    open_recording(page, "/runs/1")
    caption = f"0 to {max(h for _, h in expected):g}"
    page.wait_for_function("caption => document.querySelector('#plot').texts.some(t => t.text == caption)", arg=caption)

import pytest
from playwright.sync_api import expect

from tests.outside.registering import walk  # noqa: F401

pytestmark = pytest.mark.usefixtures("walk")


@pytest.mark.parametrize("served", [True, False])
def test_a_walk_plays_with_no_open_list(page, ex, served):
    run = ex.run("romania", "walk", seed=2)
    if served:
        page.goto("/runs/1")
    else:
        page.set_content(run.player().html)
    page.wait_for_selector(".stage[data-step]")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#now")).to_contain_text("Step 1: expand Arad")
    expect(page.locator("#generated button")).to_have_text([run.path[1]])
    page.locator("#generated button").click()
    expect(page.locator("#why li")).to_have_text(run.why(run.path[1]).explanation)
    page.keyboard.press("End")
    expect(page.locator("#ending")).to_contain_text("solved")
    shown = page.locator(".player").evaluate("player => player.outerHTML")
    assert "Open" not in shown and "Closed" not in shown

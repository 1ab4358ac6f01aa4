"""Whatever is typed into the form, in whatever order, its script and the service stay up.

Set FORM_SEED for another order.
"""

import os
import random
import re

from playwright.sync_api import expect

from explorer.errors import InputError
from tests.web.form_steps import stroke

SANE = ["1", "2", "4", "0.5", "3,3", "S", "G", "Sibiu", "A\nG", "node,x,y\nS,0,0", "[[1, 2], 3]", "S,G,2"]
ODD = ["", "", " ", "\n\n", "-1", "5,000", "1e999", "nan", "9" * 30, "3,", "{", "null", "<b>&\"'", "ß😀\u202e"]
UPLOADS = {"g.csv": "from,to,km\nS,G,2", "m.txt": "S.?G\n....", "t.json": "[[1, 2], 3]", "map.yaml": "image: m.pgm"}
NOT_FOR_A_PAGE = re.compile(r"(?<![\w-])(--[a-z]|-[Ha] )|command line|(graph|painted)\.csv|tree\.json")

# These run in the page, since a round trip for each key would take minutes.
FIELDS = "[...document.querySelectorAll('#new :is(input:not([type=radio], [type=file]), select, textarea)')]"
SHOWN = f"""() => {{
  for (const group of document.querySelectorAll("#new details")) group.open = true;
  return {FIELDS}.flatMap((field, place) => (field.checkVisibility() ? [place] : []));
}}"""
TYPE = f"""([place, text, share]) => {{
  const field = {FIELDS}[place];
  const before = field.value;
  if (field.type === "checkbox") field.checked = !field.checked;
  else if (field.options) field.selectedIndex = Math.floor(share * field.options.length);
  else field.value = text;
  field.dispatchEvent(new Event("input", {{ bubbles: true }}));
  return before;
}}"""
SUBMIT = "() => document.querySelector('#new').requestSubmit()"


def test_typing_anything_anywhere_meets_no_script_error_and_no_failure(page, ex, http, write, monkeypatch):
    """A search is planned, and so checked, but never started: a random one could be long."""
    chance, statuses, told = random.Random(int(os.environ.get("FORM_SEED", 1))), [], []

    def refuse(plan):
        raise InputError("planned")

    monkeypatch.setattr(http.service.jobs, "start", refuse)
    page.on("response", lambda response: statuses.append(response.status))
    ex.run("romania")
    page.goto("/new?from=1")
    tabs = page.locator("[name=source]").evaluate_all("radios => radios.map(radio => radio.value)")
    for source in chance.sample(tabs, len(tabs)):
        page.locator(f"label:has([name=source][value={source}])").click()
        if source == "upload":
            page.set_input_files("#file", write(*chance.choice(sorted(UPLOADS.items()))))
        typed = set()
        while waiting := sorted(set(page.evaluate(SHOWN)) - typed):
            typed.add(place := chance.choice(waiting))
            before = page.evaluate(TYPE, [place, chance.choice(chance.choice([SANE, ODD])), chance.random()])
            if chance.random() < 0.3:
                page.evaluate(SUBMIT)
                expect(page.locator("#fault")).not_to_be_empty()
                told += page.locator("#fault, #doubt").all_inner_texts()
            if chance.random() < 0.8:  # or the first bad value would hide all later ones
                page.evaluate(TYPE, [place, before, chance.random()])
        page.reload()
        expect(page.locator("[name=source]:checked")).to_have_value(source)
        if source == "grid":
            stroke(page, (0, 0), (3, 2))
    assert max(statuses) < 500 and len(set(told)) > 5
    assert list(filter(NOT_FOR_A_PAGE.search, told)) == []
    page.errors[:] = [error for error in page.errors if not re.search("status of 4", str(error))]

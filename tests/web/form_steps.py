"""What a visitor does on the New run form."""

import html
import json
import re

from playwright.sync_api import expect


def registry_of(http, path):
    return json.loads(html.unescape(re.search(r'data-registry="([^"]*)"', http.get(path).text)[1]))


def tab(page, name):
    page.locator("[aria-label=Problem] label", has_text=name).click()


def field(page, name):
    return page.locator(f"#new [name={name}]")


def search(page, ex):
    page.click("#search")
    page.wait_for_url(re.compile(r"/runs/\d+"))
    expect(page.locator(".stage")).to_be_visible()
    return ex.get("last")


def stroke(page, *cells):
    """The pointer is seen only at these cells of the usual grid, as in a quick stroke."""
    box = page.locator("#painter").bounding_box()
    for index, (x, y) in enumerate(cells):
        page.mouse.move(box["x"] + box["width"] * (x + 0.5) / 32, box["y"] + box["height"] * (y + 0.5) / 18)
        if index == 0:
            page.mouse.down()
    page.mouse.up()


def painting(page):
    return page.locator("#painter").evaluate("canvas => canvas.toDataURL()")


def expect_walls(page, count):
    expect(page.locator("#reading")).to_contain_text(f"with {count} walls")


def upload(page, file):
    page.goto("/new")
    tab(page, "Upload")
    page.set_input_files("#file", file)

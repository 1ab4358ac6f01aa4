"""Documents as HTML, for notebooks, reports and the service's pages."""

import re
from base64 import b64encode
from html import escape

from explorer.render.document import Block, Boards, Chart, Code, Document, Heading, Link, Table, visible


def _text(text: str) -> str:
    return escape(visible(text))


def _cell(text: str) -> str:
    return f'<a href="{escape(text.address)}">{_text(text)}</a>' if isinstance(text, Link) else _text(text)


def _table(table: Table) -> str:
    sides = ["right" if table.is_numeric(column) else "left" for column in range(len(table.headings or table.rows[0]))]

    def line(tag: str, cells: list[str]) -> str:
        laid_out = (f'<{tag} align="{side}">{cell}</{tag}>' for side, cell in zip(sides, cells, strict=True))
        return f"<tr>{''.join(laid_out)}</tr>"

    head = f"<thead>{line('th', list(map(_text, table.headings)))}</thead>" if table.headings else ""
    rows = [line("td", row) for row in table.cells(_cell, "<b>{}</b>")]
    foot = f"<tfoot>{rows.pop()}</tfoot>" if table.totals else ""
    parts = f"{head}<tbody>{''.join(rows)}</tbody>{foot}"
    return f'<div class="scroll"><table class="{"data" if head else "facts"}">{parts}</table></div>'


def _boards(block: Boards) -> str:
    """By attributes, since a notebook has no style sheet of ours, and the service allows no inline style."""
    cell = '<td width="16" height="26" align="center">{}</td>'.format
    tables = (
        f'<table border="1" rules="all" align="left" hspace="6"><caption>{_text(caption)}</caption>'
        + "".join(f"<tr>{''.join(cell(_text(item)) for item in row)}</tr>" for row in board)
        + "</table>"
        for caption, board in block.boards
    )
    return f'<div>{"".join(tables)}<br clear="all"></div>'


def _chart(chart: Chart) -> str:
    from explorer.render.pictures.charts import chart_bytes

    figure, caption = chart.draw(), _text(chart.caption)
    svg, pdf = (b64encode(chart_bytes(figure, kind)).decode() for kind in ("svg", "pdf"))
    link = f'<a download="{chart.name}.pdf" href="data:application/pdf;base64,{pdf}">Save as PDF</a>'
    return (
        f'<figure><img alt="{caption}" src="data:image/svg+xml;base64,{svg}"><figcaption>{caption}. '
        f"{link}</figcaption></figure>"
    )


def _block(block: Block) -> str:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Code):
        return "<pre>" + escape("\n".join(block.lines)) + "</pre>"
    if isinstance(block, Chart):
        return _chart(block)
    if isinstance(block, Boards):
        return _boards(block)
    if isinstance(block, Heading):
        return f"<h2>{_text(block)}</h2>"
    return "<p>" + re.sub("`([^`]+)`", r"<code>\1</code>", _text(block)) + "</p>"


def to_html(document: Document) -> str:
    return "\n".join(map(_block, document))

"""Sheets as HTML and as LaTeX, for a printer. The usual backends set all but the figures and the room for answers."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from explorer.render.backends.as_html import to_html
from explorer.render.backends.as_latex import escaped, fitted, to_latex
from explorer.render.document import Block, visible
from explorer.render.pictures.figures.markup import to_picture, to_svg
from explorer.render.pictures.figures.shapes import Figure


class Part(NamedTuple):
    """A paragraph that begins with a title, and stays on one page with the lines for an answer."""

    title: str
    text: str
    lines: Sequence[str] = ()
    """What stands in small type at the end of each."""


SheetBlock = Block | Figure | Part
Section = list[SheetBlock]
"""It is kept on one page, unless it is longer than one."""


class Sheet(NamedTuple):
    title: str
    sections: list[Section]


_TALLEST_FIGURE = 595  # points, or the 210 mm of the style
STYLE = """
@page { margin: 15mm }
body { font: 10pt/1.2 Georgia, serif; color: #000; background: #fff; max-width: 180mm; margin: auto }
h1, h2, p, table { font-size-adjust: .46 } /* so that a wider stand-in for the font still fits the page */
article + article { break-before: page }
section, .part, tr { break-inside: avoid }
h1 { font-size: 14pt; margin: 0; break-after: avoid }
h2 { font-size: 11.5pt; margin: 10pt 0 3pt; break-after: avoid }
h1, h2, .line { overflow-wrap: anywhere }
p { margin: 4pt 0 }
svg { display: block; margin: 4pt auto; max-width: 100%; max-height: 210mm; height: auto }
.line { height: 7mm; border-bottom: .5pt solid; display: grid; place-items: end; font-size: 7pt }
.data { border-collapse: collapse; font-size: 9pt; margin: 4pt 0 }
.data th, .data td { padding: 1pt 5pt; vertical-align: top; border-bottom: .5pt solid }
@media screen { article { margin: 15mm 5mm } }
"""


def _html_block(block: SheetBlock) -> str:
    if isinstance(block, Figure):
        return to_svg(block)
    if isinstance(block, Part):
        lines = "".join(f'<div class="line">{escape(visible(label))}</div>' for label in block.lines)
        return f'<div class="part"><p><b>{escape(block.title)}.</b> {escape(block.text)}</p>{lines}</div>'
    return to_html([block])


def _html_body(sheet: Sheet) -> str:
    sections = ("<section>{}</section>".format("\n".join(map(_html_block, one))) for one in sheet.sections)
    return "\n".join([f"<article><h1>{escape(visible(sheet.title))}</h1>", *sections, "</article>"])


def _html_file(title: str, bodies: Sequence[str]) -> str:
    head = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(visible(title))}</title><style>{STYLE}</style></head><body>"
    )
    return "\n".join([head, *bodies, "</body></html>\n"])


_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=15mm]{geometry}
\usepackage{graphicx,iftex}
\pagestyle{empty}\raggedbottom\setlength{\parindent}{0pt}\setlength{\emergencystretch}{3em}
\newcommand{\answerline}[1]{\par\nointerlineskip\vbox to7mm{\vss\hbox to\linewidth{\hss\scriptsize#1}\kern1pt}\hrule}
% Begins a new page unless all up to the next one fits on this page.
\newcommand{\keeptogether}{\par\vfil\penalty-200\vfilneg}
\newif\ifunset
\newcommand{\trycharacter}[1]{\ifPDFTeX\ifcsname u8:\detokenize{#1}\endcsname\else\unsettrue\fi\fi}
\newcommand{\unsetnote}{\ifunset\typeout{Warning: a name has characters that could not be set.}%
  {\footnotesize Characters that this \LaTeX{} cannot set are given by their Unicode numbers, as [U+\dots].
  The HTML file has them all.\par}\fi}
\begin{document}"""


def _latex_block(block: SheetBlock) -> str:
    if isinstance(block, Figure):
        scale = min(1, _TALLEST_FIGURE / block.bounds.height)
        picture = fitted(rf"\scalebox{{{scale:.3f}}}{{{to_picture(block)}}}")
        return rf"{{\centering{picture}\par}}\smallskip"
    if isinstance(block, Part):
        lines = "".join(rf"\answerline{{{label and fitted(escaped(label))}}}" for label in block.lines)
        return rf"\noindent\vtop{{\textbf{{{escaped(block.title)}.}} {escaped(block.text)}{lines}}}\medskip"
    return to_latex([block], shrink=True)


def _latex_body(sheet: Sheet) -> str:
    """In a group, so that one student's stand-ins for characters do not hide those that the next one lacks."""
    sections = ("\n\n".join(map(_latex_block, section)) for section in sheet.sections)
    text = "\n\n".join([to_latex([], title=sheet.title), r"\unsetnote", "\n\n\\keeptogether\n".join(sections)])
    tried = "".join(rf"\trycharacter{{{character}}}" for character in sorted(set(text)) if not character.isascii())
    return "\n".join([r"\begingroup", tried, text, r"\clearpage\endgroup"])


def _latex_file(title: str, bodies: Sequence[str]) -> str:
    return "\n".join([_PREAMBLE, *bodies, "\\end{document}\n"])


class Format(NamedTuple):
    body: Callable[[Sheet], str]
    file: Callable[[str, Sequence[str]], str]
    """From a title and bodies, each of which begins a new page."""


FORMATS = {".html": Format(_html_body, _html_file), ".tex": Format(_latex_body, _latex_file)}

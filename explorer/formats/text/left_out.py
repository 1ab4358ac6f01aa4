"""Names what a reader did not use, in words that stay short however much that is."""

from collections.abc import Collection, Iterable

from explorer.errors import shorten
from explorer.formats.text.source import Source

_MOST_LINES, _MOST_NAMES = 3, 8


def leave_out_lines(source: Source, lines: Iterable[tuple[int, str]]) -> None:
    """`lines` gives the number and the text of each, in order. The last is always named."""
    named = [f'line {number} "{shorten(text.strip(), 40)}"' for number, text in lines]
    if len(named) > _MOST_LINES + 1:
        named[_MOST_LINES - 1 : -1] = [f"{len(named) - _MOST_LINES:,} more lines"]
    source.account.left_out += named


def quoted(kind: str, names: Iterable[object], plural: str | None = None) -> str:
    """Such as `the layers "sky", "ground"`. `kind` is what each is."""
    distinct = list(dict.fromkeys(names))
    listed = ", ".join(f'"{shorten(name, 30)}"' for name in distinct[:_MOST_NAMES])
    more = f" and {len(distinct) - _MOST_NAMES:,} more" if len(distinct) > _MOST_NAMES else ""
    text = f"the {kind if len(distinct) == 1 else plural or kind + 's'} {listed}{more}"
    return text.encode(errors="replace").decode()  # JSON can spell half a character, which cannot be printed


def leave_out_all_but(source: Source, used: set[int]) -> None:
    """Names the lines of its text that are not among these numbers, and hold more than a brace."""
    unused = ((number, line) for number, line in enumerate(source.text().split("\n"), 1) if number not in used)
    leave_out_lines(source, [(number, line) for number, line in unused if line.strip().strip("{}")])


def leave_out_names(source: Source, kind: str, names: Collection[object], plural: str | None = None) -> None:
    if names:
        source.account.left_out.append(quoted(kind, names, plural))


def left_out_of(source: Source) -> tuple[str, ...]:
    """For a file that comes with a problem's own, and so must be named."""
    parts = source.account.left_out
    return (f"in {source.name}, {', '.join(parts)}",) if parts else ()

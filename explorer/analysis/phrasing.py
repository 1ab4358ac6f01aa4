"""Numbers and lists, as a person would write them."""

from collections.abc import Sequence
from typing import Any


def number(value: Any, digits: int = 6) -> str:
    if value is None or value != value:
        return "–"
    if abs(value) == float("inf"):
        return "∞" if value > 0 else "-∞"
    if abs(value) < 2**63 and value == int(value):
        return f"{int(value):,}" if abs(value) >= 10_000 else str(int(value))
    if 10_000 <= abs(value) < 1e15:
        decimals = max(2, digits - len(str(int(abs(value)))))
        return f"{value:,.{decimals}f}".rstrip("0").rstrip(".")
    return f"{value:.{digits}g}"


def fixed(value: float | None, decimals: int = 2) -> str:
    return number(value) if value is None or not abs(value) < float("inf") else f"{value:,.{decimals}f}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"


def size(count: float) -> str:
    """Of bytes on the disk."""
    return "under 1 MB" if count < 1e6 else f"{count / 1e6:,.0f} MB" if count < 1e9 else f"{count / 1e9:,.1f} GB"


def listed(states: Sequence[str], most: int = 12) -> str:
    """Between commas, or between semicolons if some hold commas themselves, as cells do: `2,0; 0,0`."""
    return chained(states, most, separator(states))


def separator(states: Sequence[str]) -> str:
    return "; " if any("," in state for state in states) else ", "


def chained(items: Sequence[str], most: int = 12, joint: str = " → ") -> str:
    if len(items) > most // 2 * 2 + 1:  # to hide one item saves nothing
        items = [*items[: most // 2], f"… {len(items) - most // 2 * 2:,} more …", *items[-(most // 2) :]]
    return joint.join(items)

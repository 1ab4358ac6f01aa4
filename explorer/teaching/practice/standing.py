"""Where a student's search stands."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choice:
    state: str
    board: list[list[str]] | None
    figures: dict[str, float] = field(default_factory=dict)
    """What the algorithm goes by, under the headings of a table."""
    remark: str = ""


@dataclass(frozen=True)
class Standing:
    choices: list[Choice]
    """In an order that says nothing of which is right."""
    step: int
    """Of the picture."""
    picture: dict[str, object] | None = None
    """The player's `frame`, with its `window` or `tree`. None where the stored run's own picture serves."""
    bound: str | None = None
    cost: float | None = None
    """Once a goal is taken."""

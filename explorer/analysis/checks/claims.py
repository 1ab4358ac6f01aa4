"""The evidence of `check` that has figures: what the search did, against what is so."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from explorer.analysis.claims import Claim, Show


class Discrepancy(StrEnum):
    MOVE_COST = "The move {other} → {state} costs {own} in the search, and {true} in {where}."
    SUM = "{state} gets g = {own}, but its parent {other} has g = {true} and the edge costs {also}."
    EXPANDED_G = "{state} is expanded with g = {own}, but its path costs {true}."
    GOAL_G = "{state} is taken as the goal with g = {own}, but its path costs {true}."
    KEPT_G = "{state} is reached from {other} with g = {true}, but keeps g = {own}."
    EXPANDED_EARLY = "{state} is expanded with {key} = {own}, while {other} waits on Open with {key} = {true}{where}."
    TAKEN_EARLY = (
        "{state} is taken as the goal with {key} = {own}, while {other} waits on Open with {key} = {true}{where}."
    )
    H_OF_GOAL = "h({state}) = {own}, but it is a goal."
    H = "h({state}) = {own}, but {other} reaches the goal for {true}."
    H_BY_ITS_OWN_COSTS = f"{H} Those are the trace's own moves and costs, which may be the fault instead."
    H_OF_ANOTHER_RUN = "h({state}) = {own}, against {true} in {where}."
    PATH_COST = "The returned path {other} costs {true}, but the search reached {state} with g = {own}.{where}"
    NOT_CHEAPEST = "The answer costs {own}, but {other} costs {true}."
    BEYOND_FACTOR = "The answer costs {own}, but {other} costs {true}, and the factor allows only {also}."


@dataclass(frozen=True)
class Evidence(Claim):
    least_digits: ClassVar[int] = 10

    discrepancy: Discrepancy
    state: str
    own: float
    """The search's figure."""
    true: float
    """The figure that it is held against."""
    other: str = ""
    """The parent, rival or path that gives that figure."""
    also: float | None = None
    where: str = ""
    key: str = "f"

    def words(self, show: Show) -> str:
        figures = {name: show(value) for name, value in vars(self).items() if isinstance(value, float)}
        return self.discrepancy.format(**vars(self) | figures)

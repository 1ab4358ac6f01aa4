"""Sokoban in the fewest steps, as an `ArrayProblem` to build on. Its moves are in explorer/problems/sokoban/rules.py.

    search-explorer run sokoban.py:Sokoban --start level.xsb

A level is the usual text, or a file of it: # wall, @ player, $ box, . goal, * box on a goal, + player on a goal, and a
space, - or _ for floor. Rows may also be parted by |, and have run lengths.
"""

import os

import numpy as np

from explorer.formats.problems.maps.sokoban import level_rows
from explorer.formats.text.source import Source
from explorer.problems.sokoban.rules import SokobanRules

LEVEL = """
 #######
 #  .  #
## $#$ #
#  @ $ #
# .# . #
########
"""
DEAD = 9999  # in place of a distance: a box here can never reach a goal


class Sokoban(SokobanRules):
    """It never pushes a box to a square from which no goal can be reached."""

    def __init__(self, start=LEVEL):
        super().__init__(level_rows(Source.read(start) if os.path.isfile(start) else Source("level", start.encode())))
        self.barred = np.isinf(self.pushes)
        self.pushes[self.barred] = DEAD

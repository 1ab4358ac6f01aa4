"""The 8-puzzle as a user's Python problem, and tight hand-written searches that call the same methods."""

from collections import deque
from heapq import heappop, heappush

from benchmarks.baselines import blank_moves
from explorer import Problem

MOVES = blank_moves(3)


class Puzzle(Problem):
    start, goal = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)

    def successors(self, state):
        blank = state.index(0)
        for action, cell in MOVES[blank]:
            board = list(state)
            board[blank], board[cell] = board[cell], 0
            yield action, tuple(board), 1

    def is_goal(self, state):
        return state == self.goal

    def heuristic(self, state):
        return sum(abs(c // 3 - (t - 1) // 3) + abs(c % 3 - (t - 1) % 3) for c, t in enumerate(state) if t)


def bfs(problem):
    queue, parents = deque([problem.start]), {problem.start: None}
    while not problem.is_goal(state := queue.popleft()):
        for action, child, _ in problem.successors(state):
            if child not in parents:
                parents[child] = state, action
                queue.append(child)


def astar(problem):
    heap, ways, clock = [(0, 0, 0, 0, problem.start)], {problem.start: (0, None, None)}, 0
    while not problem.is_goal((entry := heappop(heap))[4]):
        _, _, _, g, state = entry
        if g == ways[state][0]:
            for action, child, cost in problem.successors(state):
                if (known := ways.get(child)) is None or g + cost < known[0]:
                    ways[child], h, clock = (g + cost, state, action), problem.heuristic(child), clock + 1
                    heappush(heap, (g + cost + h, h, clock, g + cost, child))

"""Tight hand-written searches, as a good Python programmer would write them for one problem.

Each takes `log`: None to record nothing, or three lists to fill with the rows of nodes, edges and expansions.
"""

import sqlite3
from collections import deque
from heapq import heappop, heappush
from math import sqrt

ROOT2 = sqrt(2)
SCHEMA = """
PRAGMA page_size = 16384;
CREATE TABLE nodes (run_id INTEGER, node INTEGER, state TEXT, state_id INTEGER, h REAL, is_goal BOOLEAN,
    PRIMARY KEY (run_id, node)) WITHOUT ROWID;
CREATE TABLE edges (run_id INTEGER, seq INTEGER, step INTEGER, src INTEGER, dst INTEGER, action TEXT, cost REAL,
    g REAL, outcome TEXT, PRIMARY KEY (run_id, seq)) WITHOUT ROWID;
CREATE TABLE expansions (run_id INTEGER, step INTEGER, node INTEGER, depth INTEGER, g REAL, f REAL,
    PRIMARY KEY (run_id, step)) WITHOUT ROWID;
"""
TABLES = ("nodes", "edges", "expansions")


def store_rows(path, log):
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA synchronous = NORMAL")
    with connection:
        for table, rows in zip(TABLES, log, strict=True):
            connection.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
    connection.close()


def blank_moves(side):
    steps = (("L", -1, 0), ("U", 0, -1), ("R", 1, 0), ("D", 0, 1))
    cells = [(cell % side, cell // side) for cell in range(side * side)]
    return [
        [(name, (y + dy) * side + x + dx) for name, dx, dy in steps if 0 <= x + dx < side and 0 <= y + dy < side]
        for x, y in cells
    ]


def puzzle_bfs(start, goal, log=None):
    """States are strings, so a move is one `translate` and a state is already its own text."""
    moves = blank_moves(3)
    swap = {tile: bytes.maketrans(b"0%c" % tile, b"%c0" % tile) for tile in b"12345678"}
    start, goal = start.encode(), goal.encode()
    queue = deque([start])
    if log is None:
        parents = {start: None}
        while queue:
            state = queue.popleft()
            if state == goal:
                break
            for _, cell in moves[state.index(48)]:
                child = state.translate(swap[state[cell]])
                if child not in parents:
                    parents[child] = state
                    queue.append(child)
        length, state = 0, goal
        while state := parents[state]:
            length += 1
        return length
    nodes, edges, expansions = log
    numbers, depths = {start: 0}, [0]
    nodes.append((1, 0, start.decode(), 0, 0, start == goal))
    while queue:
        state = queue.popleft()
        node = numbers[state]
        depth = depths[node]
        if state == goal:
            return depth
        step, g = node + 1, depth + 1
        expansions.append((1, step, node, depth, depth, depth))
        for action, cell in moves[state.index(48)]:
            child = state.translate(swap[state[cell]])
            number = numbers.get(child)
            if number is None:
                number = numbers[child] = len(depths)
                depths.append(g)
                queue.append(child)
                nodes.append((1, number, child.decode(), number, 0, int(child == goal)))
                edges.append((1, len(edges), step, node, number, action, 1, g, "new"))
            else:
                edges.append((1, len(edges), step, node, number, action, 1, g, "duplicate"))


def grid_adjacency(path):
    """(width, [(action, cell, cost), ...] by cell), made before the clock starts."""
    rows = path.read_text().split()[7:]
    width, height = len(rows[0]), len(rows)

    def free(x, y):
        return 0 <= x < width and 0 <= y < height and rows[y][x] in ".GS"

    steps = [
        ("N", 0, -1),
        ("E", 1, 0),
        ("S", 0, 1),
        ("W", -1, 0),
        ("NE", 1, -1),
        ("SE", 1, 1),
        ("SW", -1, 1),
        ("NW", -1, -1),
    ]
    return width, [
        [
            (name, (y + dy) * width + x + dx, ROOT2 if dx and dy else 1.0)
            for name, dx, dy in steps
            if free(x, y) and free(x + dx, y + dy) and free(x + dx, y) and free(x, y + dy)
        ]
        for y in range(height)
        for x in range(width)
    ]


def road_adjacency(path):
    lines = [line.split() for line in path.read_text().splitlines()]
    adjacency = [[] for _ in range(next(int(line[2]) for line in lines if line[0] == "p") + 1)]
    for _, source, target, cost in (line for line in lines if line[0] == "a"):
        adjacency[int(source)].append((target, int(target), float(cost)))
    return adjacency


def astar(adjacency, start, goal, width=None):
    """A* with the octile distance on a grid of this width; with no width, Dijkstra's algorithm."""
    best = [float("inf")] * len(adjacency)
    parents = [0] * len(adjacency)
    best[start], heap = 0.0, [(0.0, 0.0, 0.0, start) if width else (0.0, start)]
    if not width:
        while heap:
            g, state = heappop(heap)
            if state == goal:
                return g
            if g == best[state]:
                for _, child, cost in adjacency[state]:
                    cost += g
                    if cost < best[child]:
                        best[child], parents[child] = cost, state
                        heappush(heap, (cost, child))
    goal_y, goal_x = divmod(goal, width)
    while heap:
        _, _, g, state = heappop(heap)
        if state == goal:
            return g
        if g == best[state]:
            for _, child, cost in adjacency[state]:
                cost += g
                if cost < best[child] - 1e-9:
                    best[child], parents[child] = cost, state
                    dx, dy = abs(child % width - goal_x), abs(child // width - goal_y)
                    h = dx + (ROOT2 - 1) * dy if dx > dy else dy + (ROOT2 - 1) * dx
                    heappush(heap, (cost + h, h, cost, child))


def logged_astar(adjacency, start, goal, width, log):
    nodes, edges, expansions = log
    goal_y, goal_x = divmod(goal, width or 1)
    numbers, best, estimates = [-1] * len(adjacency), [0.0], [0.0]
    numbers[start], heap, step = 0, [(0.0, 0.0, 0.0, start, 0)], 0
    nodes.append((1, 0, str(start), 0, 0.0, 0))
    while heap:
        f, _, g, state, depth = heappop(heap)
        node = numbers[state]
        if state == goal:
            return g
        if g != best[node]:
            continue
        step += 1
        expansions.append((1, step, node, depth, g, f))
        for action, child, cost in adjacency[state]:
            reached, number = g + cost, numbers[child]
            if number < 0:
                number = numbers[child] = len(best)
                h, text = 0.0, action
                if width:
                    y, x = divmod(child, width)
                    dx, dy, text = abs(x - goal_x), abs(y - goal_y), f"{x},{y}"
                    h = dx + (ROOT2 - 1) * dy if dx > dy else dy + (ROOT2 - 1) * dx
                best.append(reached)
                estimates.append(h)
                nodes.append((1, number, text, number, h, int(child == goal)))
                outcome = "new"
            elif reached < best[number] - 1e-9:
                best[number], h, outcome = reached, estimates[number], "improved"
            else:
                edges.append((1, len(edges), step, node, number, action, cost, reached, "duplicate"))
                continue
            heappush(heap, (reached + h, h, reached, child, depth + 1))
            edges.append((1, len(edges), step, node, number, action, cost, reached, outcome))


def idastar(board):
    """The 15-puzzle to Korf's goal, with Manhattan distance kept up move by move. Returns the nodes generated."""
    distance = [[abs(tile // 4 - cell // 4) + abs(tile % 4 - cell % 4) for cell in range(16)] for tile in range(16)]
    near = [[cell for _, cell in sorted(moves, key=lambda move: "ULRD".index(move[0]))] for moves in blank_moves(4)]
    onward = [[[cell for cell in near[blank] if cell != last] for last in range(17)] for blank in range(16)]
    generated = 0

    def search(blank, last, h, room):
        nonlocal generated
        for cell in onward[blank][last]:
            generated += 1
            tile = board[cell]
            row = distance[tile]
            after = h + row[blank] - row[cell]
            if after < room:
                board[blank] = tile
                if not after or search(cell, blank, after, room - 1):
                    return True
                board[cell] = tile
        return False

    bound = h = sum(distance[tile][cell] for cell, tile in enumerate(board) if tile)
    blank = board.index(0)
    while not search(blank, 16, h, bound):
        bound += 2
    return generated


def tictactoe():
    """Negamax on bitboards, with no pruning. Returns the nodes generated."""
    lines = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
    won = [any(cells & line == line for line in lines) for cells in range(512)]
    free = [[1 << cell for cell in range(9) if not taken >> cell & 1] for taken in range(512)]
    generated = 0

    def search(mine, theirs):
        nonlocal generated
        most = -2
        for cell in free[mine | theirs]:
            generated += 1
            after = mine | cell
            value = 1 if won[after] else 0 if after | theirs == 511 else -search(theirs, after)
            if value > most:
                most = value
        return most

    search(0, 0)
    return generated


def connect4(depth):
    """Alpha-beta from the empty board, over the columns in order. Returns the nodes generated."""
    columns = [(1 << 7 * column, 32 << 7 * column) for column in range(7)]
    generated = 0

    def search(mine, taken, stones, alpha, beta):
        nonlocal generated
        for bottom, top in columns:
            if taken & top:
                continue
            generated += 1
            filled = taken | taken + bottom
            after = mine | filled ^ taken
            a, b, c, d = after & after >> 1, after & after >> 6, after & after >> 7, after & after >> 8
            if a & a >> 2 or b & b >> 12 or c & c >> 14 or d & d >> 16:
                value = (43 - stones) // 2
            else:
                value = 0 if stones + 1 == depth else -search(after ^ filled, filled, stones + 1, -beta, -alpha)
            if value > alpha:
                alpha = value
                if alpha >= beta:
                    break
        return alpha

    search(0, 0, 0, -99, 99)
    return generated

"""Nodes a second in summary mode. The Python searches generate the same nodes: on bitboards for the games, and with
an incremental heuristic for IDA*. OpenSpiel's rate is that of its Python alpha-beta over its C++ games, to depth 9. Our
game loop also keeps each node's bounds and the principal variation. Best of {ROUNDS}.
"""

from functools import partial
from unittest.mock import patch

import pyspiel
from open_spiel.python.algorithms import minimax

from benchmarks import baselines
from benchmarks.published import korf_instances, solve_korf
from benchmarks.timing import best, heading, row, scratch, times
from explorer import Explorer

ROUNDS = 3
KORF_INSTANCE = "61"


def open_spiel(name, depth):
    """Its alpha-beta, and the nodes that it visits, counted once outside the timing."""
    game = pyspiel.load_game(name)

    def search():
        minimax.alpha_beta_search(game, value_function=lambda state: 0, maximum_depth=depth)

    with patch.object(minimax, "_alpha_beta", wraps=minimax._alpha_beta) as counted:
        search()
    return search, counted.call_count - 1


def rates(name, ours, by_hand, peer=None):
    nodes = ours().generated
    assert by_hand() == nodes >= 500_000
    seconds = best({"ours": ours, "hand": by_hand}, ROUNDS)
    our_rate = nodes / seconds["ours"]

    def beside_ours(rate):
        return f"{rate / 1e6:.2f}M ({times(our_rate / rate)})"

    peer_cell = "–"
    if peer:
        search, peer_nodes = open_spiel(peer, 9)
        peer_cell = beside_ours(peer_nodes / best({peer: search}, ROUNDS)[peer])
    return row(name, f"{nodes:,}", f"{our_rate / 1e6:.1f}M", beside_ours(nodes / seconds["hand"]), peer_cell)


def measure():
    yield heading("search", "nodes", "ours", "Python", "OpenSpiel")
    with scratch() as folder, Explorer(folder / "runs.db") as explorer:
        minimax_search = partial(explorer.run, "tictactoe", "minimax", record="summary")
        yield rates("tic-tac-toe, the whole tree", minimax_search, baselines.tictactoe, "tic_tac_toe")
        alpha_beta = partial(explorer.run, "connect4", depth=11, ordering="natural", record="summary")
        yield rates("Connect Four, alpha-beta to depth 11", alpha_beta, lambda: baselines.connect4(11), "connect_four")
        puzzle = korf_instances()[KORF_INSTANCE]
        yield rates(
            f"IDA*, Manhattan, Korf's 15-puzzle {KORF_INSTANCE}",
            lambda: solve_korf(explorer, puzzle, "manhattan"),
            lambda: baselines.idastar(list(map(int, puzzle["tiles"].split()))),
        )

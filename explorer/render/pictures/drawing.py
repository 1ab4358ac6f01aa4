"""Picks the picture that fits a run, and writes it."""

import os
import tempfile
from base64 import b64encode
from html import escape
from pathlib import Path

from explorer.analysis.phrasing import counted
from explorer.analysis.replay.games import game_tree
from explorer.analysis.replay.search_tree import search_tree
from explorer.errors import InputError
from explorer.formats.registry import PICTURES
from explorer.formats.stored import known_map, known_roads
from explorer.formats.text.output import drafted, protect_inputs, suffix_of
from explorer.store.traces.reader import TraceReader

LARGEST_TREE = 5000
_SHOWN_AS = {".svg": "image/svg+xml", ".png": "image/png"}


class Picture(str):
    """A note on what was drawn. A notebook shows the picture above it."""

    image: bytes | None = None
    """None for a file that a browser cannot show."""
    media_type: str | None = None

    def _repr_html_(self) -> str | None:
        if self.image is None:
            return None
        source = f"data:{self.media_type};base64,{b64encode(self.image).decode()}"
        return f'<img alt="The search" style="max-width:100%;background:#fff" src="{source}"><p>{escape(self)}</p>'


def picture(
    reader: TraceReader,
    path: str | os.PathLike[str] | None,
    max_nodes: int,
    iteration: int | None,
    duplicates: bool,
    tree: bool,
) -> Picture:
    """With no path, it leaves no file."""
    if path is None:
        with tempfile.TemporaryDirectory() as folder:
            return picture(reader, Path(folder, "search.svg"), max_nodes, iteration, duplicates, tree)
    drawn = Picture(_draw(reader, path, max_nodes, iteration, duplicates, tree))
    if (media_type := _SHOWN_AS.get(suffix_of(path, PICTURES))) and (file := Path(path).expanduser()).is_file():
        drawn.image, drawn.media_type = file.read_bytes(), media_type
    return drawn


def _draw(
    reader: TraceReader,
    path: str | os.PathLike[str],
    max_nodes: int,
    iteration: int | None,
    duplicates: bool,
    tree: bool,
) -> str:
    """Returns a sentence on what was drawn."""
    run, suffix = reader.record, suffix_of(path, PICTURES)
    if max_nodes > LARGEST_TREE:
        raise InputError(f"--max-nodes is at most {LARGEST_TREE:,}; a larger tree cannot be read")
    if not run.nodes:
        raise InputError(f"run {run.id} recorded no nodes to draw")
    protect_inputs(path, [run])
    with drafted(path) as draft:
        if not tree and suffix != ".dot" and (backdrop := known_map(reader.store, run)):
            from explorer.analysis.replay.grid_view import grid_view
            from explorer.render.pictures.map_drawing import draw_map

            draw_map(run, grid_view(reader, backdrop), draft)
            return "The map is coloured by the order of expansion."
        if not tree and suffix != ".dot" and (roads := known_roads(reader.store, run)):
            from explorer.render.pictures.road_drawing import draw_roads

            draw_roads(reader, roads, draft)
            return "The roads are coloured by the order of expansion."
        from explorer.render.pictures.game_drawing import game_graph
        from explorer.render.pictures.tree_drawing import fold_note, save_graph, search_graph

        found = game_tree(reader, max_nodes) if run.is_game else search_tree(reader, max_nodes, iteration, duplicates)
        save_graph((game_graph if run.is_game else search_graph)(run, found), draft, suffix)
        return fold_note(found) or f"The tree has {counted(len(found.branches), 'node')}."

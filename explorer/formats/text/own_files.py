"""Tells a file that Search Explorer wrote from someone's own work, which no output may replace.

Each output carries one mark, as a comment that does not show. JSON has no comments, so it is known by its first record.
"""

from pathlib import Path
from zlib import crc32

_MARK = b"Written by Search Explorer"
_LAST_LINES = {
    **dict.fromkeys((".md", ".svg", ".html", ".graphml"), b"<!-- " + _MARK + b" -->"),
    **dict.fromkeys((".yaml", ".yml"), b"# " + _MARK),
    ".dot": b"// " + _MARK,
    ".tex": b"% " + _MARK,
}
_PDF_COMMENT, _PNG_COMMENT = b"%" + _MARK, b"tEXtComment\0" + _MARK
_JSON_LINES_START = b'{"event": "run", "rows": true'
_INSIDE = {
    ".pdf": _PDF_COMMENT,
    ".png": _PNG_COMMENT,
    ".json": b'"type": "source", "id": 1, "pId": null, "state": ',
}
_LOOKED_AT = 2**18  # bytes at each end
_PNG_HEADER = 33  # bytes: the signature and the IHDR chunk, which must come first


def _ending(path: Path) -> str:
    return "." + path.name.lower().rpartition(".")[2]


def is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_LOOKED_AT)
        file.seek(max(len(head), path.stat().st_size - _LOOKED_AT))
        ends, ending = head + file.read(), _ending(path)
    if ending in _LAST_LINES:
        return ends.rstrip().endswith(_LAST_LINES[ending])
    if ending == ".jsonl":
        return ends.startswith(_JSON_LINES_START)
    return ending in _INSIDE and _INSIDE[ending] in ends


def mark_as_ours(path: Path) -> None:
    ending = _ending(path)
    if ending in _LAST_LINES:
        with path.open("ab") as file:
            file.write(b"\n" + _LAST_LINES[ending] + b"\n")
    elif ending == ".pdf":  # nothing after the table of offsets is counted by it
        body, keyword, end = path.read_bytes().rpartition(b"startxref")
        path.write_bytes(body + _PDF_COMMENT + b"\n" + keyword + end)
    elif ending == ".png":  # a chunk's length leaves out the four letters of its type
        chunk = (len(_PNG_COMMENT) - 4).to_bytes(4) + _PNG_COMMENT + crc32(_PNG_COMMENT).to_bytes(4)
        content = path.read_bytes()
        path.write_bytes(content[:_PNG_HEADER] + chunk + content[_PNG_HEADER:])

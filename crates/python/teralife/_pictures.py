"""Pictures that a notebook shows."""

import base64
import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from . import _arguments as checked
from . import _native
from ._arguments import Path
from ._options import Options
from .errors import Error, InvalidValueError

# The most kinds that a table shows at each of its ends, and the most pixels along a side of an object.
_ROWS_AT_EACH_END = 20
_OBJECT_SIDE = 56


def _image_tag(kind: str, data: bytes, description: str) -> str:
    return f'<img src="data:image/{kind};base64,{base64.b64encode(data).decode()}" alt="{html.escape(description)}">'


def save(data: bytes, path: Path, *extensions: str) -> None:
    name = checked.path("path", path)
    if not name.lower().endswith(extensions):
        raise InvalidValueError(f"the name of this file has to end in {extensions[0]}, and {name!r} does not")
    _native.write_file(name, data)


@dataclass(frozen=True)
class Picture:
    """A picture of a board. `png` is its bytes."""

    png: bytes = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes the picture as a PNG."""
        save(self.png, path, ".png")

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(frozen=True)
class Animation:
    """An animation of a run. `gif` is its bytes."""

    gif: bytes = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes the animation as a GIF."""
        save(self.gif, path, ".gif")

    def _repr_html_(self) -> str:
        return _image_tag("gif", self.gif, "An animation of a run")


@lru_cache(1024)
def _drawn(apgcode: str, rule: str | None, rule_path: tuple[str, ...]) -> str:
    """An object's picture. What grows for ever has a code that holds no cells, and gets none."""
    try:
        board = _native.Board.named(None, Options(rule=rule, rule_path=rule_path, engine="cpu"), apgcode)
        return _image_tag("png", board.png(None, None, _OBJECT_SIDE), apgcode)
    except Error:
        return ""


def objects_table(
    kinds: Sequence[tuple[str, str | None, int]], rule: str | None, rule_path: tuple[str, ...], caption: str
) -> str:
    """A table in HTML of each apgcode, name and count, with the commonest and the rarest kinds drawn."""
    total = sum(count for _, _, count in kinds)

    def row(apgcode: str, name: str | None, count: int) -> str:
        texts = [name or "", f"{count:,}", f"{count / total:.4%}", apgcode]
        cells = [_drawn(apgcode, rule, rule_path), *map(html.escape, texts)]
        return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"

    hidden = len(kinds) - 2 * _ROWS_AT_EACH_END
    shown = [*kinds[:_ROWS_AT_EACH_END], *kinds[-_ROWS_AT_EACH_END:]] if hidden > 1 else kinds
    rows = [row(*kind) for kind in shown]
    if hidden > 1:
        rows.insert(_ROWS_AT_EACH_END, f'<tr><td colspan="5">{hidden:,} more kinds</td></tr>')
    heading = "".join(f"<th>{word}</th>" for word in ("", "name", "count", "share", "apgcode"))
    return f"<table><caption>{html.escape(caption)}</caption><tr>{heading}</tr>{''.join(rows)}</table>"

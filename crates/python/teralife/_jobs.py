"""The calls that need no `Board`."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as checked
from . import _native
from ._arguments import Path, Size
from ._board import Board
from ._options import Edges, Engine, Options
from ._results import Haul, SurveyRow, reported
from ._waiting import QUICK, Progress, waited
from .errors import InvalidTypeError, InvalidValueError, RuleError


def _boards(batch: ArrayLike) -> NDArray[np.uint8]:
    # NumPy would take a Board's cells, and drop its rule and edges.
    parts: Sequence[object] = batch if isinstance(batch, list | tuple) else [batch]
    if any(isinstance(part, Board) for part in parts):
        raise InvalidTypeError("teralife.step takes arrays; call a Board's own step(), or give its to_array()")
    states = checked.states("batch", batch)
    if states.ndim < 2:
        raise InvalidValueError(f"batch has to be [board, row, column], and its shape is {states.shape}")
    if 0 in states.shape[-2:]:
        raise InvalidValueError(f"a board has at least one cell, and the shape of batch is {states.shape}")
    return states


def _rules(rule: str | Iterable[str], boards: int) -> list[str]:
    if isinstance(rule, set | frozenset):
        raise InvalidTypeError("a set has no order, so it cannot say which board each rule is for")
    rules = checked.texts("rule", rule)
    if not isinstance(rule, str) and len(rules) != boards:
        raise InvalidValueError(f"there are {boards} boards and {len(rules)} rules; give one string, or one for each")
    for text in rules:
        if ":" in text:
            raise RuleError(
                f"{text!r} has a suffix, but a batch has its array's size, and its edges are given by edges="
            )
    return rules


def step(
    batch: ArrayLike,
    generations: int = 1,
    rule: str | Iterable[str] = "B3/S23",
    edges: Literal["wrap", "dead", "klein", "cross", "sphere"] = "wrap",
    *,
    out: NDArray[np.uint8] | None = None,
    engine: Engine = "auto",
    threads: int | None = None,
    adapter: str | None = None,
    rule_path: Path | Sequence[Path] = (),
    progress: Progress = False,
) -> NDArray[np.uint8]:
    """Steps a batch of boards, [board, row, column], and gives a new array of the same shape.

    There is one `rule` for all the boards, or one for each. A single board, [row, column], is taken too, and so are
    more axes before those two.

    With `out`, a uint8 array of that shape in C order, the result goes there. That spares a loop the cost of new memory.
    After an exception, some boards of `out` may have been written, unless it is `batch` itself.
    """
    before = _boards(batch)
    boards = before[..., 0, 0].size
    generations = checked.integer("generations", generations)
    options = Options(edges=edges, engine=engine, threads=threads, adapter=adapter, rule_path=rule_path)
    rules = _rules(rule, boards)
    if out is not None:
        checked.output("out", out, before.shape)
    after = checked.new_states(before.shape) if out is None or np.may_share_memory(before, out) else out
    arguments = (options, (before.shape[-1], before.shape[-2]), rules, generations, before, after)
    is_quick = (generations + 1) * max(before.size, boards * _native.LEAST_CELLS) <= QUICK
    if is_quick and engine in ("auto", "cpu") and not (progress or adapter):
        _native.step(None, *arguments)
    else:
        waited(progress, _native.step, *arguments)
    if out is None or out is after:
        return after
    out[...] = after
    return out


def search(
    soups: int,
    root: str | None = None,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    *,
    output: Path | None = None,
    engine: Engine = "auto",
    threads: int | None = None,
    adapter: str | None = None,
    rule_path: Path | Sequence[Path] = (),
    progress: Progress = False,
) -> Haul:
    """Runs so many of Catagolue's soups to their end, and counts what they leave.

    Soup i has the id `root` followed by i, which `Board.hashsoup` takes. By default the root is a fresh one. With an
    `output`, the haul is kept in that file, and a search that was interrupted goes on from it.
    """
    options = Options(
        rule=rule, symmetry=symmetry, engine=engine, threads=threads, adapter=adapter, rule_path=rule_path
    )
    root = None if root is None else checked.text("root", root)
    output = None if output is None else checked.path("output", output)
    report = waited(progress, _native.search, options, checked.integer("soups", soups), root, output)
    return reported(Haul, report, options.rule_path)


def survey(
    rules: str | Iterable[str] = "all",
    size: Size = 64,
    generations: int = 100,
    *,
    density: float = 0.5,
    seed: int = 1,
    edges: Edges = "wrap",
    engine: Engine = "auto",
    threads: int | None = None,
    adapter: str | None = None,
    rule_path: Path | Sequence[Path] = (),
    progress: Progress = False,
) -> list[SurveyRow]:
    """Runs one soup under each of the `rules`, and says what it has become. "all" is the 262,144 Life-like rules."""
    options = Options(
        size=size,
        density=density,
        seed=seed,
        edges=edges,
        engine=engine,
        threads=threads,
        adapter=adapter,
        rule_path=rule_path,
    )
    generations = checked.integer("generations", generations, most=2**31)
    texts = checked.texts("rules", rules)
    rows = waited(progress, _native.survey, options, None if texts == ["all"] else texts, generations)
    return [SurveyRow(*row) for row in rows]

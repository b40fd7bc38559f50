"""`Board`, which is the native board with its arguments checked and its long calls waited for."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Concatenate, Literal, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments as checked
from . import _native
from ._arguments import Path, Size
from ._options import Edges, Engine, Options
from ._pictures import Animation, Picture
from ._results import Bounds, Census, Identification, Stable, reported
from ._waiting import QUICK, Arguments, Progress, Result, waited
from .errors import DeviceError, InvalidTypeError, InvalidValueError, OutsideBoardError

# The generations that stand for a call which may take long on any board.
_LONG = checked.MOST_COUNT
# By default an animation has at most this many frames after its first.
_FRAMES = 200


class BoardOptions(TypedDict, total=False):
    """What every way to make a board also takes."""

    max_size: Size | None
    rule_path: Path | Sequence[Path]
    threads: int | None
    adapter: str | None


class PatternOptions(BoardOptions, total=False):
    """What every way to read a pattern also takes."""

    size: Size | None
    crop: bool


class Board:
    """A grid of cells under a rule.

    Coordinates are Golly's: y points down, and the top-left cell of a bounded board is (-(width // 2), -(height // 2)).
    `board[y, x]` reads and writes a cell, and `board[top:bottom, left:right]` a rectangle, in those coordinates.

    Every way to make a board takes these, except that `hashsoup` is always on the plane:

    - `rule`: in any of Golly's notations, or by name. `rule_path` has folders in which to look for `.rule` files.
    - `edges`: "wrap", "dead", "klein", "cross", "sphere", or "grow" for the infinite plane. A run on the plane stops
      with `OutOfRoomError` before the cells' box would pass `max_size`.
    - `engine`: "auto", "gpu", "cpu", "hashlife" or "reference". `threads` limits the CPU's, and `adapter` is a part of
      a GPU's name.

    A long call takes `progress`: True for a bar, or a function that is given the share that is done.
    """

    __slots__ = ("__weakref__", "_held", "_options")
    # Python would otherwise iterate by trying indices.
    __iter__ = None
    _held: _native.Board
    _options: Options

    def __init__(
        self,
        size: Size | None = None,
        rule: str = "B3/S23",
        edges: Edges | None = None,
        engine: Engine = "auto",
        **options: Unpack[BoardOptions],
    ) -> None:
        """Makes a board of dead cells: the infinite plane, or of a `size`, which is a side or (width, height).

        By default the edges of a board with a size wrap.
        """
        if size is None and edges not in (None, "grow"):
            raise InvalidValueError(f"a board whose edges are {edges!r} needs a size")
        if size is None and ":" not in checked.text("rule", rule):
            size, edges = 1, "grow"
        self._options = _chosen(options, size=size, rule=rule, edges=edges, engine=engine).wrapped_by_default()
        self._held = self._made(_native.Board.empty, self._options)._held

    @classmethod
    def _of(cls, native: _native.Board, options: Options) -> "Board":
        board = cls.__new__(cls)
        board._held = native
        board._options = options
        return board

    @classmethod
    def _made(
        cls, make: Callable[..., _native.Board], options: Options, *source: object, progress: Progress = False
    ) -> "Board":
        native = waited(progress, make, options, *source)
        for notice in native.notices(None):
            warnings.warn(notice, stacklevel=3)
        return cls._of(native, options)

    @classmethod
    def soup(
        cls,
        size: Size,
        density: float = 0.5,
        seed: int | None = None,
        rule: str = "B3/S23",
        edges: Edges | None = None,
        engine: Engine = "auto",
        *,
        symmetry: str = "none",
        progress: Progress = False,
        **options: Unpack[BoardOptions],
    ) -> "Board":
        """Makes random cells, the same for a `seed` as the command line's. By default the seed is fresh and the edges wrap.

        `symmetry` is "mirror-x", "mirror-y", "mirror-xy", "rotate-180", "rotate-90", "diagonal", "diagonals", "full",
        or one of Catagolue's, such as "D8_1".
        """
        chosen = _chosen(
            options, size=size, density=density, seed=seed, rule=rule, edges=edges, engine=engine, symmetry=symmetry
        )
        return cls._made(_native.Board.soup, chosen.wrapped_by_default(), progress=progress)

    @classmethod
    def from_array(
        cls,
        cells: ArrayLike,
        rule: str = "B3/S23",
        edges: Edges | None = None,
        engine: Engine = "auto",
        **options: Unpack[BoardOptions],
    ) -> "Board":
        """Makes a board of the states in `cells`, [row, column], centred on (0, 0). By default the edges wrap."""
        states = checked.rows("cells", cells)
        height, width = states.shape
        board = cls((width, height), rule, edges, engine, **options)
        board._write(-(width // 2), -(height // 2), states)
        return board

    @classmethod
    def open(
        cls,
        path: Path,
        rule: str | None = None,
        edges: Edges | None = None,
        engine: Engine = "auto",
        *,
        progress: Progress = False,
        **options: Unpack[PatternOptions],
    ) -> "Board":
        """Opens a pattern file of any format.

        An argument wins over what the file says. With no bounds from either, it is on the infinite plane. `size` gives
        it a bounded board, by default with dead edges; other `edges` with no size leave 512 cells round the pattern.
        With `crop`, cells that do not fit are dropped and are no error.
        """
        chosen = _chosen(options, PatternOptions, rule=rule, edges=edges, engine=engine)
        return cls._made(_native.Board.open, chosen, checked.path("path", path), progress=progress)

    @classmethod
    def from_text(
        cls,
        text: str | bytes,
        rule: str | None = None,
        edges: Edges | None = None,
        engine: Engine = "auto",
        **options: Unpack[PatternOptions],
    ) -> "Board":
        """Like `open`, for what a file would hold: RLE, plain text, an apgcode or any other format."""
        chosen = _chosen(options, PatternOptions, rule=rule, edges=edges, engine=engine)
        return cls._made(
            _native.Board.from_text, chosen, text if isinstance(text, bytes) else checked.text("text", text)
        )

    @classmethod
    def named(
        cls,
        name: str,
        rule: str | None = None,
        edges: Edges | None = None,
        engine: Engine = "auto",
        **options: Unpack[PatternOptions],
    ) -> "Board":
        """Like `open`, for an apgcode such as "xq4_153", or a name such as "acorn" or any that a census gives."""
        chosen = _chosen(options, PatternOptions, rule=rule, edges=edges, engine=engine)
        return cls._made(_native.Board.named, chosen, checked.text("name", name))

    @classmethod
    def hashsoup(
        cls,
        id: str,
        symmetry: str = "C1",
        rule: str = "B3/S23",
        engine: Engine = "auto",
        **options: Unpack[BoardOptions],
    ) -> "Board":
        """Makes the soup that has this id on Catagolue and in `search`, on the infinite plane."""
        chosen = _chosen(options, rule=rule, symmetry=symmetry, engine=engine)
        return cls._made(_native.Board.hashsoup, chosen, checked.text("id", id))

    def _is_quick(self, generations: int) -> bool:
        cost = self._held.cost(generations)
        return cost is not None and cost <= QUICK

    def _call(
        self,
        generations: int,
        progress: Progress,
        call: Callable[Concatenate[_native.Progress | None, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """Makes a native call that costs about as much as stepping so many `generations`."""
        if not progress and self._is_quick(generations):
            return call(None, *arguments, **named)
        return waited(progress, call, *arguments, **named)

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._call(0, False, self._held.generation)

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self._call(1, False, self._held.population)

    @property
    def bounding_box(self) -> Bounds | None:
        """The smallest rectangle that holds every cell that is not dead, if there are any."""
        box = self._call(1, False, self._held.bounding_box)
        return None if box is None else Bounds(*box)

    @property
    def bounds(self) -> Bounds:
        """The rectangle that `to_array` gives: a bounded board whole, and on the plane the cells' box."""
        return Bounds(*self._call(1, False, self._held.bounds))

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns of the array that `to_array` gives."""
        _, _, width, height = self.bounds
        return height, width

    @property
    def digest(self) -> str:
        """A hash of the cells' states and places, and of a bounded board's size. `teralife run` gives the same."""
        return self._call(1, False, self._held.digest)

    @property
    def rule(self) -> str:
        """The rule, in Golly's notation. Setting it is as `set_rule`."""
        return self._call(0, False, self._held.rule)

    @rule.setter
    def rule(self, rule: str) -> None:
        self.set_rule(rule)

    def set_rule(self, rule: str, *, force: bool = False) -> None:
        """Changes the rule. Cells in a state that it lacks are an error, or with `force` they die."""
        folders = checked.paths("rule_path", self._options.rule_path)
        self._call(_LONG, False, self._held.set_rule, checked.text("rule", rule), folders, bool(force))

    @property
    def states(self) -> int:
        """The number of states that the rule has. State 0 is dead."""
        return self._call(0, False, self._held.states)

    @property
    def edges(self) -> str:
        """The kind of edges. A shift, or which sides are twisted, is in the rule's suffix that `to_text` writes."""
        return self._call(0, False, self._held.edges)

    @property
    def engine(self) -> str:
        """The engine that steps the board now."""
        return self._call(0, False, self._held.engine)

    @property
    def seed(self) -> int | None:
        """The seed, if the board started from a soup."""
        return self._call(0, False, self._held.seed)

    @property
    def max_size(self) -> tuple[int, int] | None:
        """The most that the box of a growing board's cells may be, if there is a limit. Raise it to go on."""
        return self._call(0, False, self._held.max_size)

    @max_size.setter
    def max_size(self, size: Size) -> None:
        self._call(_LONG, False, self._held.set_max_size, checked.size("max_size", size))

    def step(self, generations: int = 1, *, progress: Progress = False) -> None:
        """Steps so many generations. After Ctrl+C or `OutOfRoomError`, the board is at a whole generation."""
        generations = checked.integer("generations", generations)
        self._call(generations, progress, self._held.step, generations)

    def run_until_stable(self, limit: int = _native.SETTLE_LIMIT, *, progress: Progress = False) -> Stable | None:
        """Steps until the whole board dies or repeats, or gives None after `limit` generations.

        A glider that flies off never repeats. `census(settle=True)` allows for that.
        """
        stable = waited(progress, self._held.run_until_stable, checked.integer("limit", limit))
        return None if stable is None else Stable(*stable)

    def populations(self, generations: int, every: int = 1, *, progress: Progress = False) -> NDArray[np.int64]:
        """Steps so many generations, and gives the population at the start, after `every` so many, and at the end.

        If a population passes 2^63, the array holds Python's own integers.
        """
        arguments = checked.integer("generations", generations), checked.integer("every", every, 1)
        populations = waited(progress, self._held.populations, *arguments)
        return np.array(populations, np.int64 if max(populations) < 2**63 else object)

    def _read(self, region: tuple[int, int, int, int] | None) -> NDArray[np.uint8]:
        is_large = region is not None and region[2] * region[3] > QUICK
        states, (_, _, width, height) = self._call(_LONG if is_large else 1, False, self._held.read, region)
        return states.reshape(height, width)

    def _write(self, x: int, y: int, states: NDArray[np.uint8]) -> None:
        self._call(_LONG if states.size > QUICK else 1, False, self._held.write, x, y, states)

    def to_array(self) -> NDArray[np.uint8]:
        """A copy of the states, [row, column]: a bounded board whole, and on the plane the cells' box."""
        return self._read(None)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InvalidValueError("a board's cells can only be copied")
        return np.asarray(self.to_array(), dtype)

    def live_cells(self) -> NDArray[np.int64]:
        """A row of x, y and state for each cell that is not dead, in reading order."""
        return self._call(16, False, self._held.live_cells).reshape(-1, 3)

    def _region(self, key: object) -> tuple[Bounds, tuple[int | slice, ...]]:
        """The rectangle that an index means, and the index that drops the axes for which it has a single number."""
        if not isinstance(key, tuple) or len(key) != 2:
            raise InvalidTypeError("a board takes two indices or slices: board[y, x]")
        is_open = any(isinstance(part, slice) and None in (part.start, part.stop) for part in key)
        whole = self.bounds if is_open else Bounds(0, 0, 0, 0)
        y, height = _span("y", key[0], whole.y, whole.height)
        x, width = _span("x", key[1], whole.x, whole.width)
        region = Bounds(x, y, width, height)
        if width and height and not self._call(0, False, self._held.reaches, region):
            x, y, width, height = self.bounds
            raise OutsideBoardError(f"{region} leaves the board, which is board[{y}:{y + height}, {x}:{x + width}]")
        return region, tuple(slice(None) if isinstance(part, slice) else 0 for part in key)

    @overload
    def __getitem__(self, key: tuple[int, int]) -> int: ...
    @overload
    def __getitem__(self, key: tuple[slice, int | slice] | tuple[int, slice]) -> NDArray[np.uint8]: ...
    def __getitem__(self, key: tuple[int | slice, int | slice]) -> int | NDArray[np.uint8]:
        region, axes = self._region(key)
        states = self._read(region)[axes]
        return states if states.ndim else int(states)

    def __setitem__(self, key: tuple[int | slice, int | slice], cells: ArrayLike) -> None:
        region, axes = self._region(key)
        given = checked.states("cells", cells)
        if given.ndim == 0 and given == 0:
            return self._call(1, False, self._held.clear, region)
        states = checked.new_states((region.height, region.width))
        try:
            states[axes] = given
        except ValueError:
            raise InvalidValueError(f"cells of shape {given.shape} do not fill {states[axes].shape}") from None
        self._write(region.x, region.y, states)

    def paste(
        self,
        pattern: "Board | ArrayLike",
        x: int = 0,
        y: int = 0,
        *,
        turns: int = 0,
        flip: Literal["x", "y"] | None = None,
        replace: bool = False,
    ) -> None:
        """Puts down a board's `bounds` or an array, with the top-left corner at (x, y).

        The pattern is first flipped, left to right by "x" or top to bottom by "y", and then given so many quarter
        `turns` clockwise. Its dead cells leave the board as it is, unless `replace` is given.
        """
        corner = checked.coordinate("x", x), checked.coordinate("y", y)
        if flip not in (None, "x", "y"):
            raise InvalidValueError(f'flip has to be "x", "y" or None, and not {flip!r}')
        quarters = checked.integer("the number of quarter turns", turns, -4, 4) % 4
        if isinstance(pattern, Board):
            is_small = pattern._is_quick(1)
            clipping = pattern._call(1, False, pattern._held.clipping)
        else:
            states = checked.rows("pattern", pattern)
            is_small = states.size <= QUICK
            clipping = self._call(0 if is_small else _LONG, False, _native.Clipping.from_array, states)
        orientation = flip == "x", flip == "y", quarters
        self._call(1 if is_small else _LONG, False, self._held.paste, clipping, corner, orientation, bool(replace))

    def copy(self) -> "Board":
        """Another board with the same cells, rule, edges and generation."""
        return self._of(self._call(_LONG, False, self._held.copy), self._options)

    def __copy__(self) -> "Board":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Board":
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """The cells are a `.tlife` snapshot, which every later release opens."""
        kept = {name: getattr(self._options, name) for name in ("engine", "threads", "adapter", "rule_path")}
        return {"snapshot": self._call(16, False, self._held.to_bytes, "tlife"), "max_size": self.max_size, **kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._options = Options(**{name: value for name, value in state.items() if name != "snapshot"})
        try:
            self._held = waited(False, _native.Board.from_text, self._options, state["snapshot"])
        except DeviceError as cause:
            # No cell depends on the engine, and multiprocessing waits for ever for a task that it cannot unpickle.
            warnings.warn(f"the CPU takes the board: {cause}", stacklevel=2)
            self.__setstate__({**state, "engine": "cpu", "adapter": None})

    def save(self, path: Path, *, force: bool = False, progress: Progress = False) -> None:
        """Writes the board in the format of the extension: .rle, .mc, .tlife, .cells, .lif or .png, and any with .gz.

        It warns if the format drops the rule, or a part of the file that the board was opened from. It takes `force` to
        replace that file at such a loss.
        """
        for loss in waited(progress, self._held.save, checked.path("path", path), bool(force)):
            warnings.warn(loss, stacklevel=2)

    def to_text(self, format: Literal["rle", "mc", "cells", "lif"] = "rle") -> str:
        """The text that a file of this format would have."""
        if format not in ("rle", "mc", "cells", "lif"):
            raise InvalidValueError(f'format has to be "rle", "mc", "cells" or "lif", and not {format!r}')
        return self._call(16, False, self._held.to_bytes, format).decode()

    def census(self, settle: bool = False, limit: int = _native.SETTLE_LIMIT, *, progress: Progress = False) -> Census:
        """Names and counts the objects on the board.

        With `settle`, the board is first stepped until nothing will happen any more but what is counted, or for at
        most `limit` generations.
        """
        report = waited(progress, self._held.census, checked.integer("limit", limit) if settle else None)
        return reported(Census, report, self._options.rule_path)

    def identify(self, limit: int = _native.IDENTIFY_LIMIT, *, progress: Progress = False) -> Identification:
        """Finds what the cells are as one pattern on the plane, by running a copy for at most `limit` generations."""
        report = waited(progress, self._held.identify, checked.integer("limit", limit))
        return reported(Identification, report, self._options.rule_path)

    def picture(self, region: Sequence[int] | None = None, pixels: int = 512) -> Picture:
        """Draws the board, or a `region` (x, y, width, height) of it, at most so many `pixels` across and down."""
        return Picture(waited(False, self._held.png, *_view(region, pixels)))

    def animate(
        self,
        generations: int = 100,
        every: int | None = None,
        *,
        fps: float = 20,
        region: Sequence[int] | None = None,
        pixels: int = 512,
        progress: Progress = False,
    ) -> Animation:
        """Films a copy of the board for so many generations, as `picture` draws it.

        There is a frame after `every` so many generations, and by default at most 200 after the first.
        """
        generations = checked.integer("generations", generations)
        every = max(-(-generations // _FRAMES), 1) if every is None else checked.integer("every", every, 1)
        timing = generations, every, checked.number("fps", fps, 0.01, 50)
        return Animation(waited(progress, self._held.gif, timing, *_view(region, pixels)))

    def _repr_png_(self) -> bytes:
        return self.picture().png

    def __repr__(self) -> str:
        _, _, width, height = self.bounds
        shape = f"{width}x{height}, edges {self.edges}"
        return f"<Board {self.rule}, {shape}, generation {self.generation:,}, population {self.population:,}>"


def _chosen(more: Mapping[str, Any], allowed: type = BoardOptions, **named: Any) -> Options:
    """The options of a new board. Those in `more` have to be among the `allowed`."""
    for name in more.keys() - allowed.__annotations__.keys():
        raise InvalidTypeError(f"there is no argument {name!r} here")
    return Options(**named, **more)


def _span(name: str, index: Any, first: int, length: int) -> tuple[int, int]:
    """The start and the length of an index along an axis, on which the board has that `first` place and `length`."""
    if not isinstance(index, slice):
        return checked.coordinate(name, index), 1
    if index.step not in (None, 1):
        raise InvalidValueError("a slice of a board has no step")
    start = first if index.start is None else checked.coordinate(name, index.start)
    stop = first + length if index.stop is None else checked.coordinate(name, index.stop)
    return start, max(stop - start, 0)


def _view(region: Sequence[int] | None, pixels: int) -> tuple[tuple[int, int, int, int] | None, int]:
    return None if region is None else checked.rectangle("region", region), checked.integer("pixels", pixels, 1, 4096)

"""Turns what callers give into what the native module takes, or raises an error that names the argument."""

import numbers
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InvalidTypeError, InvalidValueError, OutOfMemoryError

Size = SupportsIndex | Sequence[SupportsIndex]
Path = str | os.PathLike[str]

MOST_COUNT = 2**64 - 1
MOST_COORDINATE = 2**61
_CELLS_AT_ONCE = 1 << 21


def _wrong_type(name: str, wanted: str, value: object) -> InvalidTypeError:
    return InvalidTypeError(f"{name} has to be {wanted}, and not {type(value).__name__}")


def integer(name: str, value: SupportsIndex, least: int = 0, most: int = MOST_COUNT) -> int:
    """A float counts if it is whole, so that 1e6 can be written."""
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        raise _wrong_type(name, "an integer", value) from None
    if not least <= number <= most:
        limit = f"at least {least}" if number < least else f"at most {most}"
        raise InvalidValueError(f"{name} has to be {limit}")
    return number


def coordinate(name: str, value: SupportsIndex) -> int:
    return integer(name, value, -MOST_COORDINATE, MOST_COORDINATE + 1)


def number(name: str, value: float, least: float, most: float) -> float:
    if not isinstance(value, numbers.Real):
        raise _wrong_type(name, "a number", value)
    if not least <= value <= most:
        raise InvalidValueError(f"{name} has to be from {least} to {most}, and not {value}")
    return float(value)


def text(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise _wrong_type(name, "a string", value)
    # A lone surrogate has no UTF-8, and would fail with no word of where it was.
    return value if value.isascii() else value.encode(errors="replace").decode()


def texts(name: str, values: str | Iterable[str]) -> list[str]:
    if isinstance(values, str):
        return [text(name, values)]
    if not isinstance(values, Iterable) or isinstance(values, bytes):
        raise _wrong_type(name, "a string or several", values)
    each = f"each item of {name}"
    return [text(each, value) for value in values]


def path(name: str, value: Path) -> str:
    if not isinstance(value, str | bytes | os.PathLike):
        raise _wrong_type(name, "a path", value)
    return os.path.expanduser(os.fsdecode(value))


def paths(name: str, values: Path | Sequence[Path]) -> list[str]:
    several = values if isinstance(values, Sequence) and not isinstance(values, str) else [values]
    return [path(name, value) for value in several]


def size(name: str, value: Size) -> tuple[int, int]:
    """A width and a height, or one side for both."""
    if isinstance(value, str):
        raise _wrong_type(name, "a side or (width, height)", value)
    sides = list(value) if isinstance(value, Sequence) or np.ndim(value) else [value, value]  # type: ignore[arg-type]
    if len(sides) != 2:
        raise InvalidValueError(f"{name} has to be a side or (width, height), and not {value!r}")
    return integer(f"the width in {name}", sides[0], 1), integer(f"the height in {name}", sides[1], 1)


def rectangle(name: str, value: Sequence[SupportsIndex]) -> tuple[int, int, int, int]:
    if not isinstance(value, Sequence) or len(value) != 4:
        raise InvalidValueError(f"{name} has to be (x, y, width, height), and not {value!r}")
    x, y, width, height = value
    return coordinate("x", x), coordinate("y", y), integer("width", width), integer("height", height)


def new_states(shape: tuple[int, ...]) -> NDArray[np.uint8]:
    try:
        return np.empty(shape, np.uint8)
    except (MemoryError, ValueError):
        raise OutOfMemoryError(f"there is no memory for an array of shape {shape}") from None


def output(name: str, array: NDArray[np.uint8], shape: tuple[int, ...]) -> None:
    if not isinstance(array, np.ndarray) or array.dtype != np.uint8:
        found = array.dtype if isinstance(array, np.ndarray) else type(array).__name__
        raise InvalidTypeError(f"{name} has to be an array of uint8, and not {found}")
    if array.shape != shape:
        raise InvalidValueError(f"{name} has to have the shape {shape}, and has {array.shape}")
    if not (array.flags.c_contiguous and array.flags.writeable):
        raise InvalidValueError(f"{name} has to be writeable and in C order")


def _convert(name: str, given: NDArray[Any], converted: NDArray[np.uint8]) -> None:
    """Goes a part at a time, since NumPy does not look for Ctrl+C as it works."""
    if given.size > _CELLS_AT_ONCE:
        length = _CELLS_AT_ONCE * len(given) // given.size
        for start in range(0, len(given), max(length, 1)):
            part = slice(start, start + length) if length else start
            _convert(name, given[part], converted[part])
        return
    for state in (int(given.min(initial=0)), int(given.max(initial=0))):
        if not 0 <= state <= 255:
            raise InvalidValueError(f"{name} has the state {state}, and states are from 0 to 255")
    converted[...] = given


def states(name: str, cells: ArrayLike) -> NDArray[np.uint8]:
    """The cells as bytes in C order. An array that is so already is not copied."""
    if type(cells) is int and 0 <= cells <= 255:
        return np.array(cells, np.uint8)
    try:
        array = np.asarray(cells)
    except ValueError as cause:
        raise InvalidValueError(f"{name} is not a rectangular array: {cause}") from None
    if array.dtype.kind not in "biu":
        has_numbers = array.dtype.kind == "f" or isinstance(cells, np.ndarray)
        found = f"{array.dtype}; convert it with astype" if has_numbers else type(cells).__name__
        raise InvalidTypeError(f"{name} has to be an array of bools or integers, and not {found}")
    if array.dtype == np.uint8 and array.flags.c_contiguous:
        return array
    if array.dtype == bool and array.flags.c_contiguous:
        # A view as bools may have any bytes, and NumPy takes all but 0 for true.
        flat = array.reshape(-1).view(np.uint8)
        if all(flat[start : start + _CELLS_AT_ONCE].max() <= 1 for start in range(0, flat.size, _CELLS_AT_ONCE)):
            return flat.reshape(array.shape)
    converted = new_states(array.shape)
    _convert(name, array, converted)
    return converted


def rows(name: str, cells: ArrayLike) -> NDArray[np.uint8]:
    """As `states`, for one board."""
    array = states(name, cells)
    if array.ndim != 2 or array.size == 0:
        raise InvalidValueError(
            f"{name} has to be [row, column] with at least one cell, and its shape is {array.shape}"
        )
    return array

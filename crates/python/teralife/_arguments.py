"""Turns what callers give into what the native module takes, or raises an error that names the argument."""

import numbers
import operator
import os
from collections.abc import Iterable, Sequence
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InvalidTypeError, InvalidValueError

Size = SupportsIndex | Sequence[SupportsIndex]
Path = str | os.PathLike[str]

MOST_COUNT = 2**64 - 1
MOST_COORDINATE = 2**61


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
    if not isinstance(values, Iterable):
        raise _wrong_type(name, "a string or several", values)
    return [text(name, value) for value in ([values] if isinstance(values, str) else values)]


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


def states(name: str, cells: ArrayLike) -> NDArray[np.uint8]:
    """The cells as bytes in C order. An array that is so already is not copied."""
    try:
        array = np.asarray(cells)
    except ValueError as cause:
        raise InvalidValueError(f"{name} is not a rectangular array: {cause}") from None
    if array.dtype.kind not in "biu":
        raise InvalidTypeError(f"{name} has to hold bools or integers, and not {array.dtype}; convert it with astype")
    if array.dtype.kind == "b":
        # The bytes of a view as bools may be any, and NumPy takes all but 0 for true.
        as_bytes = array.view(np.uint8)
        array = as_bytes if as_bytes.max(initial=0) <= 1 else as_bytes != 0
    elif array.dtype != np.uint8:
        for state in (int(array.min(initial=0)), int(array.max(initial=0))):
            if not 0 <= state <= 255:
                raise InvalidValueError(f"{name} has the state {state}, and states are from 0 to 255")
    return np.asarray(array, np.uint8, order="C")


def rows(name: str, cells: ArrayLike) -> NDArray[np.uint8]:
    """As `states`, for one board."""
    array = states(name, cells)
    if array.ndim != 2 or array.size == 0:
        raise InvalidValueError(
            f"{name} has to be [row, column] with at least one cell, and its shape is {array.shape}"
        )
    return array

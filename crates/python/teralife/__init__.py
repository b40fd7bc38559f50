"""Conway's Life and its relatives on billions of cells.

A `Board` steps, edits, draws and counts one pattern or soup. `step` takes a batch of small boards as an array,
`search` runs Catagolue's soups, and `survey` runs one soup under many rules.
"""

from . import _native
from ._board import Board
from ._jobs import search, step, survey
from ._pictures import Animation, Picture
from ._results import Bounds, Census, Find, Haul, Identification, Object, Stable, SurveyRow
from .errors import (
    DeviceError,
    Error,
    FileError,
    FilePermissionError,
    ForkError,
    InvalidTypeError,
    InvalidValueError,
    MissingFileError,
    OutOfMemoryError,
    OutOfRoomError,
    OutsideBoardError,
    PatternError,
    RuleError,
)

__version__: str = _native.VERSION

__all__ = [
    "Animation",
    "Board",
    "Bounds",
    "Census",
    "DeviceError",
    "Error",
    "FileError",
    "FilePermissionError",
    "Find",
    "ForkError",
    "Haul",
    "Identification",
    "InvalidTypeError",
    "InvalidValueError",
    "MissingFileError",
    "Object",
    "OutOfMemoryError",
    "OutOfRoomError",
    "OutsideBoardError",
    "PatternError",
    "Picture",
    "RuleError",
    "Stable",
    "SurveyRow",
    "search",
    "step",
    "survey",
]

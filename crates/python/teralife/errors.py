"""Every exception is an `Error`, and also the built-in exception that fits."""


class Error(Exception):
    """Something that Teralife could not do. The message names the cause."""


class InvalidTypeError(Error, TypeError):
    """An argument is of the wrong type."""


class InvalidValueError(Error, ValueError):
    """A shape, a state, a size or an option is wrong, or what was asked cannot be done with this board."""


class RuleError(InvalidValueError):
    """A rule is malformed, unknown or not supported."""


class PatternError(InvalidValueError):
    """A file or a text is not a pattern, or does not fit the board."""


class OutsideBoardError(Error, IndexError):
    """An index or a slice leaves the board."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class FilePermissionError(FileError, PermissionError):
    """The system does not allow a file to be read or written."""


class OutOfMemoryError(Error, MemoryError):
    """A board or an array is larger than the memory that is there."""


class OutOfRoomError(Error, RuntimeError):
    """A growing board has met its `max_size` or the end of memory. It is at its last right generation."""


class DeviceError(Error, RuntimeError):
    """A GPU was asked for, and there is none that works."""


class ForkError(Error, RuntimeError):
    """A board that a forked process has inherited cannot be used there."""

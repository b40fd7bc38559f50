"""The choices that boards and jobs share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from . import _arguments as checked
from ._arguments import Path, Size

Edges = Literal["dead", "wrap", "grow", "klein", "cross", "sphere"]
Engine = Literal["auto", "gpu", "cpu", "hashlife", "reference"]

MOST_THREADS = 4096


@dataclass(slots=True)
class Options:
    """Options that have been checked. The native module reads the attributes by name."""

    size: Size | None = None
    max_size: Size | None = None
    rule: str | None = None
    rule_path: Path | Sequence[Path] = ()
    edges: Edges | None = None
    density: float | None = None
    seed: int | None = None
    symmetry: str | None = None
    crop: bool = False
    engine: Engine = "auto"
    threads: int | None = None
    adapter: str | None = None

    def __post_init__(self) -> None:
        for name in ("rule", "edges", "symmetry", "adapter"):
            if (word := getattr(self, name)) is not None:
                setattr(self, name, checked.text(name, word))
        self.engine = cast(Engine, checked.text("engine", self.engine))
        self.crop = bool(self.crop)
        if self.rule_path != ():
            self.rule_path = checked.paths("rule_path", self.rule_path)
        if self.size is not None:
            self.size = checked.size("size", self.size)
        if self.max_size is not None:
            self.max_size = checked.size("max_size", self.max_size)
        if self.density is not None:
            self.density = checked.number("density", self.density, 0, 1)
        if self.seed is not None:
            self.seed = checked.integer("seed", self.seed)
        if self.threads is not None:
            self.threads = checked.integer("threads", self.threads, 1, MOST_THREADS)

    def wrapped_by_default(self) -> "Options":
        """Makes the edges wrap, unless they are given here or in the rule's suffix."""
        if self.edges is None and ":" not in (self.rule or ""):
            self.edges = "wrap"
        return self

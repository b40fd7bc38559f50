"""What calls return. The fields are those of the command line's JSON. A list of results makes a pandas DataFrame."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from ._arguments import Path, paths
from ._pictures import objects_table, save


class Bounds(NamedTuple):
    """A rectangle: its top-left cell, and its size."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Stable:
    """From generation `since` on, the board repeats every `period` generations. It has `died` if no cell is left."""

    since: int
    period: int
    died: bool


@dataclass(frozen=True)
class Object:
    """The objects of one kind: Catagolue's code, the common name, how many there are, and the (x, y) of one of them."""

    apgcode: str
    name: str | None
    count: int
    at: tuple[int, int]


@dataclass(frozen=True)
class Find:
    """What a search has found of one kind. `soups` has the ids of the first soups that hold one, up to ten."""

    apgcode: str
    name: str | None
    count: int
    soups: list[str]


class _Report:
    """A result that prints as the command line prints it."""

    _text = ""
    _rule_path: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self._text or repr(self)


class _Table(_Report, ABC):
    """A result that a notebook shows as a table."""

    @abstractmethod
    def _repr_html_(self) -> str: ...

    def save_html(self, path: Path) -> None:
        """Writes the table that a notebook shows, with its objects drawn, as a page."""
        style = "<style>body { font-family: sans-serif } td, th { padding: 0.2em 0.8em; text-align: right }</style>"
        save(f'<!DOCTYPE html><meta charset="utf-8">{style}{self._repr_html_()}'.encode(), path, ".html", ".htm")


@dataclass(frozen=True)
class Census(_Table):
    """The objects on a board, commonest first.

    `unsettled` is the number of live cells that belong to no object. `settled` says whether the board has settled, if
    it was run in order to.
    """

    generation: int
    total: int
    objects: list[Object]
    unsettled: int
    settled: bool | None
    rule: str
    seed: int | None
    seconds: float

    def _repr_html_(self) -> str:
        caption = f"Objects at generation {self.generation:,}: {self.total:,}"
        caption += f". Cells that have not settled: {self.unsettled:,}" if self.unsettled else ""
        kinds = [(kind.apgcode, kind.name, kind.count) for kind in self.objects]
        return objects_table(kinds, self.rule, self._rule_path, caption)


@dataclass(frozen=True)
class Haul(_Table):
    """All that a search has found, commonest first. `notes` are the soups that last long or leave a great deal."""

    rule: str
    symmetry: str
    root: str
    soups: int
    total: int
    objects: list[Find]
    notes: list[Find]
    engine: str
    seconds: float

    def _repr_html_(self) -> str:
        kinds = [(kind.apgcode, kind.name, kind.count) for kind in self.objects]
        return objects_table(kinds, self.rule, self._rule_path, f"Soups: {self.soups:,}. Objects: {self.total:,}")


@dataclass(frozen=True)
class Identification(_Report):
    """What a pattern does on the infinite plane. A field that does not apply to its `kind` is None.

    `population` is the least and the greatest, `rules` the least and the greatest isotropic rule in which it does the
    same, and `objects` what it settles into. If the kind is "unknown", `reason` says why.
    """

    kind: str
    name: str | None
    apgcode: str | None
    period: int | None
    displacement: tuple[int, int] | None
    speed: str | None
    direction: str | None
    settles_at: int | None
    population: tuple[int, int] | None
    size: tuple[int, int] | None
    heat: float | None
    mod: int | None
    volatility: float | None
    rules: tuple[str, str] | None
    reason: str | None
    objects: list[Object]
    generations: int
    rule: str
    seed: int | None


@dataclass(frozen=True, slots=True)
class SurveyRow:
    """What has become of the soup under one rule.

    `activity` is the share of the board that changes in the next generation, and `period` that of the whole board, if
    it is at most 60.
    """

    rule: str
    population: int
    density: float
    activity: float
    period: int | None
    outcome: Literal["dies", "freezes", "oscillates", "stays active"]


Reported = TypeVar("Reported", Census, Haul, Identification)


def _object(fields: dict[str, Any]) -> Object | Find:
    kind = fields["apgcode"], fields["name"], fields["count"]
    return Find(*kind, fields["soups"]) if "soups" in fields else Object(*kind, tuple(fields["at"]))


def reported(kind: type[Reported], report: tuple[str, str], rule_path: Path | Sequence[Path]) -> Reported:
    """Makes a result from the native module's JSON and text."""
    fields = json.loads(report[0])
    for name, value in fields.items():
        if isinstance(value, list):
            fields[name] = [_object(item) for item in value] if name in ("objects", "notes") else tuple(value)
    result = kind(**{name: fields[name] for name in kind.__dataclass_fields__})
    vars(result).update(_text=report[1], _rule_path=tuple(paths("rule_path", rule_path)))
    return result

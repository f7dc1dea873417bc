"""One set of settings for the editor and the command line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Level = Literal["low", "normal", "high"]
Notation = Literal["auto", "kakuyomu", "aozora", "narou", "pixiv"]


@dataclass(frozen=True)
class OrderSettings:
    enabled: bool = True
    sensitivity: Level = "normal"


@dataclass(frozen=True)
class EmphasisSettings:
    enabled: bool = True
    amount: Level = "normal"
    notation: Notation = "auto"  # of 傍点 in plain text; auto follows the file


@dataclass(frozen=True)
class Settings:
    order: OrderSettings = OrderSettings()
    emphasis: EmphasisSettings = EmphasisSettings()
    rules_off: frozenset[str] = frozenset()
    models: Path | None = None
    exclude: tuple[str, ...] = ()  # in .gitignore's syntax
    exclude_root: Path | None = None  # the folder that those patterns start from; not itself a setting

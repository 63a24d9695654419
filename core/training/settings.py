"""The settings that each architecture has, and users' changes to them."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import Any, get_args, get_type_hints

from core.errors import ModelError
from core.training.recipes import READERS, Recipe

_COMMON = ("steps", "batch", "rate", "weight_decay", "width", "seed", "precision")
_SPLIT = ("aside", "aside_sources", "held_out")
_SHIPPED = (*_COMMON, *_SPLIT, "dimensions", "cooldown", "margin", "augment", "guises")
_PAPERS = (*_COMMON, *_SPLIT, "stages", "classifier_rate")
SETTINGS = {
    "pen": _SHIPPED,
    "image": (*_SHIPPED, "start"),
    "rhs": (*_PAPERS, "length", "per_page", "strokes", "sampling"),
    "deepwriter": (*_PAPERS, "dimensions", "streams", "ratio"),
    **{name: (*_COMMON, "cooldown", *reader.settings) for name, reader in READERS.items()},
}
RANGES: dict[str, tuple[float, float]] = {
    "batch": (2, 65_536),
    "width": (4, 4096),
    "dimensions": (4, 8192),
    "length": (8, 10_000),
    "per_page": (1, 100_000),
    "streams": (1, 2),
    "seed": (0, 2**32),
    **dict.fromkeys(("steps", "stages"), (1, inf)),
    **dict.fromkeys(("aside", "held_out"), (0, 0.9)),
    **dict.fromkeys(("ratio", "cooldown"), (0.001, 1)),
    **dict.fromkeys(("guises", "margin"), (0, 1)),
    **dict.fromkeys(("rate", "classifier_rate", "weight_decay"), (0, 1000)),
}


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """Those that its architecture uses, as JSON has them."""
    values = {name: getattr(recipe, name) for name in SETTINGS[recipe.architecture]}
    return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}


def changed(recipe: Recipe, changes: Mapping[str, str]) -> Recipe:
    """`recipe` with settings given as text."""
    names = SETTINGS[recipe.architecture]
    if unknown := set(changes) - set(names):
        raise ModelError(f"This recipe has no setting {min(unknown)}. It has {', '.join(names)}.")
    return replace(recipe, **{name: _parsed(name, text) for name, text in changes.items()})


def _parsed(name: str, text: str) -> Any:
    kind = get_type_hints(Recipe)[name]
    if name == "aside_sources":
        return tuple(filter(None, text.split(",")))
    if kind is str:
        return text
    if name not in RANGES:
        choices = {str(value).lower(): value for value in get_args(kind) or (True, False)}
        if text.lower() not in choices:
            raise ModelError(f"{name} must be {' or '.join(choices)}.")
        return choices[text.lower()]
    low, high = RANGES[name]
    try:
        if low <= kind(text) <= high:
            return kind(text)
    except ValueError:
        pass
    noun, limit = "whole number" if kind is int else "number", "up" if high == inf else f"to {high}"
    raise ModelError(f"{name} must be a {noun} from {low} {limit}.")

"""What can be played here: the variants, their options and what combines."""

from functools import cache
from typing import Any

from pydantic import BaseModel, Field

from detente.engine import catalogue
from detente.engine.errors import SetupError
from detente.engine.options import Option
from detente.engine.rule import Variant


class OptionInfo(BaseModel):
    default: Any
    values: str = Field(description="What it accepts, in words.")
    help: str


class VariantInfo(BaseModel):
    name: str
    summary: str
    options: dict[str, OptionInfo] = Field(description="Its own. Every variant has those of `standard` too.")
    combines_with: list[str]
    refused_with: dict[str, str] = Field(description="Each with the reason.")


class Combination(BaseModel):
    name: str
    options: dict[str, OptionInfo]
    seats: list[str]
    powers: list[str]
    fog: bool


def _option(option: Option) -> OptionInfo:
    return OptionInfo(default=option.default, values=option.values.description, help=option.help)


@cache
def variants() -> list[VariantInfo]:
    found = []
    for name in catalogue.names():
        try:
            found.append(catalogue.find(name))
        except SetupError:
            continue  # A broken plug-in is not on offer; `detente variants` says why.
    return [_variant(variant, found) for variant in found]


def _variant(variant: Variant, everyone: list[Variant]) -> VariantInfo:
    others = [other for other in everyone if other is not variant and catalogue.BASE not in (other.name, variant.name)]
    why_not = {other.name: catalogue.conflict(variant, other) for other in others}
    own = {option.name for option in variant.options()} | set(variant.defaults)
    offered = catalogue.options(catalogue.parts(variant.name))
    return VariantInfo(
        name=variant.name,
        summary=variant.summary,
        options={name: _option(option) for name, option in offered.items() if name in own},
        combines_with=[name for name, why in why_not.items() if not why],
        refused_with={name: why for name, why in why_not.items() if why},
    )


def combination(name: str, options: dict[str, Any]) -> Combination:
    """The seats of a game so set up, or the `SetupError` that creating it would give."""
    rules = catalogue.combine(name, options)
    offered = catalogue.options(catalogue.parts(name))
    return Combination(
        name=rules.name,
        options={key: _option(option) for key, option in offered.items()},
        seats=list(rules.seats),
        powers=list(rules.powers),
        fog=rules.fog,
    )


def manual(name: str) -> str:
    """One variant's rules, in Markdown."""
    variant = catalogue.find(name)
    text = variant.manual
    if not isinstance(text, str):
        text = text.read_text("utf-8") if text.is_file() else ""
    return text or f"# {variant.name}\n\n{variant.summary}"

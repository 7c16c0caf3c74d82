"""Build Anywhere, a variant for Detente: a power builds in any centre it owns."""

from dataclasses import dataclass

from detente.plugin import WINTER, Rule, State, Variant

MANUAL = """\
# Build Anywhere

A power may build in any vacant supply centre that it owns. All else is as in the standard game.
"""


@dataclass(frozen=True)
class BuildAnywhere(Rule):
    needs = (WINTER,)

    def build_sites(self, state: State, power: str, sites: list[str]) -> list[str]:
        return state.centres(power)


VARIANT = Variant("anywhere", "Build in any centre you own.", (BuildAnywhere,), manual=MANUAL)

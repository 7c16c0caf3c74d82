"""Retreats, builds and removals where the search has a network."""

import pytest

import detente
from detente.bots.centre_values import CentreValues
from detente.bots.search import network
from detente.bots.search.equilibrium import World
from detente.bots.search.learned_upkeep import LEAST_GAIN, LearnedUpkeep
from tests.bots.helpers import PACKAGED, france_germany, submit
from tests.helpers import play


def upkeep_of(game):
    state = game.master_view().known.state
    return LearnedUpkeep(CentreValues(state), network.packaged(state.rules).layers())


@pytest.mark.parametrize("variant", [file.stem for file in PACKAGED])
def test_it_gives_every_order_that_is_due_and_leaves_the_rule_of_thumb_only_for_a_gain(variant):
    changed = 0
    for seed, pair in enumerate(("FRANCE,TURKEY", "ENGLAND,RUSSIA", "GERMANY,ITALY")):
        options = {"last_year": 1906} | ({} if variant == "standard" else {"home_powers": pair})
        game = detente.create(variant, seed=seed, options=options)
        while not game.result:
            for seat in game.missing():
                if game.phase[-1] not in "RA":
                    submit(game, seat, "greedy", seed)
                    continue
                upkeep = upkeep_of(game)
                chosen = upkeep.choose(seat)
                assert game.submit(seat, upkeep.lines(seat, chosen)).ok
                assert seat not in game.missing()
                others = [one for one in upkeep.usual if one.unit.power not in upkeep.powers(seat)]
                if set(chosen + others) != set(upkeep.usual):
                    home, outlooks = upkeep.state.rules.powers.index(upkeep.powers(seat)[0]), []
                    for board in (upkeep.usual, chosen + others):
                        upkeep.stand(board)
                        outlooks.append(upkeep.evaluator.worth(home))
                    assert outlooks[1] >= outlooks[0] + LEAST_GAIN
                    changed += 1
            game.resolve()
    assert changed


def test_it_retreats_to_the_win():
    game = france_germany("intimate", "S1903M", {"FRANCE": "A RUH", "GERMANY": "A BEL, A HOL"})
    play(game, P1="A RUH H", P2="A BEL - RUH; A HOL S A BEL - RUH")
    assert submit(game, "P1") in (["A RUH R KIE"], ["A RUH R MUN"])


def test_it_builds_where_the_invasion_would_come():
    game = france_germany("intimate", "W1903A", {"FRANCE": "A POR, F NAF", "GERMANY": "A PIE, A PRU, F BAL"})
    assert submit(game, "P1") in (["A MAR B"], ["F MAR B"])


def test_a_winter_with_no_build_is_worth_what_its_fall_was():
    """The year's income is counted once."""
    units = {"FRANCE": "A BUR, F BRE", "GERMANY": "A MUN, A BER, F KIE", "ITALY": "A ROM"}
    centres = {"FRANCE": "BRE, MAR, PAR", "GERMANY": "BER, KIE, MUN", "ITALY": "ROM"}
    fall = france_germany("intimate", "F1903M", units, centres, credits={"P1": 1, "P2": 9}).master_view().known.state
    world = World(fall, None, network.packaged(fall.rules).layers())
    world.evaluator.play(world.index.holds)
    upkeep = upkeep_of(france_germany("intimate", "W1903A", units, centres, credits={"P1": 4, "P2": 12}))
    upkeep.stand([])
    france = fall.rules.powers.index("FRANCE")
    assert upkeep.evaluator.outlook(france) == world.evaluator.outlook(france)

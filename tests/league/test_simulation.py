import pytest

from tests.league.simulation import play_season, simulate


def test_random_seasons_end_and_repeat_no_power():
    seen = simulate(range(30))
    assert all(seen[what] for what in ("A1", "A8", "A9", "A16", "A19", "drop-outs", "play-off rounds"))


@pytest.mark.slow
def test_hundreds_of_random_seasons_reach_the_rare_rules_too():
    seen = simulate(range(30, 430))
    assert all(seen[rule] for rule in ("A11", "A12"))


def test_a_season_follows_from_its_seed():
    assert play_season(5) == play_season(5)

"""Lists of players and of powers, as people write them."""

import pytest

from detente.league.model import LeagueError
from detente.league.reading import read_powers
from detente.league.roster import read_roster
from tests.league.helpers import FIRST, SECOND, initials

NAMES = ["Ann Lee", "Bob O'Neil", "Zoë Müller", "Dan", "Eve-Marie", "Fay", "Gus Jr.", "Hal 9000"]


def rows(pattern, head="", end="\n"):
    return head + "".join(pattern.format(name=name, n=n) + end for n, name in enumerate(NAMES, start=1))


@pytest.mark.parametrize(
    "text",
    [
        rows("{name}"),
        rows("  {name}\t", end="\r\n\r\n"),
        rows("{name}", end="\r"),
        rows("{n}. {name}", "Players:\n"),
        rows("{n}) {name}", "Spring league\n\n"),
        rows("- {name}", "# who is in\n"),
        rows("{name}", "Name\n"),
        rows('"{name}"', '"Player"\n'),
        rows("{name},,"),
        rows("{name} <p{n}@example.org>"),
        rows("{n},{name},p{n}@example.org"),
        rows("{n}\t{name}\tOslo", "#\tPlayer\tTown\n"),
        rows("Oslo;{name};1,5", "sep=;\nEntries 2030;;\n;;\nTown;Name;Fee\n") + ";;\nTotal;;12\n",
        rows('{n},"{name}","Oslo, Norway"', "Player,Name,Town\n"),
        ", ".join(NAMES),
    ],
)
def test_a_list_of_players_is_read_however_it_is_laid_out(text):
    assert read_roster(text.encode()) == NAMES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_list_of_players_is_read_in_any_usual_encoding(encoding):
    assert read_roster(rows("{name}", "Name\r\n", "\r\n").encode(encoding)) == NAMES


def test_surnames_first_and_in_a_column_of_their_own():
    assert read_roster('Lee, Ann\n"Roy, Bob"\n') == ["Lee, Ann", "Roy, Bob"]
    assert read_roster("Surname,First name\nLee,Ann\nRoy,Bob\n") == ["Ann Lee", "Bob Roy"]


def test_under_a_lone_heading_a_line_is_one_name():
    assert read_roster('Name\n"Ann\nLee"\nBob\tRoy\nCat; Jr\nD\u200ban\n') == ["Ann Lee", "Bob Roy", "Cat; Jr", "Dan"]


def test_numbers_and_divisions_give_the_places():
    lines = [f"{name},{place // 8 + 1},{place % 8 + 1}" for place, name in enumerate(FIRST + SECOND)]
    assert read_roster("\n".join(["Name,Division,Number", *reversed(lines)])) == FIRST + SECOND
    assert read_roster("\n".join(["Division 2", *SECOND, "Division 1:", *FIRST])) == FIRST + SECOND


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"Ann,Oslo\nBob,Rome\n", "heads its column Name"),
        (b"Ann\nANN\n", "named twice"),
        (b"Name,Division\nAnn,3\n", "must be 1 or 2"),
        (b"Name,Division\nAnn,1\nBob,2\n", "puts 1 in Division 1"),
        (b"PK\x03\x04", "Excel"),
        (b"x" * 61, "1 to 60 printable"),
        (b"x" * 64_001, "64,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_list_of_players_is_refused(source, message):
    with pytest.raises(LeagueError, match=message):
        read_roster(source)


@pytest.mark.parametrize(
    "typed",
    [
        "France, Italy, Austria",
        "1. french\n2. Itlay\n3. Austria-Hungary",
        "fra > ita > aus",
        "F I A",
        "FIA",
        "PREFER FRANCE, ITALY, FRANCE, AUSTRIA",
        "I prefer France, then Italy and Austria.",
        ["France", "i", "AUS"],
    ],
)
def test_powers_are_read_as_people_write_them(typed):
    assert initials(read_powers(typed)) == "FIA"


@pytest.mark.parametrize("typed", ["France, Spain", "not France", "France, great"])
def test_a_word_that_is_no_power_refuses_the_list(typed):
    with pytest.raises(LeagueError, match="is not a power"):
        read_powers(typed)

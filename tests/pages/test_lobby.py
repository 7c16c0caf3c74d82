"""A game's terms, and all that happens before its start."""

import pytest
from playwright.sync_api import expect

from tests.pages.browsing import audit, audit_both, call
from tests.pages.playing import DAILY, Seat, alter

pytestmark = pytest.mark.slow

TERMS = (
    "consent", "civil_disorder_after", "roll_call", "announce_draws", "grey_press", "scoring", "least_reliability",
)  # fmt: skip


def terms(page):
    game = call(page, "GET", f"/api/games/{page.url.rpartition('/')[2].partition('#')[0]}")
    return [game[name] for name in TERMS]


def test_the_pages_ask_for_consent_by_default_and_the_invitation_shows_the_terms(visitors):
    page, guest = visitors("Ann"), visitors(phone=True)
    for start, words in (("/", "Invite a friend"), ("/new", "Create the game")):
        page.goto(start)
        page.get_by_role("button", name=words).click()
        expect(page.locator("#settings")).to_contain_text("The host needs consent")
        assert terms(page) == [True, 2, True, False, False, "draw_size", 0]

    page.goto("/new")
    page.get_by_label("A phase ends").select_option("duration")
    page.get_by_label("Civil disorder").select_option("3")
    for words in ("The host needs consent", "Roll call", "Announce draws", "Grey press"):
        page.get_by_role("checkbox", name=words).click()
    page.get_by_label("A draw is scored").select_option("sum_of_squares")
    page.get_by_label("Least reliability").select_option("80")
    audit_both(page, "new-terms")
    page.get_by_role("button", name="Create the game").click()
    guest.goto(page.get_by_role("textbox", name="Invitation 1").input_value())
    assert terms(page) == [False, 3, False, True, True, "sum_of_squares", 80]
    for words in (
        "The host needs no consent",
        "Civil disorder after 3 missed deadlines in a row",
        "signed or grey",
        "Shared by sum of squares; offers are announced",
        "At least 80%, unless invited",
    ):
        expect(guest.locator("#about")).to_contain_text(words)
    audit(guest, "invitation-terms")


def test_entrants_talk_and_the_host_sets_the_pace_and_removes_one(visitors):
    ann, bruno, stranger = visitors("Ann"), visitors("Bruno", phone=True), visitors()
    path = f"/games/{call(ann, 'POST', '/api/games', listed=True, consent=True, press='none', deadlines=DAILY)['id']}"
    call(bruno, "POST", f"/api{path}/join")
    for page in (ann, bruno, stranger):
        page.goto(path)
    bruno.get_by_label("To everyone").fill("<b>Can we go slower?</b>")
    bruno.reload()
    Seat(bruno).do("Send")
    ann.get_by_label("To everyone").fill("Three days, then.")
    ann.get_by_label("As the host").check()
    Seat(ann).do("Send")
    expect(stranger.locator(".said")).to_have_text(["<b>Can we go slower?</b>", "Three days, then."])
    expect(stranger.locator(".message strong")).to_have_text(["Bruno", "The host"])
    expect(stranger.locator("#write")).to_be_hidden()

    Seat(ann).unfold("Change the pace")
    expect(ann.get_by_label("Time for a phase", exact=True)).to_have_value("1")
    ann.get_by_label("Time for a phase", exact=True).fill("3")
    audit_both(ann, "lobby-host")
    Seat(ann).do("Set the pace")
    expect(bruno.locator("#settings")).to_contain_text("3 days a phase")

    expect(ann.locator("#company").get_by_role("button")).to_have_count(1)
    Seat(ann).do("Remove Bruno")
    Seat(ann).confirm("Remove")
    expect(bruno.locator("#notices")).to_contain_text("You have lost your place")
    expect(ann.locator(".entrants a")).to_have_text(["Ann"])
    audit(bruno, "lobby-removed")
    # The game has no spectators, so its start would close it to them.
    for page in (bruno, stranger):
        page.goto("about:blank")

    ann.get_by_label("Or a bot").select_option("random")
    ann.get_by_role("button", name="Fill up with bots").click()
    me = Seat(ann)
    me.at("S1901M")
    me.tab("Press")
    expect(ann.locator(".message strong")).to_have_text(["Bruno, before the start", "The host"])
    expect(ann.locator("#write")).to_be_hidden()


def test_a_game_that_was_slow_to_fill_calls_the_roll(visitors, server):
    ann, bruno = visitors("Ann"), visitors("Bruno", phone=True)
    setup = {"variant": "escalation", "options": {"players": 4}, "listed": True, "name": "Slow"}
    path = f"/games/{call(ann, 'POST', '/api/games', **setup, play=False)['id']}"
    call(bruno, "POST", f"/api{path}/join")
    alter(server, path, "UPDATE seats SET seen_at = datetime(seen_at, '-3 days') WHERE game_id = :id")
    ann.goto(path)
    ann.get_by_label("Or a bot").select_option("random")
    ann.get_by_role("button", name="Fill up with bots").click()
    expect(ann.locator("#notices")).to_contain_text("The game waits for 1 player")
    expect(ann.locator(".entrants li", has_text="Bruno")).to_contain_text("Yet to answer")
    audit(ann, "roll-call-host")

    bruno.goto("/")
    expect(bruno.locator("#mine")).to_contain_text("Roll call")
    bruno.get_by_role("link", name="Slow").tap()
    expect(bruno.locator("#notices")).to_contain_text("Are you still there?")
    audit(bruno, "roll-call")
    bruno.get_by_role("button", name="I’m here").tap()
    expect(bruno.locator("#role")).to_contain_text("You are")
    expect(ann.locator("#role")).to_have_text("You host")

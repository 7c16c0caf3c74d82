"""Mail's pages, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.mail.helpers import new_address
from tests.mail.servers import Smtp
from tests.pages.browsing import audit_both, call
from tests.services import Server, eventually

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Session.login_data")]


@pytest.fixture(scope="module")
def smtp(certificate):
    with Smtp(certificate) as running:
        yield running


@pytest.fixture(scope="module")
def server(tmp_path_factory, smtp):
    settings = {f"mail_{name}": value for name, value in smtp.settings.items()}
    with Server(tmp_path_factory.mktemp("server"), **settings) as running:
        yield running


def test_from_giving_an_address_to_forgetting_it(visitors, smtp):
    page, phone, address = visitors("Ann"), visitors(phone=True), new_address()
    page.goto("/me")
    page.get_by_label("Your address").fill(address)
    page.get_by_role("button", name="Send a link").click()
    expect(page.get_by_text("A mail is on its way")).to_be_visible()

    phone.goto(f"/mail/confirm#{smtp.wait_for(address, 'Confirm').token('mail/confirm')}")
    audit_both(phone, "mail-confirm")
    phone.get_by_role("button", name="Confirm").click()
    expect(phone.get_by_text(f"Mail for Ann now goes to {address}.")).to_be_visible()

    page.goto("/mail")
    page.get_by_role("checkbox", name="Press").uncheck()
    page.get_by_role("checkbox", name="Notices").uncheck()
    eventually(lambda: call(page, "GET", "/api/me/mail")["off"] == ["press", "notices"], "both switches to be saved")
    audit_both(page, "mail-settings")

    call(page, "POST", "/api/games", variant="intimate", bots=[{"bot": "random"}])
    phone.goto(f"/mail/unsubscribe#{smtp.wait_for(address, '[Intimate]').token('mail/unsubscribe')}")
    expect(phone.get_by_role("button", name="Stop reports")).to_be_visible()
    audit_both(phone, "mail-unsubscribe")
    phone.get_by_role("button", name="Stop reports").click()
    expect(phone.get_by_text("Stopped: reports, press and notices.")).to_be_visible()
    phone.get_by_role("button", name="Stop all mail").click()
    expect(phone.get_by_text("You get no more mail")).to_be_visible()

    phone.goto("/mail")
    phone.get_by_label("Your address").fill(address)
    phone.get_by_role("button", name="Mail me a link").click()
    expect(phone.get_by_text("a link is on its way")).to_be_visible()
    audit_both(phone, "mail-sign-in")
    call(phone, "POST", "/api/session", token=smtp.wait_for(address, "sign-in").token("signin"))

    phone.goto("/mail")
    phone.get_by_role("button", name="Forget my address").click()
    phone.get_by_role("button", name="Yes").click()
    expect(phone.get_by_role("button", name="Send a link")).to_be_visible()
    assert call(page, "GET", "/api/me/mail")["address"] is None

import pytest

from tests.pages.browsing import audit_both

pytestmark = pytest.mark.slow


def test_an_unknown_address_gets_a_page(visitors):
    page = visitors("Ann")
    visitors.expect_refusal(404)
    assert page.goto("/nowhere").status == 404
    assert page.get_by_role("heading").inner_text() == "Off the map"
    audit_both(page, "error")

"""The browser tests' own tools."""

import pytest

pytestmark = pytest.mark.slow


def test_a_browser_that_hangs_in_closing_is_replaced(browser):
    contexts = [browser.new_context(), browser.new_context()]
    contexts[0].new_page()
    hung = browser.process
    hung.suspend()
    for context in contexts:
        browser.close(context, seconds=1)
    assert browser.new_context().new_page().evaluate("6 * 7") == 42
    assert browser.process != hung

from tests.pages.browsing import *  # noqa: F403

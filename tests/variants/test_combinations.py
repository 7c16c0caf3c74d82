import re
from itertools import combinations
from pathlib import Path

import pytest

import detente
from tests.helpers import VARIANTS, allowed

REFUSED = {
    **dict.fromkeys(combinations(["intimate", "duel", "nuclear", "escalation"], 2), "each decides who the seats are"),
    ("nuclear", "dots"): "nuclear needs a Spring",
    ("nuclear", "double"): "double needs a winter",
    ("nuclear", "mitotic"): "mitotic needs a winter",
    ("double", "mitotic"): "each decides how units are built",
    ("blind", "escalation"): "borders and capitals",
    ("blind", "duel"): "every unit is seen",
    ("blind", "nuclear"): "lasts from year to year",
}


@pytest.mark.parametrize(("pair", "reason"), REFUSED.items())
def test_thirteen_pairs_are_refused_with_the_reason(pair, reason):
    for name in ("+".join(pair), "+".join(reversed(pair))):
        with pytest.raises(detente.SetupError, match=reason):
            detente.create(name)


def test_the_other_fifteen_work_in_either_order():
    assert (len(REFUSED), len(allowed(2))) == (13, 15)
    for name in allowed(2):
        options = {"players": 3} if "escalation" in name else None
        one, other = (detente.create(n, seed=1, options=options) for n in (name, "+".join(reversed(name.split("+")))))
        assert one.to_json() == other.to_json()


def test_the_engine_and_the_edges_never_name_a_variant():
    root = Path(detente.__file__).parent
    named = re.compile(rf"""["']({"|".join(VARIANTS)})["']""")
    sources = [path for layer in ("engine", "resolver", "present") for path in (root / layer).rglob("*.py")]
    assert len(sources) > 30
    assert [path.name for path in sources if named.search(path.read_text("utf-8"))] == []

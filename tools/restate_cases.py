"""Prints a file's movement cases again under other variants: python -m tools.restate_cases CASES.jsonl VARIANT..."""

import json
import sys
from pathlib import Path


def main(source: str, *variants: str) -> None:
    for line in Path(source).read_text("utf-8").splitlines():
        case = json.loads(line)
        if case["position"]["phase"].endswith("M"):
            for variant in variants:
                print(json.dumps({**case, "id": f"{variant}/{case['id']}", "variant": variant}))


if __name__ == "__main__":
    main(*sys.argv[1:])

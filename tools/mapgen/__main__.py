"""`python -m tools.mapgen`: rewrite the board's geometry file."""

import argparse
from pathlib import Path

from . import output, preview


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.mapgen", description="Rewrite the board's geometry file.")
    parser.add_argument("--preview", type=Path, metavar="FILE.png", help="also draw the board with every anchor")
    parser.add_argument("--zoom", type=float, default=2, help="the preview's pixels per map unit (default: 2)")
    args = parser.parse_args()
    geometry = output.build()
    size = output.GEOMETRY.write_bytes(output.dumps(geometry).encode())
    print(f"{output.GEOMETRY.name}: {size:,} bytes")
    if args.preview:
        args.preview.write_bytes(preview.png(geometry, args.zoom))


if __name__ == "__main__":
    main()

"""A report's map. It is drawn by a process of its own, since the renderer stops every thread while it works."""

import subprocess
import sys
from functools import lru_cache

from detente.present.map import png

WIDTH = 1200
PATIENCE_SECONDS = 120


@lru_cache(maxsize=4)
def picture(svg: str) -> bytes:
    """Kept by all that it shows, so that seats share a picture only if they would get the same one."""
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.run(command, input=svg.encode(), capture_output=True, check=True, timeout=PATIENCE_SECONDS).stdout


if __name__ == "__main__":
    sys.stdout.buffer.write(png(sys.stdin.buffer.read().decode(), WIDTH))

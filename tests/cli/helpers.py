import contextlib
import io
import sys
from typing import NamedTuple
from unittest import mock

from detente.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def detente(*arguments, stdin=b""):
    """The command, run in this process."""
    out, err = io.StringIO(), io.StringIO()
    typed = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin))
    with (
        mock.patch.multiple(sys, argv=["detente", *map(str, arguments)], stdin=typed),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    return Run(status, out.getvalue(), err.getvalue())

"""`daide`."""

import random
import socket
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

import detente
from detente import Game, PlayError, SetupError
from detente.base.listening import listen
from detente.base.wording import count, series, title
from detente.cli.game_file import GuardedGameFile
from detente.cli.terminal import INTERRUPTED, MapName, Position, Settings, chosen_map, note, pairs, read_position, say
from detente.daide.tokens import LARGEST_NUMBER

#: The one that clients try unless told otherwise.
PORT = 16713
_FOR_A_NEW_GAME = ("variant", "map", "settings", "seed", "position")
_FOR_A_GAME_HERE = (*_FOR_A_NEW_GAME, "seats", "clients", "bot", "seconds", "deadline")


def daide(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="[GAME]", help="The game file: a new one, or one to go on with.")
    ] = None,
    variant: Annotated[str, typer.Option(metavar="NAME", help="standard or dots.")] = "standard",
    map: MapName = None,
    settings: Settings = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Fix the dice.")] = None,
    position: Position = None,
    seats: Annotated[
        list[str] | None, typer.Option("--seat", metavar="SEAT", help="A seat for a client. By default, every seat.")
    ] = None,
    clients: Annotated[int | None, typer.Option(min=1, metavar="N", help="Draw so many seats for clients.")] = None,
    bot: Annotated[str, typer.Option(metavar="NAME", help="Who plays the seats that are left.")] = "search",
    seconds: Annotated[float, typer.Option(metavar="S", help="Its CPU time for one decision.")] = 1.0,
    deadline: Annotated[
        int | None,
        typer.Option(min=1, max=LARGEST_NUMBER, metavar="S", help="Seconds for a phase. By default, no limit."),
    ] = None,
    join: Annotated[
        str | None, typer.Option(metavar="LINK", help="Seat one client in a hosted game: an invitation, or its page.")
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The new player's name there.")] = "DAIDE client",
    token: Annotated[
        str | None,
        typer.Option("--token", envvar="DAIDE_TOKEN", metavar="TOKEN", help="Play there as an existing player."),
    ] = None,
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = PORT,
) -> None:
    """Serve a game to bots that speak DAIDE, or seat one in a hosted game.

    The game starts once each client's seat is taken, and its file is saved after every phase.
    """
    if bool(file) == bool(join):
        raise SetupError("Name either a game file, or a hosted game with --join.")
    if join:
        _refuse(context, _FOR_A_GAME_HERE, "with --join, since the hosted game has its own settings")
    elif file and file.exists():
        _refuse(context, _FOR_A_NEW_GAME, f"to go on with {file}, which exists already")
    with listen(host, port) as listening:
        if not file:
            _play_hosted(listening, str(join), name, token or "")
            return
        kept = GuardedGameFile(file)
        if file.exists():
            game = detente.load(file)
        else:
            # In DAIDE an army goes by sea only if its order says so.
            options = {"via_only": True, **pairs(settings, "--set")}
            start = read_position(position) if position else None
            game = detente.create(variant, map=chosen_map(map), options=options, seed=seed, position=start)
        _serve(listening, game, kept, _clients_seats(game, seats or (), clients), bot, seconds, deadline)


def _refuse(context: typer.Context, names: Sequence[str], why: str) -> None:
    flags = {one.name: one.opts[0] for one in context.command.params}
    sources = {flags[name]: context.get_parameter_source(name) for name in names}
    if given := [flag for flag, source in sources.items() if source and source.name != "DEFAULT"]:
        raise SetupError(f"Leave out {series(given)} {why}.")


def _clients_seats(game: Game, named: Sequence[str], clients: int | None) -> list[str]:
    from detente.daide.map_definition import require_playable

    require_playable(state := game.public_view().known.state)
    if game.result:
        raise PlayError(f"The game is over. {game.result.reason}", code="game_over")
    playing = [seat for seat in game.seats if state.rules.playing(state, seat)]
    seats = list(dict.fromkeys(map(game.seat, named)))
    if out := [seat for seat in seats if seat not in playing]:
        raise SetupError(f"{title(out[0])} is out of the game.")
    if clients is None:
        return seats or playing
    if not len(seats) <= clients <= len(playing):
        raise SetupError(f"--clients must be from {len(seats) or 1} to {len(playing)} here, not {clients}.")
    return seats + random.sample([seat for seat in playing if seat not in seats], clients - len(seats))


def _serve(
    listening: socket.socket,
    game: Game,
    file: GuardedGameFile,
    powers: Sequence[str],
    bot: str,
    seconds: float,
    deadline: int | None,
) -> None:
    from detente import bots
    from detente.daide.history import Snapshot
    from detente.daide.listener import DaideListener
    from detente.daide.local import LocalGame
    from detente.daide.server import DaideServer, time_limits

    others = dict.fromkeys(
        (seat for seat in game.seats if seat not in powers), bots.create(bot, seconds=seconds).decide
    )
    for seat in others.keys() - game.players.keys():
        game.set_player(seat, bot)
    snapshots = list(map(Snapshot.of, game.views(powers[0])))
    server = DaideServer(snapshots, len(powers), limits=time_limits(deadline), tell=note)
    local = LocalGame(game, server, powers, others, lambda: file.save(game))
    file.save(game)
    note(f"Waiting on {_address(listening)} for {count(len(powers), 'client')}, to play {series(map(title, powers))}.")
    with suppress(KeyboardInterrupt), closing(DaideListener(listening, server)) as listener:
        while not game.result:
            listener.poll(wait=not local.step())
    if not game.result:
        note(f"The game is in {file.path}, at {game.phase}. To go on, name that file again.")
        raise typer.Exit(INTERRUPTED)
    say(f"Game over. {game.result.reason} The game is in {file.path}.")


def _play_hosted(listening: socket.socket, address: str, name: str, token: str) -> None:
    from detente.daide.api_client import ApiClient
    from detente.daide.history import Snapshot
    from detente.daide.hosted import HostedSeat
    from detente.daide.joining import GameLink, join
    from detente.daide.listener import DaideListener
    from detente.daide.server import DaideServer

    link = GameLink.parse(address)
    path, opening = join(api := ApiClient(link.server, token), link, name)
    if not token:
        note(f"To come back to this seat: DAIDE_TOKEN={api.token} detente daide --join {link.server}{path}")
    server = DaideServer([Snapshot(opening)], 1, tell=note)
    seat, stop = HostedSeat(api, path, server), threading.Event()
    note(f"Waiting on {_address(listening)} for 1 client, to play in {link.server}{path}")
    threading.Thread(target=seat.watch, args=[stop], daemon=True).start()
    try:
        with suppress(KeyboardInterrupt), closing(DaideListener(listening, server)) as listener:
            while not server.state.result:
                seat.step()
                listener.poll()
    finally:
        stop.set()
    if not (result := server.state.result):
        raise typer.Exit(INTERRUPTED)
    say(f"Game over. {result.reason}")


def _address(listening: socket.socket) -> str:
    host, port, *_ = listening.getsockname()
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

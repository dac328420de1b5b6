"""`fracas serve`."""

import gc
import sys
from pathlib import Path
from typing import Annotated
lazy import webbrowser
lazy from threading import Thread

import typer

from fracas.cli.output import print_lines
lazy from fracas.api.fight import Fight
lazy from fracas.cli.sources import load_source
lazy from fracas.web.auth.address import parse_host
lazy from fracas.web.server import TableServer


def serve_table(
    file: Annotated[
        Path | None, typer.Argument(help="An encounter, a fight, or a ruleset for its example.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Left out, the last one used, or 8421. 0 is any."),
    ] = None,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 lets phones on your network join.")
    ] = "127.0.0.1",
    browse: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the GM's link in a browser.")
    ] = True,
    folder: Annotated[
        Path | None,
        typer.Option(help="Where fights are kept. Left out, a fight file's folder, or this one."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds a fight started from FILE.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Do not resume the last fight.")] = False,
    address: Annotated[
        str | None,
        typer.Option(help="The address in players' links. Left out, the default route's."),
    ] = None,
) -> None:
    """Run a fight on a battle map in the browser. Without FILE, it opens a start page."""
    player_host = None if address is None else parse_host(address)
    # The same command must resume a table that an earlier release served.
    source = load_source(file, strict=False) if file else None
    folder = folder or (file.parent if file and isinstance(source, Fight) else Path())
    server = TableServer(folder, file, source, host=host, port=port, seed=seed, resume=not new)
    if player_host:
        server.address.override_host(player_host)
    links = server.list_links()
    names = ["GM" if side is None else side for side, _ in links]
    width = max(map(len, names)) + 1
    for name, (_, url) in zip(names, links, strict=True):
        print_lines(f"{name + ':':<{width}} {url}")
    sys.stdout.flush()
    if path := server.table.path:
        resuming = f"Resuming {path}; --new starts afresh."
        print_lines(resuming if server.is_resumed else f"Saving to {path}.", stderr=True)
    else:
        print_lines(f"Fights are saved in {folder.resolve()}", stderr=True)
    if not server.address.public:
        print_lines("Only this computer can join. For phones, add --host 0.0.0.0", stderr=True)
    elif len(networks := server.address.list_candidates()) > 1:
        player_host = server.address.player_host
        hosts = ", ".join(f"{host} ({name})" for host, name in networks if host != player_host)
        print_lines(f"If phones cannot connect, try --address with one of: {hosts}", stderr=True)
    print_lines("Ctrl-C stops the table; the same command resumes it.", stderr=True)
    if browse:
        Thread(target=webbrowser.open, args=(links[0][1],), daemon=True).start()
    gc.freeze()  # Otherwise the garbage collector would search all imports during a request.
    server.serve_forever()

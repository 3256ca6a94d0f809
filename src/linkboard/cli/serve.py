"""`linkboard serve`."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_PORT = 8642


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")
    ] = DEFAULT_PORT,
    data: Annotated[Path | None, typer.Option(help="The folder to keep games in.")] = None,
    public_url: Annotated[
        str | None, typer.Option(help="The address of a tunnel or proxy in front of this server.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a tab.")] = False,
    compile_on_demand: Annotated[
        bool, typer.Option("--compile-on-demand", help="Compile only what visitors ask for.")
    ] = False,
) -> None:
    """Start the web app."""
    from linkboard.server.listen import listen

    listen(
        host,
        port,
        data,
        public_url,
        open_browser=not no_browser,
        compile_ahead=not compile_on_demand,
    )

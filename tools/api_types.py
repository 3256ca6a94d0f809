"""Generate the browser's types from the server's OpenAPI schema, for `tsc` to check it against.

`make lint` runs this. It needs Node, and writes two files in `build/api`, which git ignores. In
`requests.d.ts` a field that has a default may be left out. In `replies.d.ts` every field is there,
because the server always sends them all. `static/routes.d.ts` ties the two to the app's calls.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from pydantic import RootModel

from linkboard.server.app import add_api_routes
from linkboard.server.routes import coaching, live

FOLDER = Path(__file__).parent.parent / "build" / "api"
GENERATOR = ["--yes", "--package=typescript@5", "--package=openapi-typescript@7"]


class LiveMessage(RootModel[live.LiveMessage]):
    """One message on a game's WebSocket."""


class ReviewLine(RootModel[coaching.ReviewLine]):
    """One line of a review."""


def api_schema() -> dict[str, Any]:
    """The server's schema, with the models of the messages that it streams."""
    app = FastAPI()
    add_api_routes(app)
    # OpenAPI cannot describe a stream's messages, so each model gets a route that is never served.
    for model in (LiveMessage, ReviewLine):
        app.add_api_route(f"/streamed/{model.__name__}", lambda: None, response_model=model)
    schema = app.openapi()
    schema["paths"] = {path: item for path, item in schema["paths"].items() if "/api/" in path}
    return schema


def require_every_field(schema: dict[str, Any]) -> None:
    """Mark each field of each model as required."""
    for model in schema["components"]["schemas"].values():
        if "properties" in model:
            model["required"] = list(model["properties"])


def generate(name: str, schema: dict[str, Any], *flags: str) -> None:
    """Write the schema's types to `NAME.d.ts`."""
    npx = shutil.which("npx")
    if npx is None:
        sys.exit("The browser's types are made with npx, which comes with Node.")
    source = FOLDER / f"{name}.json"
    source.write_text(json.dumps(schema), encoding="utf-8")
    output = FOLDER / f"{name}.d.ts"
    command = [npx, *GENERATOR, "openapi-typescript", source, "--output", output, *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    schema = api_schema()
    generate("requests", schema, "--default-non-nullable=false")
    require_every_field(schema)
    generate("replies", schema, "--root-types", "--root-types-no-schema-prefix")

"""`linkboard games`."""

import dataclasses
import json

from linkboard import catalog
from linkboard.cli.common import AsJson
from linkboard.core.spec import Option


def _values(option: Option) -> str:
    if option.bounds is None:
        return "|".join(option.choices) or "TEXT"
    if option.name == "seed":
        return "N"
    least, most = option.bounds
    return f"{least}..{most}"


def games(as_json: AsJson = False) -> None:
    """List the games and their options."""
    if as_json:
        print(json.dumps([dataclasses.asdict(info) for info in catalog.games()]))
        return
    for info in catalog.games():
        print(f"{info.name}, by {info.designer}" if info.designer else info.name)
        if info.summary:
            print(f"  {info.summary}")
        for option in info.options:
            default = f" (default {option.default})" if option.default else ""
            usage = f"{option.name}={_values(option)}"
            print(f"    {usage:<18}  {option.help}{default}")

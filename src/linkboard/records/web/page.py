"""Records as HTML: one file that stands alone, or sections for a page of the app."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources

import jinja2

from linkboard.core.errors import LinkboardError
from linkboard.core.text import visible
from linkboard.records.record import Record
from linkboard.records.scores import Score
from linkboard.records.web.viewer import Viewer

MOST_TURNS = 2_000
"""For a whole page, with all its records and their variations."""
MOST_RECORDS = 100


def _harmless(value: object) -> object:
    """All text passes through here before it is escaped. Markup is a subclass of `str`."""
    return visible(value) if type(value) is str else value


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("linkboard.records.web"),
    autoescape=True,
    finalize=_harmless,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def _static(name: str) -> str:
    return resources.files("linkboard.records.web").joinpath("static", name).read_text("utf-8")


def _hash_of(text: str) -> str:
    """How a content security policy names an inline script or style sheet."""
    digest = hashlib.sha256(text.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _check_length(records: Sequence[Record]) -> None:
    if not 1 <= len(records) <= MOST_RECORDS:
        raise LinkboardError(f"a web page has from 1 to {MOST_RECORDS} games, not {len(records):,}")
    turns = [turn for record in records for turn in record.root.children]
    for turn in turns:  # The list grows as it is read.
        turns += turn.children
        if len(turns) > MOST_TURNS:
            raise LinkboardError(
                f"a web page has at most {MOST_TURNS:,} turns, with all its games and variations"
            )


def page_of(
    records: Sequence[Record],
    *,
    numbers: bool = False,
    overlays: Sequence[str] = (),
    scores: Sequence[Score] = (),
) -> bytes:
    """One file that loads nothing. A single record fills the window, and several make an article.

    `scores` are for the graph of a single record.
    """
    _check_length(records)
    viewers = [Viewer(each, numbers=numbers, overlays=overlays, scores=scores) for each in records]
    script = _static("viewer.js")
    style = _static("published.css") + _static("viewer.css")
    policy = (
        f"default-src 'none'; script-src {_hash_of(script)}; style-src {_hash_of(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    template = _templates.get_template("page.html")
    return template.render(viewers=viewers, script=script, style=style, policy=policy).encode()


def sections_of(records: Sequence[Record]) -> str:
    """A heading, a text and a viewer for each record. They need `viewer.js` and `viewer.css`."""
    return _templates.get_template("sections.html").render(viewers=map(Viewer, records))

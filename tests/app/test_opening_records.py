"""Whatever the app opens, it can save."""

import pytest

from linkboard.server.trees import MAX_NODES
from tests.app.tables import upload, visitor

HEX = '[Game "hex:size=3"]'
AWKWARD = {
    "half a surrogate pair": f'{HEX} [Player1 "\\ud83d"] a1 {{\\udc00}}',
    "one in JSON": '{"format": 1, "game": "hex", "steps": ["a1"], "tags": {"Event": "\\ud83d"}}',
    "a long comment": f"{HEX} a1 {{{'so ' * 200_000}on}}",
    "a long mark": f"{HEX} a1{'!' * 100}",
    "control characters": f"{HEX} a1 {{{chr(1) * 300_000}}}",
    "a long name": f'{HEX} [Player1 "{"Ann" * 10_000}"] a1',
    "many variations": f"{HEX} a1 {'(b1) ' * (MAX_NODES // 2 - 1)}",
    "a setup in a variation": "(;GM[11]SZ[3];B[a1](;W[b1])(;AB[c3];W[b2]))",
    "a pass": "(;GM[11]SZ[3]RE[B+R];B[a1];W[pass];B[b1];W[c3])",
    "a bad move": f"{HEX} a1 b1 b1",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_what_opens_is_saved_and_opens_again(client, name):
    tree = upload(client, AWKWARD[name])["tree"]
    path = "/api/app/records/kept/" + "a" * 16
    body = {"tree": tree, "title": "Kept", "revision": 1}
    client.post(path, json=body, headers=visitor("ann")).raise_for_status()
    kept = client.get(path, headers=visitor("ann")).json()["tree"]
    assert kept | {"tags": None} == tree | {"tags": None}
    assert kept["tags"].items() >= (tree["tags"] | {"Game": tree["game"]}).items()
    for suffix in ("lbr", "json", "sgf", "svg"):
        assert client.post(f"/api/app/records/file/{suffix}", json=body).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "limit"),
    [(f"{HEX} a1 {'(b1) ' * MAX_NODES}", "20,000 turns"), (f"{HEX} {{{chr(1) * 10**6}}}", "4 MB")],
    ids=["turns", "bytes"],
)
def test_what_could_not_be_saved_is_not_opened(client, text, limit):
    assert limit in upload(client, text)["detail"]

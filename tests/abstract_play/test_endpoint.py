"""What the site sends: signatures, challenges and notices."""

import pytest
from fastapi import HTTPException

import linkboard as lb
from linkboard.abstract_play.endpoint import Signatures, public_key
from tests.abstract_play.stand_in import BOARDS, key_file, signed

# This request was signed by Node's own library, with the stand-in's key.
KEY_LINE = "AAAAC3NzaC1lZDI1NTE5AAAAIAOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4"
TIME = 1790000000
BODY = (
    b'{"verb":"move","metaGame":"hex","variants":["size-11"],"gameid":"g1","clockCurr":72,'
    b'"numPlayers":2,"moves":[["c2"]]}'
)
HEADERS = {
    "x-signature-timestamp": str(TIME),
    "x-signature-nonce": "00112233445566778899aabbccddeeff",
    "x-signature": "1mGTOPb0Ezd7c+QtUbFLGXHQSmLxL7LwfPTgdBI084TAvGTxwvqbaQuF2DAo3EKNYUrwwGqIfCKv"
    "LorPfEvsCQ==",
}


def challenge(name, *variants):
    clock = {"clockStart": 72, "clockInc": 24, "clockMax": 240}
    game = {"metaGame": name, "variants": variants}
    return {"verb": "challenge", **game, **clock, "challengers": ["person"]}


@pytest.mark.parametrize("text", [key_file(), f"ssh-ed25519 {KEY_LINE} the site\n", KEY_LINE])
@pytest.mark.parametrize("delay", [-300, 0, 300])
def test_a_signed_request_passes_once(text, delay):
    signatures = Signatures(public_key(text))
    signatures.check(HEADERS, BODY, TIME + delay)
    with pytest.raises(HTTPException, match="401: its nonce"):
        signatures.check(HEADERS, BODY, TIME + 300)


@pytest.mark.parametrize(
    ("headers", "body", "delay", "cause"),
    [
        (HEADERS, BODY.replace(b"c2", b"c3"), 0, "does not match"),
        (HEADERS, BODY + b"\n", 0, "does not match"),
        (HEADERS, BODY, 301, "clock"),
        (HEADERS, BODY, -301, "clock"),
        *((HEADERS | {name: "1é"}, BODY, 0, "does not match") for name in HEADERS),
        *(({k: v for k, v in HEADERS.items() if k != name}, BODY, 0, name) for name in HEADERS),
    ],
)
def test_any_other_request_is_refused_and_uses_up_no_nonce(headers, body, delay, cause):
    signatures = Signatures(public_key(KEY_LINE))
    with pytest.raises(HTTPException, match=f"401: .*{cause}"):
        signatures.check(headers, body, TIME + delay)
    signatures.check(HEADERS, BODY, TIME)


@pytest.mark.parametrize("text", ["", "<html>", KEY_LINE[:-1], f"{KEY_LINE}\n{KEY_LINE[:-1]}A"])
def test_a_key_file_has_one_key(text):
    with pytest.raises(lb.LinkboardError, match="one Ed25519 key"):
        public_key(text)


def test_it_accepts_the_games_that_it_plays_and_declines_the_rest(rig, caplog):
    for name, variant in BOARDS:
        assert rig.post(challenge(name, variant)) == 200
    assert rig.post(challenge("mirador")) == 200
    assert rig.post(challenge("hex", "#board")) == 200
    for declined in [
        challenge("chess\n"),
        challenge("span"),
        challenge("hex", "size-9"),
        challenge("hex", "size-11", "size-19"),
        challenge("mirador", "size-11"),
        challenge("strands", "size-5-random"),
    ]:
        assert rig.post(declined) == 400
    assert "Declined 'chess\\n' []: it does not play that" in caplog.text


def test_what_is_not_from_the_site_changes_nothing(rig):
    assert rig.client.get("/").json() == {"operational": True}
    assert rig.client.put("/").status_code == 405
    assert rig.client.post("/", content=BODY).status_code == 401
    assert rig.client.post("/", **signed(BODY, age=302)).status_code == 401
    request = signed(challenge("hex"))
    assert [rig.client.post("/", **request).status_code for _ in range(2)] == [200, 401]
    assert rig.post(b" " * 2**21) == 413
    for body in [b"{", b"[]", b"\xff", b'{"verb":"chat"}', BODY.replace(b"g1", b"../g1")]:
        assert rig.post(body) == 400
    assert rig.post(BODY.replace(b"hex", b"../chess")) == 202
    assert [path.name for path in rig.folder.rglob("*")] == ["running"]

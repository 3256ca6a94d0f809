"""Using the app through its routes."""

import base64
import secrets

from fastapi.testclient import TestClient

from linkboard.server.app import create_app


def secret_of(name):
    return name.ljust(16, "-")


def visitor(name):
    return {"X-Visitor": secret_of(name)}


def connect(folder, sharing=None, headers=None):
    return TestClient(create_app(folder, sharing), base_url="http://localhost", headers=headers)


def library(client, name):
    return client.get("/api/app/library", headers=visitor(name)).json()["entries"]


def upload(client, text, **more):
    body = {"content": base64.b64encode(text.encode()).decode(), **more}
    return client.post("/api/app/records/read", json=body).json()


class Table:
    """A game at the server. With no further settings, it is made through the public routes.

    With an `opponent`, Ann makes it through the app's routes. Bob then takes up any invitation,
    unless `joined` is false.
    """

    def __init__(self, client, game="hex:size=3", *, joined=True, **more):
        self.client = client
        if not more:
            created = client.post("/api/games", json={"game": game}).json()
            self.id = created["id"]
            self.tokens = created["tokens"]
            return
        self.id = secrets.token_hex(8)
        body = {"id": self.id, "game": game, **more}
        client.post("/api/app/games", json=body, headers=visitor("ann")).raise_for_status()
        own = self.sit("ann").json()
        self.invitation = own["invitation"]
        self.tokens = own["tokens"]
        if self.invitation and joined:
            theirs = self.sit("bob", secret=self.invitation, name="Bob <b>").json()["tokens"]
            self.tokens = [one or other for one, other in zip(self.tokens, theirs, strict=True)]

    def sit(self, who, **body):
        return self.client.post(f"/api/app/games/{self.id}/seat", json=body, headers=visitor(who))

    def step(self, player, index, step, **more):
        """Send a step, and return the status of the answer."""
        body = {"token": self.tokens[player], "index": index, "step": step, **more}
        return self.client.post(f"/api/games/{self.id}/steps", json=body).status_code

    def play(self, steps):
        for step in steps.split():
            state = self.read()
            assert self.step(state["player_to_move"], len(state["steps"]), step) == 200
        return self

    def ask(self, what, player, revision=None):
        """Post to one of the table's routes, such as `ask/draw`, and return the status."""
        body = {"token": self.tokens[player], "revision": revision or self.read()["revision"]}
        return self.client.post(f"/api/app/games/{self.id}/{what}", json=body).status_code

    def delete(self, who, resign=False):
        path = f"/api/app/library/game/{self.id}?resign={resign}"
        return self.client.delete(path, headers=visitor(who)).status_code

    def read(self):
        return self.client.get(f"/api/games/{self.id}").json()

    def seating(self):
        return self.client.get(f"/api/app/games/{self.id}").json()["table"]

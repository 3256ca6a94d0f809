"""Schemathesis against the server's own description of itself."""

import contextlib

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis.core.control import SkipTest

from tests.app.conftest import serving
from tests.support import EFFORT

pytestmark = pytest.mark.extras

VISITOR = {"X-Visitor": "v" * 16}


def made_plausible(case, seats):
    """Random text is never a spec, an id or a token, so those would stop most cases at the door."""
    known = {"id": seats["id"], "name": "hex", "game": "hex:size=3", "token": seats["tokens"][0]}
    tree = case.body.get("tree") if isinstance(case.body, dict) else None
    for part in (case.path_parameters, case.body, tree):
        if isinstance(part, dict):
            part.update({name: known[name] for name in known.keys() & part.keys()})
    if isinstance(case.body, dict) and isinstance(case.body.get("seconds"), int | float):
        case.body["seconds"] = min(case.body["seconds"], 0.01)
    case.headers = VISITOR


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as url:
        yield schemathesis.openapi.from_url(f"{url}openapi.json")


def statuses_of(operation, mode, seats):
    statuses = set()

    @settings(
        max_examples=8 * EFFORT, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(operation.as_strategy(generation_mode=mode), st.booleans())
    def attempt(case, is_plausible):
        if is_plausible:
            made_plausible(case, seats)
        response = case.call(timeout=300)
        statuses.add(response.status_code)
        assert response.status_code < 500, (case, response.text)

    # A route with nothing to get wrong has no negative cases.
    with contextlib.suppress(Unsatisfiable, SkipTest):
        attempt()
    return statuses


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_makes_the_server_fail(schema, mode):
    creation = schema["/api/games"]["POST"].Case(body={"game": "hex:size=3"})
    seen = [
        statuses_of(operation.ok(), mode, creation.call().json())
        for operation in schema.get_all_operations()
    ]
    answered = [statuses for statuses in seen if statuses]
    assert len(answered) >= (len(seen) if mode.is_positive else len(seen) / 2)
    assert set().union(*seen) >= {200, 404, 422}

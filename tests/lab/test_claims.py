import json

import pytest

from linkboard.lab.claims import CHECKS
from tests.support import ROOT, command

VERDICTS = {"torus-second-diagram": "partly true", "span-winner": "answered"}


@pytest.mark.parametrize("name", CHECKS)
def test_each_claim_comes_out_as_the_findings_page_says(name):
    found, page = CHECKS[name](), (ROOT / "docs/findings.md").read_text("utf-8")
    assert found.verdict == VERDICTS.get(name, "confirmed")
    assert f"`{name}`: {found.verdict}" in page
    if found.position:
        assert (ROOT / f"docs/findings/{name}.svg").read_text(
            "utf-8"
        ).strip() == found.position._repr_svg_()
    expected = {
        "mirador-four": "Size 27: 200 sound sets",
        "span-winner": "Size 4: Black wins. 0 of",
    }
    assert any(expected.get(name, "") in line for line in found.evidence)


def test_the_command_picks_claims_by_game():
    names = [report["name"] for report in json.loads(command("claims", "torus", "--json").stdout)]
    assert names == ["torus-shape", "torus-first-diagram", "torus-second-diagram"]
    assert command("claims", "chess").returncode == 2

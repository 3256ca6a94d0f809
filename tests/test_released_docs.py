"""A program that follows a release's docs keeps working.

Each release leaves its docs in `tests/frozen`, as CONTRIBUTING.md says. These tests run the
examples in them, and look for every call, member, flag, option and route that they show.
"""

import ast
import inspect
import re
import zipfile

import pytest
import typer

import linkboard as lb
from linkboard import catalog
from linkboard.cli.main import app
from linkboard.server.routes import games
from tests.support import ROOT
from tests.test_docs import example_pages, run_examples


def released_pages():
    for archive in sorted((ROOT / "tests/frozen").glob("docs-*.zip")):
        with zipfile.ZipFile(archive) as pages:
            for name in pages.namelist():
                if name.endswith(".md"):
                    yield f"{archive.stem}/{name}", pages.read(name).decode()


PAGES = dict(released_pages())
TEXT = "\n".join(PAGES.values())
BLOCK = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
INLINE_CODE = re.findall(r"`([^`]+)`", BLOCK.sub("", TEXT))
CODE = [*INLINE_CODE, *"\n".join(BLOCK.findall(TEXT)).splitlines()]
PROGRAM = typer.main.get_command(app)


def flags_of(command):
    return {flag for param in command.params for flag in [*param.opts, *param.secondary_opts]}


def flags_in(code):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", code))


def names_in_tables(page, *headings):
    """The names in the first column of the tables that have these headings."""
    names = []
    for text in (text for name, text in PAGES.items() if name.endswith(page)):
        for heading in headings:
            table = text.partition(f"\n| {heading} |")[2].partition("\n\n")[0]
            first_cells = re.findall(r"^\| (.*?) \|", table, re.MULTILINE)
            assert first_cells, heading
            names += re.findall(r"`(\w+)[^`]*`", " ".join(first_cells))
    return names


@pytest.mark.parametrize("text", example_pages(PAGES))
def test_the_examples_still_run(text, tmp_path, monkeypatch):
    run_examples(text, tmp_path, monkeypatch)


def test_every_public_name_is_still_there():
    assert set(re.findall(r"\blb\.(\w+)", TEXT)) - {"__all__", *lb.__all__} == set()
    shown = set(re.findall(r"\brules\.(\w+)", TEXT)) - {"md", "py"}
    assert shown - set(lb.rules.__all__) == set()


def calls_shown():
    for code in INLINE_CODE:
        if re.fullmatch(r"(lb|rules)\.\w+\(.*\)", code) and "…" not in code:
            yield code


@pytest.mark.parametrize("code", sorted(set(calls_shown())))
def test_a_call_takes_the_arguments_and_has_the_defaults_shown(code):
    call = ast.parse(code).body[0].value
    module = lb if call.func.value.id == "lb" else lb.rules
    signature = inspect.signature(getattr(module, call.func.attr))
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    signature.bind(*call.args, **keywords)
    parameters = signature.parameters
    for place, (name, value) in enumerate(keywords.items(), len(call.args)):
        if isinstance(value, ast.Constant) and value.value is not ... and value.value != "…":
            assert parameters[name].default == value.value
        if parameters[name].kind is not inspect.Parameter.KEYWORD_ONLY:
            assert list(parameters).index(name) == place


def test_every_member_is_still_there():
    on_game = names_in_tables("library.md", "Member") + names_in_tables(
        "learning.md", "On a `Game`"
    )
    assert [name for name in on_game if not hasattr(lb.Game, name)] == []
    on_rules = names_in_tables("contract.md", "Method", "Call on `self`", "On `self`")
    declared = set(dir(lb.rules.Rules))
    for base in lb.rules.Rules.__mro__:
        declared |= inspect.get_annotations(base).keys()
    assert set(on_rules) - declared == set()


def test_every_command_still_takes_its_flags():
    commands = [re.search(r"\blinkboard (?:--\S+ )*([a-z]+)([^#|]*)", code) for code in CODE]
    commands = [found for found in commands if found and found[1] not in ("as", "import")]
    assert len(commands) > 50
    for found in commands:
        assert flags_in(found[2]) <= flags_of(PROGRAM.commands[found[1]]), found[0]


def test_every_flag_that_is_named_alone_is_still_there():
    known = flags_of(PROGRAM).union(*map(flags_of, PROGRAM.commands.values()))
    shown = flags_in(" ".join(code for code in INLINE_CODE if code.startswith("--")))
    assert len(shown) > 20
    assert shown - known - {"--help"} == set()


@pytest.mark.parametrize("name", [name for name in PAGES if name.endswith("rules.md")])
def test_a_game_still_has_its_options(name):
    game = name.split("/")[-2]
    shown = re.findall(r"^\| `(\w+)` \|", PAGES[name], re.MULTILINE)
    assert shown
    assert set(shown) <= {option.name for option in catalog.info_of(game).options}


def test_every_spec_is_still_read():
    specs = re.findall(rf"\b(?:{'|'.join(catalog.NAMES)}):[a-z]+=[\w=,./]*\w", "\n".join(CODE))
    specs = [spec for spec in specs if spec == spec.lower()]
    assert len(specs) > 20
    for spec in specs:
        catalog.read_spec(spec)


def test_every_route_is_still_there():
    def without_names(route):
        return re.sub(r"\{\w+\}", "{}", route)

    shown = {without_names(code) for code in INLINE_CODE if re.match(r"[A-Z]+ /api/", code)}
    routes = games.router.routes
    served = {f"{method} /api/games{route.path}" for route in routes for method in route.methods}
    assert shown
    assert shown <= set(map(without_names, served))

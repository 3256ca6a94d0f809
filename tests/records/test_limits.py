"""Large records take memory in proportion, and can be copied."""

import copy
import gc
import pickle
import tracemalloc

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.records.files import parse_records
from linkboard.records.lbr import write_lbr
from linkboard.records.record import Turn, record_of
from tests.support import ROOT, on, played


@pytest.mark.parametrize(
    "game",
    [
        on('andantino"] 1. 0,0 2. 1,0', label="andantino"),
        on('andantino"] [Setup "white 0,0; black 1,0"] 1. 0,1', label="setups"),
        on('strands:size=4,opening=free,seed={}"] 1. a1', label="boards"),
    ],
)
def test_a_record_holds_no_compiled_state(game):
    text = "".join(f'[Game "{game}\n'.format(number) for number in range(20))
    list(parse_records(text))
    tracemalloc.start()
    catalog._build.cache_clear()
    records = list(parse_records(text))
    assert all(record.game.steps and not record.result for record in records)
    # The cache of rules has a bound of its own.
    catalog._build.cache_clear()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held / len(records) < 12_000


@pytest.mark.parametrize(
    ("text", "joint"),
    [('[Game "hex"] a1 NOTES', " "), ("Hex\na1 NOTES", " "), ("(;GM[11];B[a1]NOTES)", "\n")],
)
def test_many_comments_on_one_turn_are_all_kept(text, joint):
    note = ";C[so]" if joint == "\n" else "{so}"
    (record,) = parse_records(text.replace("NOTES", note * 20_000))
    assert record.root.children[0].comment == joint.join(["so"] * 20_000)


@pytest.mark.xdist_group("hex")
@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_record_of_any_length_is_copied_and_pickled(twin_of):
    game = lb.Game("hex:size=19,swap=off")
    record = record_of(played(game.spec, [at for at in game.board.cells if at[0] != "h"][:300]))
    record.root.children[0].children.append(Turn(["h1"], "A note", "!", [Turn(["h2"])]))
    twin = twin_of(record)
    assert (len(twin.game.steps), write_lbr(twin)) == (300, write_lbr(record))
    assert twin_of(record.root).children[0].steps is not record.root.children[0].steps
    assert copy.copy(record.root).children is record.root.children


@pytest.mark.parametrize("version", [1, 2])
def test_a_pickled_record_of_each_format_opens(version):
    records = pickle.loads((ROOT / f"tests/frozen/record-{version}.pickle").read_bytes())
    frozen = lb.read_records(ROOT / "tests/frozen/record-1.lbr")
    assert list(map(write_lbr, records)) == list(map(write_lbr, frozen))

"""Large records take memory in proportion, and can be copied."""

import copy
import gc
import pickle
import tracemalloc

import pytest

import linkboard as lb
from linkboard import catalog
from linkboard.records.files import games_in, parse_records
from linkboard.records.lbr import write_lbr
from linkboard.records.record import Turn, record_of
from linkboard.records.request import Request
from linkboard.records.typed.move_lists import Playthrough
from tests.support import ROOT, on, played


@pytest.mark.slow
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
    list(parse_records(text))  # What a first reading loads for good must not be counted.
    tracemalloc.start()
    catalog._build.cache_clear()
    records = list(parse_records(text))
    assert all(record.game.steps and not record.result for record in records)
    # The cache of rules has a bound of its own.
    catalog._build.cache_clear()
    gc.collect()
    held, _peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held / len(records) < 12_000


@pytest.mark.slow
def test_a_typed_game_that_waits_to_be_called_holds_no_copy_of_the_position():
    def live_playthroughs():
        gc.collect()
        return sum(1 for each in gc.get_objects() if type(each) is Playthrough)

    before = live_playthroughs()
    good = "a1 b1\na2 1-0\n"
    bad = "a1 b1\na2 0-1\n"
    waiting = list(games_in((good + bad) * 10, Request("hex:size=2")))
    assert live_playthroughs() <= before
    assert waiting[0]().game.steps == ["a1", "b1", "a2"]
    with pytest.raises(lb.BadRecord, match="game 2: line 4: the result is given as 0-1"):
        waiting[1]()


@pytest.mark.parametrize(
    ("text", "joint"),
    [('[Game "hex"] a1 NOTES', " "), ("Hex\na1 NOTES", " "), ("(;GM[11];B[a1]NOTES)", "\n")],
)
def test_many_comments_on_one_turn_are_all_kept(text, joint):
    note = ";C[so]" if joint == "\n" else "{so}"
    (record,) = parse_records(text.replace("NOTES", note * 20_000))
    assert record.root.children[0].comment == joint.join(["so"] * 20_000)


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_record_of_any_length_is_copied_and_pickled(twin_of):
    game = lb.Game("hex:size=19,swap=off")
    # With one column left empty, the game is not won.
    steps = [cell for cell in game.board.cells if not cell.startswith("h")][:300]
    record = record_of(played(game.spec, steps))
    record.root.children[0].children.append(Turn(["h1"], "A note", "!", [Turn(["h2"])]))
    twin = twin_of(record)
    assert len(twin.game.steps) == 300
    assert write_lbr(twin) == write_lbr(record)
    assert twin_of(record.root).children[0].steps is not record.root.children[0].steps
    assert copy.copy(record.root).children is record.root.children


@pytest.mark.parametrize("version", [1, 2])
def test_a_pickled_record_of_each_format_opens(version):
    records = pickle.loads((ROOT / f"tests/frozen/record-{version}.pickle").read_bytes())
    frozen = lb.read_records(ROOT / "tests/frozen/record-1.lbr")
    assert list(map(write_lbr, records)) == list(map(write_lbr, frozen))

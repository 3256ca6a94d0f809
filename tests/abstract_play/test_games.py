"""The bot's moves by the site's rules, and its records."""

import pytest

import linkboard as lb
from linkboard.abstract_play import games
from linkboard.abstract_play.site import Address
from tests.abstract_play.stand_in import BOARDS, BOT, Table
from tests.plain.challenge import can_break
from tests.support import ANNOTATED


class Scripted(lb.Bot):
    def __init__(self, *steps):
        self.steps = list(steps)

    def choose(self, game):
        return self.steps.pop(0)


def bot_to_move(site, name, moves, variant=""):
    players = ("person", BOT) if len(moves) % 2 else (BOT, "person")
    table = site.add(Table(name, variant, players))
    table.play(*moves)
    return table


@pytest.mark.slow
@pytest.mark.parametrize(("name", "variant"), BOARDS)
def test_a_whole_game_on_each_board_is_legal_and_is_kept(site, rig, name, variant):
    seat = BOARDS.index((name, variant)) % 2
    rig.restart(player="random" if name == "hex" else "level=3")
    table = site.add(Table(name, variant, players=("person", BOT) if seat else (BOT, "person")))
    rig.work()
    while table.mover:
        assert table.mover == "person"
        table.play(table.random_move())
        rig.bot.notify(Address(name, table.id))
        rig.work()
    rig.work(seconds=1)
    record = rig.record_of(table)
    assert site.refused == []
    assert len(record.game.turns) == len(table.moves)
    assert record.result == record.game.outcome
    assert [record.result.player + 1] == table.winner
    assert record.tags[f"Player{seat + 1}"] == "Bot7"
    assert record.tags["Date"] == "2026-09-21"
    assert list(rig.folder.glob("**/*.json")) == []


@pytest.mark.parametrize(("name", "variant"), [("hex", "size-11"), ("mirador", "")])
def test_after_a_swap_it_plays_the_second_colour(site, rig, name, variant):
    table = bot_to_move(site, name, [], variant)
    rig.announce(table)
    table.swap()
    rig.announce(table)
    assert (len(table.moves), site.refused) == (2, [])
    table.end("resign", winner=[2])
    rig.work(seconds=1)
    record = rig.record_of(table)
    assert record.game.steps == [table.moves[0], "swap", table.moves[1]]
    assert (record.tags["Player1"], record.result.player) == ("Bot7", 0)


def test_it_never_swaps_however_strong_the_opening(site, rig):
    rig.restart(player="nodes=20")
    tables = [bot_to_move(site, "hex", ["f6"], "size-11"), bot_to_move(site, "mirador", ["e5"])]
    rig.work()
    assert [len(table.moves) for table in tables] == [2, 2]
    assert site.refused == []


def test_even_a_random_player_opens_fairly(site, rig):
    tables = [bot_to_move(site, "mirador", []) for _ in range(8)]
    tables += [bot_to_move(site, "hex", [], "size-11") for _ in range(8)]
    rig.work()
    for table in tables:
        game = lb.Game(f"{table.name}:swap=off")
        game.play(table.moves[0])
        # Mirador has no fair first move, and the least unfair scores 84%.
        assert abs(lb.analyze(game).value - 0.5) < {"mirador": 0.37, "hex": 0.03}[table.name]


def test_it_does_not_open_on_its_own_edge_at_hex(site, rig, monkeypatch):
    monkeypatch.setattr(games, "_fair_offers", lambda _spec: ["b13", "f1", "a11", "c1", "l13"])
    tables = [bot_to_move(site, "hex", []) for _ in range(4)]
    rig.work()
    assert [table.moves for table in tables] == [["a11"]] * 4


@pytest.mark.parametrize(
    ("last_move", "winner", "result"),
    [
        ("timeout", [2], lb.Outcome("white", 1, "time")),
        ("draw", [1, 2], lb.Outcome(None, None, "agreement")),
        ("abandoned", [], None),
    ],
)
def test_a_game_that_ends_while_it_is_down_is_kept(site, rig, last_move, winner, result):
    table = bot_to_move(site, "hex", ["c2"], "size-11")
    rig.work()
    table.end(last_move, winner)
    rig.restart()
    rig.work()
    assert rig.record_of(table).result == result


def test_a_game_that_our_rules_refuse_is_kept_as_the_site_has_it(site, rig, caplog):
    table = bot_to_move(site, "hex", ["c2"], "size-11")
    rig.work()
    table.end("c2", winner=[1])
    rig.work(seconds=1)
    assert "c2 is already" in caplog.text
    assert '["c2"]]' in (rig.folder / f"hex.{table.id}.json").read_text()


def test_it_places_and_then_declares_in_a_turn_of_its_own(site, rig):
    rig.restart(player="level=2")
    table = bot_to_move(site, "mirador", [*ANNOTATED, "h9"])
    rig.work()
    table.play(table.random_move())
    rig.announce(table)
    assert table.moves[-1] == "declare"
    table.play(table.random_move())
    assert table.winner == [2]


@pytest.mark.parametrize("step", [pytest.param("declare", marks=pytest.mark.slow), "a1+declare"])
def test_it_never_declares_unsoundly(site, rig, step, monkeypatch):
    monkeypatch.setattr(games, "_NODES_FOR_A_PLACEMENT", 1)
    rig.restart(player=Scripted(step))
    table = bot_to_move(site, "mirador", ["e4"])
    rig.work()
    assert table.moves[1] in table.referee.stones


def test_it_does_not_make_their_chain_sound_along_with_its_own(site, rig):
    """By the published rules x8+declare wins. On the site they would declare first."""
    rig.restart(player=Scripted("x8+declare"))
    moves = ["o15", "o11", "j5", "j12", "q5", "x5", "e10", "t10", "t4", "j8", "e6", "e13", "u7"]
    table = bot_to_move(site, "mirador", moves)
    rig.work()
    assert table.moves[-1] not in ("x8", "y8", "y9")
    assert can_break(table.referee, challenger="blue")
    assert not can_break(table.referee, challenger="green")


@pytest.mark.parametrize(
    ("moves", "placements", "bot_wins"),
    [
        (["e4", "t5", "v22", "s22"], 3, True),
        ([*ANNOTATED, "h9", "n18", "a1"], 1, False),
        # With no chain at all, our rules' challenge would be empty.
        (["e4"], 1, True),
        ([], 1, True),
    ],
)
def test_it_challenges_in_one_turn(site, rig, moves, placements, bot_wins):
    table = bot_to_move(site, "mirador", [*moves, "declare"])
    rig.work()
    assert len(table.moves[-1].split("-")) == placements
    assert (table.players[table.winner[0] - 1] == BOT) is bot_wins


@pytest.mark.parametrize(
    ("moves", "steps", "sent"),
    [
        (["g5", "f5"], ["g10", "g9"], "g9,g10"),
        (["g5", "b2,b7,f2,g2", "h11,l2"], ["l7", "g12"], "g12,l7"),
    ],
)
def test_a_turn_of_strands_is_sorted_and_as_full_as_can_be(site, rig, moves, steps, sent):
    """Each history ends in a short turn. The second leaves only two cells with a 4."""
    rig.restart(player=Scripted(*steps))
    table = bot_to_move(site, "strands", moves, "size-7-fixed")
    rig.work()
    assert table.moves[-1] == sent

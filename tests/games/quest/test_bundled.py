"""The tutorial and the campaign, proven and played, and the commands that an author runs."""

import re
import subprocess
import sys
from functools import cache

import pytest
from msgspec.structs import replace

from bot.cli import main
from bot.games.quest.solver.proof import walkthrough
from tests.games.quest.quest_helpers import GAME, Player, controls
from tests.support.catalog import CATALOG, bundled_world

QUESTS = ["tutorial", "campaign"]


@cache
def commands(name):
    return [str(command) for command in walkthrough(bundled_world(name)).commands]


def played_up_to(command):
    player = Player(bundled_world("campaign"))
    player.type(*commands("campaign")[: commands("campaign").index(command) + 1])
    return player


@pytest.mark.parametrize("name", QUESTS)
@pytest.mark.slow
def test_it_is_proven_with_no_dead_end_and_nothing_out_of_reach(name):
    findings = GAME.prove(bundled_world(name))
    assert (findings.errors, findings.warnings) == ((), ())
    assert "Proven: there is no way to get stuck for good." in findings.notes
    assert any("wins even on the worst dice" in note for note in findings.notes)


@pytest.mark.parametrize("name", QUESTS)
@pytest.mark.slow
def test_it_can_be_won_by_controls_but_for_typed_answers(name):
    player = Player(bundled_world(name), seed="any")
    for command in commands(name):
        offered = {str(button.action) for button in controls(player.scene.rows) if button.enabled}
        if command.startswith("use") and " on " in command:
            before, first_press = player.state, command.partition(" on ")[0]
            assert first_press in offered
            player.type(first_press)
            if player.state != before:  # a key needs no second press
                continue
            offered |= {str(button.action) for button in player.offered}
        assert command in offered or command.startswith("answer")
        player.type(command)
    assert player.won


def follow_hints(player):
    for _ in range(60):
        if not player.state.ending:
            player.type(player.hint().action)


def test_hints_alone_win_the_tutorial():
    player = Player(bundled_world("tutorial"))
    follow_hints(player)
    assert player.won


@pytest.mark.slow
def test_hints_lead_out_of_the_caves_with_a_dry_lamp():
    player = played_up_to("shoot south")
    player.type(*["north", "south"] * 25)
    assert player.state.oil == 0
    follow_hints(player)
    assert player.won


@pytest.mark.parametrize(
    ("after", "lines", "ending"),
    [
        ("use ember tongs on glowing Ember", "n;n;w;n;use coracle;e;e;n;n;n;n;e;say contract;say sign", "Gaslight"),
        ("answer candle", "w;s;say waiting;say away;say cast off", "The Early Boat"),
        (
            "use ember tongs on glowing Ember",
            "e;take stone;w;n;n;w;n;use coracle;e;e;n;n;n;n;w;give stone to blower;e;n;u;u;"
            "put pane in slot;light beacon with ember",
            "The Blue Light",
        ),
    ],
)
def test_the_campaign_has_other_endings(after, lines, ending):
    player = played_up_to(after)
    player.type(*lines.split(";"))
    assert player.ending.cause == ending


def test_the_alderman_yields_to_the_diary():
    player = Player(bundled_world("campaign"))
    rooms = [room.id for room in player.world.rooms]
    player.state = replace(player.state, room=rooms.index("watchroom"), facts=player.state.facts | {"diary"})
    assert "resigns" in player.type("show diary to alderman")
    assert player.type("climb ladder") == "Ada goes up."


def test_the_campaign_stops_telling_of_what_is_past():
    player = played_up_to("use ember tongs on glowing Ember")
    for place, stale in [("culvert", "swearing"), ("mill", "miller"), ("market", "clanking"), ("rat inn", "spoon")]:
        assert "walks to" in player.type(f"go to {place}")
        assert stale not in player.scene.text + player.fields.get("Here", "")
    assert "lacks" not in played_up_to("use Ember on Beacon").scene.text


@pytest.mark.parametrize("name", QUESTS)
def test_the_story_never_calls_a_party_by_its_name_in_mid_sentence(name):
    assert not re.search(r'[^"]\{name\}', CATALOG.bundled[name].path.read_bytes().decode())


def test_the_postman_is_answered_for_plainly():
    player = Player(bundled_world("campaign"))
    player.state = replace(player.state, room=[room.id for room in player.world.rooms].index("bridge"))
    assert "you do not have it" in player.type("give letter to postman")
    for line in ("talk to postman", "talk"):
        assert "no conversation out of the zombie postman. Attack" in player.type(line)


@pytest.mark.slow
def test_a_solved_quest_wins_when_piped_to_play(tmp_path, capsys):
    assert main(["solve", "campaign"]) == 0
    script, note = capsys.readouterr()
    assert note == "Checked with --seed 1\nIt wins on any dice.\n"
    play = [sys.executable, "-c", "from bot.cli import main; main()", "play", "quest"]
    played = subprocess.run(play, input=script, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert "Goodnight, Wickstead" in played.stdout


def test_a_new_quest_can_be_solved_and_never_overwrites(tmp_path, capsys):
    file = str(tmp_path / "mine.toml")
    assert (main(["new", "quest", file]), main(["solve", file])) == (0, 0)
    assert capsys.readouterr().out.split("\n") == [
        "east",
        "take iron key",
        "west",
        "north",
        "take treasure",
        "south",
        "",
    ]
    assert main(["new", "quest", file, "--from", "cavern"]) == 1
    assert "already exists" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "said"), [("cavern", "has no quest"), ("nowhere.toml", "Give a file, or one of")])
def test_solve_says_why_it_cannot(capsys, name, said):
    assert main(["solve", name]) == 1
    assert said in capsys.readouterr().err

"""Check Ink's conventions and stories that cannot begin, by way of `/loadmap`, `lamplighter check` and play."""

import subprocess
import sys

import pytest

from bot.engine import Style, styled, unstyled
from bot.interpreters import ink as runtime
from maps import FOLDER
from tests.support.harness import fields, upload, words
from tests.support.stories import COTTAGE, COTTAGE_FILE, choice, ink, tag


def check(path, prelude=""):
    program = f"{prelude}\nimport sys\nfrom bot.cli import main\nsys.exit(main())"
    command = [sys.executable, "-c", program, "check", str(path)]
    return subprocess.run(command, cwd=FOLDER.parent, capture_output=True, text=True, check=False)


@pytest.fixture
def admin(harness):
    return harness.player("Admin", is_admin=True)


async def begin(admin, data):
    assert (await upload(admin, "tale.json", data)).title == "Loaded tale"
    return await admin.play("story", map="tale")


@pytest.mark.parametrize("after", [["end"], ["\n"], ["^Unseen.", "\n", "end"]])
async def test_restart_goes_to_the_first_scene_with_fresh_variables(admin, after):
    story = ink(
        "^Apples: ", "ev", {"VAR?": "apples"}, "out", "/ev", "\n", *choice("Pick", "pick"), "done",
        pick=["ev", 3, "/ev", {"VAR=": "apples", "re": True}, "^You fall.", "\n", *choice("Anew", "anew"), "done"],
        anew=[*tag("RESTART"), *after],
        global_decl=["ev", 0, {"VAR=": "apples"}, "/ev", "end"],
    )  # fmt: skip
    card = await begin(admin, story)
    for _ in range(2):
        card = await admin.press(await admin.press(card, "1. Pick"), "1. Anew")
        assert (card.text, "Result" in fields(card)) == ("Apples: 0", False)


@pytest.mark.parametrize("divert", ["->", "->t->"])
async def test_running_out_of_content_is_called_the_authors_bug_and_can_be_undone(admin, divert):
    story = ink({divert: "hall"}, "end", hall=[*choice("On", "last"), "done"], last=["^Last words.", "\n"])
    card = await admin.press(await begin(admin, story), "1. On")
    assert card.text == "Last words."
    assert fields(card)["Result"].startswith("Ended: The story ran out of content here, which is its author’s bug.")
    assert "Result" not in fields(await admin.press(card, "Undo"))


async def test_a_story_that_runs_out_at_once_loads_with_a_warning(admin):
    loaded = await upload(admin, "tale.json", ink({"->": "only"}, only=["^That is all.", "\n"]))
    assert loaded.title == "Loaded tale"
    assert "runs out of content" in loaded.text


CANNOT_BEGIN = {
    "chime, shake.": ink("ev", {"x()": "shake"}, {"x()": "ours"}, "/ev", later=[{"x()": "chime"}], ours=["~ret"]),
    "ran for too long": ink({"->": "round"}, round=[{"->": "round"}]),
    "printed too much": ink({"->": "round"}, round=["^" + "Rain. " * 500, "\n", {"->": "round"}]),
    "error in its Ink": ink("ev", "void", "/ev", "->->"),
}


@pytest.mark.parametrize("cause", CANNOT_BEGIN)
@pytest.mark.slow
async def test_a_story_that_cannot_begin_is_refused_at_upload_and_by_check(admin, tmp_path, cause):
    refused = await upload(admin, "tale.json", CANNOT_BEGIN[cause])
    assert refused.title == "tale was not loaded"
    assert cause in refused.text
    (tmp_path / "tale.json").write_bytes(CANNOT_BEGIN[cause])
    checked = check(tmp_path / "tale.json")
    assert checked.returncode == 1
    assert cause in checked.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it does not report a process's peak memory")
@pytest.mark.slow
def test_check_stops_a_loop_that_fills_the_memory(tmp_path):
    double = ["ev", {"VAR?": "s"}, {"VAR?": "s"}, "+", "/ev", {"VAR=": "s", "re": True}, {"->": "double"}]
    story = ink({"->": "double"}, double=double, global_decl=["ev", "str", "^a", "/str", {"VAR=": "s"}, "/ev", "end"])
    (tmp_path / "tale.json").write_bytes(story)
    capped = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))"
    assert "ran for too long" in check(tmp_path / "tale.json", capped).stderr


async def test_a_later_endless_loop_is_not_played(admin, monkeypatch):
    card = await begin(admin, ink(*choice("Spin", "round"), "done", round=[*tag("CLEAR"), {"->": "round"}]))
    monkeypatch.setattr(runtime, "MAX_SECONDS", 0.05)
    card = await admin.press(card, "1. Spin")
    assert ("ran for too long" in card.notice, card.turn_ref.turn) == (True, 0)


async def test_html_is_shown_as_paragraphs_and_styles_and_clear_drops_the_text_before_it(admin):
    card = await begin(
        admin,
        ink(
            "^Gone.", "\n", *tag("CLEAR"), "^<h2>Dusk</h2><p id='a'>Salt &amp; <em>tar</em>&nbsp;too.</p>", "\n",
            "^<style>p {}</style><span>A</span> <a href='x'>door</a><!-- no -->.<hr><img src='x' alt='Gulls'>", "\n",
            *choice("<u>Knock</u>", "on"), "done", on=["end"],
        ),
    )  # fmt: skip
    assert unstyled(card.text) == "Dusk\n\nSalt & tar\xa0too.\n\nA door.\n\nGulls"
    assert styled([(Style.BOLD, "Dusk")]) in card.text
    assert styled([(Style.ITALIC, "tar")]) in card.text
    assert "Result" in fields(await admin.press(card, "1. Knock"))


async def test_a_web_export_is_listed_by_the_tags_after_its_opening_code(admin):
    story = ink("ev", 1, "/ev", {"temp=": "n"}, "\n", *tag("title: Low Tide"), *tag("author: Ann"), "^Hello.", "end")
    await upload(admin, "story.js", b"\xef\xbb\xbfvar storyContent = " + story + b";", name="tide")
    assert "Low Tide, by Ann" in (await admin.type("maps")).text


@pytest.mark.parametrize("error", ["ImportError", "OSError", "RuntimeError"])
@pytest.mark.slow
def test_check_names_a_runtime_that_does_not_load(tmp_path, error):
    (tmp_path / "wasmtime.py").write_text(f"raise {error}")
    checked = check(COTTAGE_FILE, f"import sys; sys.path.insert(0, {str(tmp_path)!r})")
    assert checked.returncode == 1
    assert "needs the package wasmtime" in checked.stderr
    assert "damaged" not in checked.stderr


@pytest.mark.parametrize(
    ("module", "story"),
    [("wasmtime", COTTAGE), ("bink.story", ink(*choice("On", "on"), "done", on=["end"]))],
    ids=["wasmtime", "bink"],
)
async def test_upload_and_play_name_a_missing_runtime(harness, admin, monkeypatch, module, story):
    await upload(admin, "tale", story)
    await admin.play("story", map="tale")
    await harness.restart()
    monkeypatch.setitem(sys.modules, module, None)
    needed = f"needs the package {module.partition('.')[0]}"
    assert needed in (await admin.type("1")).notice
    assert needed in words(await admin.play("story", map="tale", new=True))
    assert needed in (await upload(admin, "other", story)).text

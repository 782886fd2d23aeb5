"""The manual agrees with the product."""

import inspect
import re
from pathlib import Path
from textwrap import dedent

import pytest

from bot.engine import Game
from tests.support.catalog import read_map

ROOT = Path(__file__).parents[1]
PAGES = [*(ROOT / "docs").rglob("*.md"), *ROOT.glob("*.md"), ROOT / "benchmarks" / "README.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]


def test_the_plugin_page_has_each_abilitys_signature():
    page = (ROOT / "docs/developers/plugins.md").read_text("utf-8")
    for name, method in vars(Game).items():
        if inspect.isfunction(method) and not name.startswith("_") and name != "implements":
            assert f"{name}({', '.join(list(inspect.signature(method).parameters)[1:])}) -> " in page


def test_the_teachers_example_is_a_quiz_with_one_attempt():
    [sheet] = re.findall(r"```csv\n(.*?) *```", (ROOT / "docs/authors/quizzes.md").read_text("utf-8"), re.DOTALL)
    quest = read_map(dedent(sheet).encode(), "rivers.csv").content.quest
    assert (quest.title, quest.one_attempt, len(quest.riddles)) == ("Rivers", True, 2)

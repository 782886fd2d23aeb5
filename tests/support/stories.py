import json
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

COTTAGE_FILE = Path(__file__).parents[1] / "interpreters" / "stories" / "cottage.z5"
COTTAGE = COTTAGE_FILE.read_bytes()
HARBOUR = COTTAGE_FILE.with_name("harbour.z5").read_bytes()


def ink(*content, **knots):
    named = {name.replace("_", " "): [*its, None] for name, its in knots.items()}
    return json.dumps({"inkVersion": 21, "root": [[*content, None], "done", named or None]}).encode()


def choice(text, knot):
    return ["ev", "str", f"^{text}", "/str", "/ev", {"*": knot, "flg": 4}]


def tag(text):
    return ["#", f"^{text}", "/#"]


def zipped(files):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


async def typed(player, *lines):
    for line in lines:
        card = await player.type(line)
    return card

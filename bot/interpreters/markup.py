"""Turns the HTML that Ink authors write for a web page into styled text."""

import re
from html.parser import HTMLParser

from bot.interpreters.turns import Output, Style

_STYLES = {
    **dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6"), Style.BOLD),
    **dict.fromkeys(("i", "em", "cite"), Style.ITALIC),
    **dict.fromkeys(("code", "pre", "tt"), Style.FIXED),
}
_BLOCKS = ("p", "div", "blockquote", "center", "hr", "pre", "ul", "ol", "table", "h1", "h2", "h3", "h4", "h5", "h6")
_LINE_STARTS = {"br": "\n", "tr": "\n", "li": "\n• ", "td": " ", "th": " "}
_HIDDEN = ("script", "style")
_OTHERS = (
    "a", "abbr", "audio", "big", "del", "font", "img", "ins", "mark", "s", "small", "source", "span", "strike", "sub",
    "sup", "tbody", "thead", "u", "video",
)  # fmt: skip
_NAMES = "|".join((*_STYLES, *_BLOCKS, *_LINE_STARTS, *_HIDDEN, *_OTHERS))
_NO_TAG = re.compile(rf"<(?!/?(?:{_NAMES})(?:\s[^<>]*|/)?>|!--[^<>]*-->)", re.IGNORECASE)


def from_html(text: str) -> Output:
    """Return the text with its paragraphs and styles. Angle brackets around anything else, as in `<sigh>`, are kept."""
    reader = _Reader()
    reader.feed(_NO_TAG.sub("&lt;", text))
    reader.close()
    return reader.output


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.output = Output()
        self._open: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.output.write("\n\n" if tag in _BLOCKS else _LINE_STARTS.get(tag, ""))
        self._open.add(tag)
        if tag == "img":
            self.handle_data(dict(attrs).get("alt") or "")

    def handle_endtag(self, tag: str) -> None:
        self._open.discard(tag)
        self.output.write("\n\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if self._open.isdisjoint(_HIDDEN):
            self.output.write(data, sum({_STYLES.get(tag, Style.PLAIN) for tag in self._open}))

"""A server's maps: loading them, listing them and looking after them."""

from bot.host.library import browsing, keeping
from bot.host.visit import Route

ROUTES: dict[str, Route] = {
    "maps.page": browsing.list_maps,
    "maps.show": browsing.show_map,
    "maps.file": keeping.download,
    "maps.starter": keeping.quest_starter,
    "maps.use": keeping.go_back,
    "maps.ask": keeping.ask_to_remove,
    "maps.remove": keeping.remove,
}

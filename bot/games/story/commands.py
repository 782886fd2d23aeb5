"""Lists the commands that most parser stories take, and finds out which of them one story knows, and by what word.

Their order is the same in every story and for every thing, so it gives no puzzle away.
"""

from collections.abc import Mapping

from msgspec import Struct

from bot.engine import Direction
from bot.interpreters import player
from bot.interpreters.story import StoryFile
from bot.interpreters.turns import WordKind

THING = "{}"

ALONE = [
    "wait", "again", "take all", "drop all", "examine me", "listen", "smell", "jump", "stand", "sit", "sleep", "enter",
    "exit", "swim", "dig", "pray", "sing", "think", "yes", "no", "exits", "score", "hint", "help",
]  # fmt: skip
WITH_ONE = [
    "examine", "take", "drop", "open", "close", "read", "search", "push", "pull", "move", "turn", "turn on", "turn off",
    "look in", "look under", "look behind", "enter", "climb", "sit on", "get out of", "wear", "remove", "eat", "drink",
    "talk to", "light", "extinguish", "touch", "smell", "listen to", "rub", "attack", "break", "kick", "cut", "dig",
    "fill", "empty", "wave", "shake", "blow", "ring", "play", "raise", "knock on", "untie", "buy", "follow", "wake",
]  # fmt: skip
WITH_TWO = [
    "put in", "put on", "give to", "show to", "unlock with", "lock with", "open with", "attack with", "cut with",
    "light with", "fill with", "dig with", "tie to", "throw at", "pour on", "put under", "take from", "ask about",
    "ask for", "tell about",
]  # fmt: skip

_SPELLED = (*Direction, "look", "inventory", "wait", "again", "undo", "yes", "no", *WITH_ONE[:12], "wear", "eat")
# Each has a word for each of `_SPELLED`, or several to try in turn.
_LANGUAGES = [
    dict(zip(_SPELLED, words.split(","), strict=True))
    for words in (
        "north/n,northeast/ne,east/e,southeast/se,south/s,southwest/sw,west/w,northwest/nw,up/u,down/d,in/enter,"
        "out/exit,look/l,inventory/i,wait/z,again/g,undo,yes/y,no/n,examine/x/look at,take/get,drop,open,close,read,"
        "search,push/press,pull,move,turn,turn on/switch on,wear,eat",
        "norden/nord/n,nordosten/no,osten/ost/o,suedosten/südosten/so,sueden/süden/s,suedwesten/südwesten/sw,westen/w,"
        "nordwesten/nw,hoch/rauf,runter,rein,raus,schau/lage,inventar/i,warte,nochmal/wieder,undo/zurueck,ja,nein,"
        "untersuche/untersuch/u,nimm,leg ab/lege ab,oeffne/öffne,schliesse/schliess,lies,durchsuche/durchsuch,"
        "druecke/drueck,ziehe/zieh,bewege/beweg,drehe/dreh,schalte ein/schalt ein,trage/trag,iss",
        "norte,noreste/nordeste,este,sureste/sudeste,sur,suroeste/sudoeste,oeste,noroeste,arriba/sube,abajo/baja,"
        "adentro/entra,afuera/sal,mira,inventario,espera,repite,deshacer/undo,si,no,examina,coge/toma,deja,abre,cierra,"
        "lee,registra,empuja,tira de,mueve,gira,enciende,ponte,come",
        "nord,nord-est/ne,est,sud-est/se,sud,sud-ouest/so,ouest,nord-ouest/no,haut/monter,bas/descendre,entrer,sortir,"
        "regarder,inventaire,attendre,encore,annuler/undo,oui,non,examiner,prendre,poser,ouvrir,fermer,lire,fouiller,"
        "pousser,tirer,bouger,tourner,allumer,mettre,manger",
        "nord,nordest,est,sudest,sud,sudovest,ovest,nordovest,su/alto,giu/basso,dentro/entra,fuori/esci,guarda,"
        "inventario,aspetta,ancora,annulla/undo,si,no,esamina,prendi,lascia,apri,chiudi,leggi,cerca in,spingi,tira,"
        "muovi,gira,accendi,indossa,mangia",
        "norte,nordeste,leste/este,sudeste,sul,sudoeste,oeste,noroeste,cima/subir,baixo/descer,entrar,sair,olhar,"
        "inventario,esperar,repetir,desfazer/undo,sim,nao,examinar,pegar/apanhar,largar,abrir,fechar,ler,procurar,"
        "empurrar,puxar,mover,girar,ligar,vestir,comer",
        "norr/nord/n,nordost/nordöst/nö,öster/öst/ö,sydost/sydöst/sö,söder/syd/s,sydväst/sv,väster/väst/v,nordväst/nv,"
        "upp,ner/ned,in,ut,titta,lista/inventarie,vänta,igen,ångra/undo,ja,nej,undersök,ta,släpp,öppna,stäng,läs,"
        "genomsök,tryck,dra,flytta,vrid,sätt på,ta på,ät",
        "север/с,северо-восток/св,восток/в,юго-восток/юв,юг/ю,юго-запад/юз,запад/з,северо-запад/сз,вверх,вниз,"
        "внутрь,наружу,осмотреться/о,инвентарь/инв,ждать,повтор,отмена/undo,да,нет,осмотреть/осм,взять,положить,"
        "открыть,закрыть,читать,обыскать,толкать,тянуть,двигать,повернуть,включить,надеть,съесть",
    )
]
_ABBREVIATIONS = {"x": "examine", "z": "wait", "g": "again", "l": "look", "i": "inventory"}
_OTHER_DIRECTIONS = {
    **dict.fromkeys(("fore", "forward"), Direction.NORTH),
    **dict.fromkeys(("starboard", "sb"), Direction.EAST),
    **dict.fromkeys(("leave", "outside"), Direction.OUT),
    "aft": Direction.SOUTH,
    "port": Direction.WEST,
    "inside": Direction.IN,
}


def spellings(story: StoryFile) -> dict[str, str]:
    """Return the story's own word for each usual command that it spells differently, or "" where it has none."""
    return _language_of(story).spellings


def usual_commands(story: StoryFile) -> list[str]:
    """Return the usual commands that a story knows, as it spells them, with `THING` where one goes."""
    spelled = spellings(story)
    commands = [spelled.get(command, command) for command in ALONE]
    for command in filter(None, (spelled.get(verb, verb) for verb in WITH_ONE)):
        verb, _space, particle = command.partition(" ")
        commands.append(f"{verb} {THING} {particle}" if particle in ("ab", "ein") else f"{command} {THING}")  # German
    commands += [f"{verb} {THING} {word} {THING}" for verb, word in map(str.split, WITH_TWO)]
    known = player.kinds_of(story, {word for command in commands for word in command.split()})
    return [it for it in commands if it and all(word in known or word == THING for word in it.split())]


def in_storys_words(story: StoryFile, line: str, last_line: str) -> str:
    """Return a typed command with the habits of later stories replaced, where this one lacks them."""
    first, space, rest = line.partition(" ")
    last_word, spelled = line.rpartition(" ")[2], spellings(story)
    known = player.kinds_of(story, {first, last_word, last_word.rstrip("?"), "?"})
    if last_word not in known and last_word.rstrip("?") in known and "?" not in known:
        return in_storys_words(story, line.rstrip("?"), last_line)
    meant = _ABBREVIATIONS.get(first.casefold(), first.casefold())
    if first in known or meant not in _ABBREVIATIONS.values():
        return line
    if meant == "again" and spelled.get(meant) == "":
        return last_line or line
    return (spelled.get(meant, meant) or first) + space + rest


def direction_of(story: StoryFile, line: str) -> Direction | None:
    """Return the direction that a line walks in, in English, on a ship, or in the story's own language."""
    *verb, word = line.strip(" .").casefold().split() or [""]
    if verb not in ([], ["go"], ["walk"], ["run"], ["climb"]):
        return Direction.parse("".join((*verb, word)))
    return _language_of(story).directions.get(word)


class _Language(Struct, frozen=True):
    spellings: dict[str, str]
    directions: dict[str, Direction]  # by each word for one


def _language_of(story: StoryFile) -> _Language:
    """Return the words of the language that a parser speaks. They are worked out once, and kept on the story."""
    if "language" not in vars(story):
        candidates = (word for words in _LANGUAGES for it in words.values() for word in it.replace("/", " ").split())
        known = player.kinds_of(story, set(candidates))
        # A translated library often keeps English words for testers, so its own language needs only to come near.
        words = max(_LANGUAGES[1:], key=lambda words: _count_of_own_words(_known_spellings(words, known)))
        words = words if _count_of_own_words(_known_spellings(words, known)) > len(_SPELLED) // 3 else _LANGUAGES[0]
        found = _known_spellings(words, known)
        is_readable = any(found.values())  # otherwise the dictionary was not found, or is in another language
        vars(story)["language"] = _Language(
            {str(command): word for command, word in found.items() if word != command and is_readable},
            _OTHER_DIRECTIONS | {word: way for way in Direction for word in words[way].split("/")},
        )
    language: _Language = vars(story)["language"]
    return language


def _known_spellings(words: Mapping[str, str], known: Mapping[str, WordKind]) -> dict[str, str]:
    return {
        command: next((it for it in choices.split("/") if all(word in known for word in it.split())), "")
        for command, choices in words.items()
    }


def _count_of_own_words(spelled: Mapping[str, str]) -> int:
    return sum(len(word) > 2 and word != command for command, word in spelled.items())

"""Turns `needs`, `unless` and `any` into conditions."""

import re
from collections.abc import Collection

from bot.games.quest.conditions import ALWAYS, Condition, all_of, at_least, one_of
from bot.games.quest.file import spec
from bot.games.quest.file.spec import each

COMPARISON = re.compile(r"(\w+) *(<=|>=|==|!=|<|>) *([0-9]{1,9})")


def condition(table: spec.Conditional | spec.Present, counters: Collection[str]) -> Condition:
    options = [tested(test, counters) for test in each(table.any)]
    return (
        all_true(table.needs, counters) & none_true(table.unless, counters) & (one_of(options) if options else ALWAYS)
    )


def all_true(tests: str | list[str], counters: Collection[str]) -> Condition:
    return all_of(tested(test, counters) for test in each(tests))


def none_true(tests: str | list[str], counters: Collection[str]) -> Condition:
    return all_of(~tested(test, counters) for test in each(tests))


def tested(test: str, counters: Collection[str]) -> Condition:
    found = COMPARISON.fullmatch(test)
    if not found or found[1] not in counters:
        return Condition((test,))
    reaches, passes = at_least(found[1], int(found[3])), at_least(found[1], int(found[3]) + 1)
    equal = reaches & ~passes
    return {">=": reaches, ">": passes, "<": ~reaches, "<=": ~passes, "==": equal, "!=": ~equal}[found[2]]

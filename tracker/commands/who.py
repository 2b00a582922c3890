"""The WHO argument."""

from tracker.commands.argument import Argument, Scope, continuations
from tracker.engine.rules.commands import ANYONE, Who
from tracker.errors import Refusal
from tracker.text import join_words, split_words

Ids = tuple[int, ...]


class WhoArgument(Argument[Ids]):
    def __init__(self, declared: Who = ANYONE) -> None:
        self._declared = declared
        self.label = f"[{declared.label}]" if declared.optional else declared.label

    def read(self, text: str, scope: Scope) -> Ids:
        return tuple(scope.names.resolve(text))

    def split(self, text: str, scope: Scope) -> tuple[Ids, str]:
        if self._declared.how_many == "two":
            return self._read_two(text, scope), ""
        if scope.selected is not None and text.startswith(","):  # More names follow the card.
            ids, rest = scope.names.split(text[1:].strip(), scope.words_after, scope.usage)
            return tuple(dict.fromkeys((scope.selected, *ids))), rest
        if scope.selected is not None:
            if len(split_words(text)) < scope.words_after:
                raise scope.incomplete()
            return (scope.selected,), text
        if self._declared.optional and not text:
            return (), ""
        ids, rest = scope.names.split(text, scope.words_after, scope.usage)
        if len(ids) > 1 and self._declared.how_many == "one":
            names = join_words(scope.fight.combatants[who_id].name for who_id in ids[:4])
            raise Refusal(f"{scope.usage.split()[0]} takes one combatant, and that names {names}.")
        return tuple(ids), rest

    def complete(self, text: str, scope: Scope) -> list[str]:
        is_complete = self._declared.how_many != "two" and not text.startswith(",")
        if scope.selected is not None and is_complete:
            return []
        listed, comma, last = text.rpartition(",")
        head = f"{listed}, " if comma else ""
        names = [who.name for who in scope.fight.present()]
        return [head + name for name in continuations(last.lstrip(), names)]

    def write(self, value: Ids) -> str:
        text = ", ".join(f"#{who_id}" for who_id in value)
        awaits_second = self._declared.how_many == "two" and len(value) == 1
        return f"{text}," if awaits_second else text

    def _read_two(self, text: str, scope: Scope) -> Ids:
        if scope.selected is None:
            ids = scope.names.resolve_two(text, scope.usage)
        else:
            ids = [scope.selected, *(scope.names.resolve(text) if text else ())]
        if len(ids) != 2 or ids[0] == ids[1]:
            raise Refusal(f"Name two different combatants: {scope.usage}")
        return tuple(ids)

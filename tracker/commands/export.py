"""The commands that take something out of a fight to keep: a card, the party or a recap."""

from collections.abc import Callable
from dataclasses import replace

from tracker.commands.targets import Names, split_words, unquote
from tracker.content.entries import entry_of, written_fields
from tracker.content.library import Library
from tracker.content.parties import survivors, write_party
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.fields import MAX_NAME
from tracker.files.names import typed_path, unused_path
from tracker.saves.history import History
from tracker.text import keyword, split_number
from tracker.views.recaps import FORMATS, write_recap


def keep_card(history: History, library: Library, text: str) -> str:
    fight = history.fight
    kinds = {
        split_number(fight.combatants[number].name)[0]: fight.combatants[number]
        for number in Names(fight).resolve(text)
    }
    return " ".join(
        library.keep(written_fields(entry_of(who, name=kind, player=None), history.ruleset))
        for kind, who in kinds.items()
    )


def keep_party(history: History, library: Library, text: str) -> str:
    party = replace(survivors(history), name=unquote(text)[:MAX_NAME] or "Party")
    if not party.entries:
        raise Refusal("Nobody of the party is alive.")
    return f"The party is kept in {write_party(party)}"


def export(history: History, library: Library, text: str) -> str:
    name, *words = split_words(text)
    if keyword(name) not in FORMATS:
        raise unknown_word("format", name, FORMATS)
    form = FORMATS[keyword(name)]
    target = [word for word in words if word.lower().lstrip("-") not in ("players", "player")]
    for_players = len(target) < len(words)
    if target:
        path = typed_path(unquote(" ".join(target)), form.suffix)
    else:
        path = unused_path(
            paths.recaps_folder(), history.name + " players" * for_players, form.suffix
        )
    write_recap(history, form, for_players, path)
    return f"The {'players’ recap' if for_players else 'recap, with your secrets,'} is in {path}"


KEEPERS: dict[str, Callable[[History, Library, str], str]] = {
    "keep": keep_card,
    "party": keep_party,
    "export": export,
}

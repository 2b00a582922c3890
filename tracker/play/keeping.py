"""The commands that take something out of a fight to keep: a card, the party or a recap."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tracker.errors import Refusal, unknown
from tracker.play.recaps import FORMATS
from tracker.play.who import Names, unquoted
from tracker.rules.shared.fields import MAX_NAME
from tracker.store import places
from tracker.store.entries import entry_of, written_fields
from tracker.store.files import survivors, write_party
from tracker.store.history import History
from tracker.store.library import Library
from tracker.store.writing import unused_path, write_atomically
from tracker.text import keyword, split_number


def path_in(text: str, suffix: str) -> Path:
    try:
        path = Path(os.path.expanduser(unquoted(text))).absolute()  # noqa: PTH111 - Never raises.
        os.fsencode(path)
    except UnicodeEncodeError:
        raise Refusal("This system cannot name a file so. Use plain letters.") from None
    if os.path.isdir(path):  # noqa: PTH112 - Never raises.
        return unused_path(path, "fight", suffix)
    return path if path.suffix else path.with_name(path.name + suffix)


def keep_card(history: History, library: Library, text: str) -> str:
    fight = history.fight
    kinds = {
        split_number(fight.combatants[number].name)[0]: fight.combatants[number]
        for number in Names(fight).resolve(text)
    }
    paths = [
        library.keep(written_fields(entry_of(who, name=kind, player=None), history.ruleset))
        for kind, who in kinds.items()
    ]
    return f"{', '.join(kinds)}: kept in {paths[-1]}"


def keep_party(history: History, library: Library, text: str) -> str:
    party = replace(survivors(history), name=unquoted(text)[:MAX_NAME] or "Party")
    if not party.entries:
        raise Refusal("Nobody of the party is alive.")
    return f"The party is kept in {write_party(party)}"


def write_recap(history: History, library: Library, text: str) -> str:
    name, _, target = text.partition(" ")
    if keyword(name) not in FORMATS:
        raise unknown("format", name, FORMATS)
    form = FORMATS[keyword(name)]
    if for_players := keyword(target.partition(" ")[0]) == "players":
        target = target.partition(" ")[2]
    if target:
        path = path_in(target, form.suffix)
    else:
        path = unused_path(
            places.recaps_folder(), history.name + " players" * for_players, form.suffix
        )
    if os.path.lexists(path):
        raise Refusal(f"{path}: The file exists. Give another name.")
    write_atomically(path, form.write(history, for_players).encode(form.encoding))
    return f"The recap is in {path}"


KEEPERS: dict[str, Callable[[History, Library, str], str]] = {
    "keep": keep_card,
    "party": keep_party,
    "export": write_recap,
}

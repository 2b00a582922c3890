"""The commands that write a file: a card for the library, the party, a recap or a new save."""

from dataclasses import replace
from typing import NamedTuple

from tracker.commands.argument import Argument, OneWord, Scope, Text
from tracker.commands.spec import Outcome, session_command
from tracker.commands.who import Ids, WhoArgument
from tracker.commands.words import split_words, unquote
from tracker.content.entries import creature_fields
from tracker.content.parties import survivors, write_party
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.fields import MAX_NAME
from tracker.files.names import typed_path, unused_path
from tracker.session.session import Session
from tracker.text import keyword
from tracker.views.recaps import FORMATS, write_recap


class _FormatName(OneWord[str]):
    label = "|".join(FORMATS)

    def read(self, text: str, scope: Scope) -> str:
        if keyword(text) not in FORMATS:
            raise unknown_word("format", text, FORMATS)
        return keyword(text)

    def words(self, scope: Scope) -> list[str]:
        return list(FORMATS)


class RecapTarget(NamedTuple):
    for_players: bool
    path: str = ""


class _RecapTargetArgument(Argument[RecapTarget]):
    label = "[players] [PATH]"
    min_words = 0

    def read(self, text: str, scope: Scope) -> RecapTarget:
        words = split_words(text)
        path = [word for word in words if word.lower().lstrip("-") not in ("players", "player")]
        return RecapTarget(len(path) < len(words), unquote(" ".join(path)))

    def write(self, value: RecapTarget) -> str:
        return f"players {value.path}".strip() if value.for_players else value.path


@session_command("keep", "Save a card in your library", WhoArgument())
def keep_creature(session: Session, ids: Ids) -> Outcome:
    creatures = [creature_fields(session.fight.combatants[each], session.ruleset) for each in ids]
    by_name = {fields["name"]: fields for fields in creatures}
    return Outcome(" ".join(map(session.library.keep, by_name.values())))


@session_command("party", "Save the party as it stands, to use again", Text("NAME"))
def keep_party(session: Session, name: str) -> Outcome:
    party = replace(survivors(session.history), name=unquote(name)[:MAX_NAME] or "Party")
    if not party.entries:
        raise Refusal("Nobody of the party is alive.")
    return Outcome(f"The party is kept in {write_party(party)}")


@session_command("export", "Write a recap", _FormatName(), _RecapTargetArgument())
def export(session: Session, format_name: str, target: RecapTarget) -> Outcome:
    recap_format, history = FORMATS[format_name], session.history
    if target.path:
        path = typed_path(target.path, recap_format.suffix)
    else:
        name = f"{history.name} players" if target.for_players else history.name
        path = unused_path(paths.recaps_folder(), name, recap_format.suffix)
    write_recap(history, recap_format, target.for_players, path)
    what = "players’ recap" if target.for_players else "recap, with your secrets,"
    return Outcome(f"The {what} is in {path}")


@session_command("save", "Go on in a new save file", Text("PATH"))
def save_as(session: Session, path: str) -> Outcome:
    session.save_as(typed_path(unquote(path), paths.SAVE_SUFFIX))
    return Outcome(f"The fight goes on in {session.journal.path}")

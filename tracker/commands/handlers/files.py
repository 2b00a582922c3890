"""The commands that write a file: a card for the library, the party, a recap or a new save."""

import re
from typing import NamedTuple

from tracker.commands.argument import Argument, OneWord, OptionalText, Scope, Text
from tracker.commands.spec import Outcome, session_command
from tracker.commands.who import Ids, WhoArgument
from tracker.content.encounters.encounter import read_title
from tracker.content.entries.entry import creature_fields
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.names import typed_path, unused_path
from tracker.session.session import Session
from tracker.text import keyword, split_words, unquote
from tracker.views.recaps import FORMAT_NAMES

_FOR_PLAYERS = re.compile(r"-*players?", re.IGNORECASE)


class _FormatName(OneWord[str]):
    label = "|".join(FORMAT_NAMES)

    def read(self, text: str, scope: Scope) -> str:
        if keyword(text) not in FORMAT_NAMES:
            raise unknown_word("format", text, FORMAT_NAMES)
        return keyword(text)

    def words(self, scope: Scope) -> list[str]:
        return list(FORMAT_NAMES)


class RecapTarget(NamedTuple):
    for_players: bool
    path: str = ""
    in_full: bool = False


class _RecapTargetArgument(Argument[RecapTarget]):
    label = "[full] [players] [PATH]"
    min_words = 0

    def read(self, text: str, scope: Scope) -> RecapTarget:
        words = split_words(text)
        # Only as a flag or before the name, since `full` may be a word of that.
        leading = 2 if words and _FOR_PLAYERS.fullmatch(words[0]) else 1
        kept = [
            word
            for index, word in enumerate(words)
            if word.lower() != "--full" and not (index < leading and word.lower() == "full")
        ]
        return self._read_audience(kept)._replace(in_full=kept != words)

    def _read_audience(self, words: list[str]) -> RecapTarget:
        flags = [index for index, word in enumerate(words) if _FOR_PLAYERS.fullmatch(word)]
        others = " ".join(word for index, word in enumerate(words) if index not in flags)
        is_last = flags == [len(words) - 1] and (len(words) == 2 or "." in words[-2:][0])
        if is_last and others.lower() == "for":
            return RecapTarget(for_players=True)
        if flags in ([], [0]) or is_last or words[flags[0]].startswith("-"):
            return RecapTarget(bool(flags), others)
        raise Refusal(
            f'Is "{words[flags[0]]}" part of the name? Then put the name in quotes. For only what '
            "the players saw, write players before the name."
        )

    def write(self, value: RecapTarget) -> str:
        words = ["full"] * value.in_full + ["players"] * value.for_players
        return " ".join([*words, value.path]).strip()


@session_command("keep", "Save a card in your library", WhoArgument())
def keep_creature(session: Session, ids: Ids) -> Outcome:
    from tracker.content.library.writer import keep_creatures

    creatures = [creature_fields(session.fight.combatants[each], session.ruleset) for each in ids]
    return Outcome(keep_creatures(session.library, creatures))


@session_command(
    "party",
    "Save the party as it stands; with no name, back where it came from",
    OptionalText("[NAME]"),
)
def keep_party(session: Session, name: str) -> Outcome:
    from tracker.content.parties.write_back import write_back

    if not (name := unquote(name) or session.history.header.party):
        raise Refusal("This party is not a saved one. Give it a name: party NAME")
    message, members = write_back(session.history, name := read_title({"name": name}))
    session.note_party_written(name, members)
    return Outcome(message)


@session_command("export", "Write a recap", _FormatName(), _RecapTargetArgument())
def export(session: Session, format_name: str, target: RecapTarget) -> Outcome:
    from tracker.views.recaps.formats import FORMATS, write_recap

    recap_format, history = FORMATS[format_name], session.history
    if target.path:
        path = typed_path(target.path, recap_format.suffix)
    else:
        name = f"{history.name} players" if target.for_players else history.name
        path = unused_path(paths.recaps_folder(), name, recap_format.suffix)
    earlier = write_recap([history], recap_format, target.for_players, path, target.in_full)
    what = "players’ recap" if target.for_players else "recap, with your secrets,"
    message = f"The {what} is in {path}"
    return Outcome(f"{message}. The earlier one is now {earlier}" if earlier else message)


@session_command("save", "Go on in a new save file", Text("PATH"))
def save_as(session: Session, path: str) -> Outcome:
    session.save_as(typed_path(path, paths.SAVE_SUFFIX))
    return Outcome(f"The fight goes on in {session.journal.path}")

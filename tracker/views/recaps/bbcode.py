"""The recap for a forum."""

from collections.abc import Sequence

from tracker.saves.history import History
from tracker.views.markup import MARKUPS
from tracker.views.recaps.markdown import without_square_brackets
from tracker.views.summary import FightSummary, summarize

_text = MARKUPS["bbcode"].escape


def as_bbcode(histories: Sequence[History], for_players: bool) -> str:
    return "\n".join(_fight(summarize(history, for_players)) for history in histories)


def _fight(summary: FightSummary) -> str:
    lines = [
        f"[b][u]{_text(summary.name)}[/u][/b]",
        _text(summary.outcome),
        "",
        "[b]Combatants[/b]",
        "[list]",
    ]
    for who in summary.combatants:
        facts = f"({who.side}): {who.life}, {who.status}; dealt {who.dealt}, took {who.taken}"
        lines.append(f"[*][b]{_text(who.name)}[/b] {_text(facts)}")
    lines.append("[/list]")
    for chapter in summary.chapters:
        lines += ["", f"[b]{chapter.title}[/b]"]
        lines += [_text(without_square_brackets(line)) for line in chapter.lines]
    return "\n".join(lines) + "\n"

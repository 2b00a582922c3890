"""The recap for campaign notes."""

import re

from tracker.saves.history import History
from tracker.views.lines import plain
from tracker.views.summary import summarize

_MARKUP = re.compile(r"[\\`*_\[\]|~#$^{}!]|==|%%|:(?=//|\w+:)|(?<=www)\.|@")
_LIST_START = re.compile(r"^(\d*)([-+.)=])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _text(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: "".join(f"\\{each}" for each in found[0]), text)
    return _LIST_START.sub(r"\1\\\2", escaped.translate(_ENTITIES))


def as_markdown(history: History, for_players: bool) -> str:
    summary = summarize(history, for_players)
    lines = [f"# {_text(summary.name)}", "", _text(summary.outcome), ""]
    lines.append(f"| Combatant | Side | {summary.life_unit} | Status | Dealt | Taken |")
    lines.append("|---|---|--:|---|--:|--:|")
    for who in summary.combatants:
        cells = (who.name, who.side, who.life, who.status, str(who.dealt), str(who.taken))
        lines.append(f"| {' | '.join(map(_text, cells))} |")
    for chapter in summary.chapters:
        lines += ["", f"## {chapter.title}", ""]
        for line in chapter.lines:
            spans = [
                span._replace(text=_faces(span.text)) if span.role == "dice" else span
                for span in line
            ]
            lines.append(f"- {_text(' '.join(plain(spans).split()))}")
    return "\n".join(lines) + "\n"


def _faces(text: str) -> str:
    """Square brackets would need escaping, which is hard on the eye in a plain editor."""
    return text.replace("][", " ").replace("[", "⟨").replace("]", "⟩")

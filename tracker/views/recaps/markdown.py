"""The recap for campaign notes."""

import re
from collections.abc import Sequence

from tracker.saves.history import History
from tracker.views.lines import Line, plain
from tracker.views.recaps.story.evening import COLUMNS, Story
from tracker.views.summary import FightSummary, summarize

_MARKUP = re.compile(r"[\\`*_\[\]|~#$^{}!]|==|%%|:(?=//|\w+:)|(?<=www)\.|@")
_LIST_START = re.compile(r"^(\d*)([-+.)=])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _text(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: "".join(f"\\{each}" for each in found[0]), text)
    return _LIST_START.sub(r"\1\\\2", escaped.translate(_ENTITIES))


def as_markdown(histories: Sequence[History], for_players: bool) -> str:
    return "\n".join(_fight(summarize(history, for_players)) for history in histories)


def _fight(summary: FightSummary) -> str:
    lines = [f"# {_text(summary.name)}", "", _text(summary.outcome), ""]
    lines.append(f"| Combatant | Side | {summary.life_unit} | Status | Dealt | Taken |")
    lines.append("|---|---|--:|---|--:|--:|")
    for who in summary.combatants:
        cells = (who.name, who.side, who.life, who.status, str(who.dealt), str(who.taken))
        lines.append(f"| {' | '.join(map(_text, cells))} |")
    for chapter in summary.chapters:
        lines += ["", f"## {chapter.title}", ""]
        lines += [f"- {_text(without_square_brackets(line))}" for line in chapter.lines]
    return "\n".join(lines) + "\n"


def without_square_brackets(line: Line) -> str:
    """Those round dice would need escaping, which is hard on the eye in a plain editor."""
    spans = [
        span._replace(text=span.text.replace("][", " ").replace("[", "⟨").replace("]", "⟩"))
        if span.role == "dice"
        else span
        for span in line
    ]
    return " ".join(plain(spans).split())


_FORMS = {"told": "{}", "narration": "> {}", "note": "{}", "verdict": "**{}**"}


def story_as_markdown(story: Story) -> str:
    blocks = [f"# {_text(story.title)}", f"*{story.dateline}*"]
    for part in story.parts:
        blocks += [f"## {_text(part.title)}"] if part.title else []
        for scene in part.scenes:
            level = "###" if part.title else "##"
            blocks += [f"{level} {_text(scene.heading)}"] if scene.heading else []
            for each in scene.paragraphs:
                lead = f"**{each.lead}.** " if each.lead else ""
                blocks.append(lead + _FORMS[each.kind].format(_text(each.text)))
    blocks += ["## All told", *[f"**{label}:** {_text(text)}" for label, text in story.facts]]
    if story.totals:
        rows = [f"| Who | {' | '.join(COLUMNS)} |", "|---|" + "--:|" * len(COLUMNS)]
        for name, numbers in story.totals.items():
            rows.append(f"| {_text(name)} | {' | '.join(map(str, numbers))} |")
        blocks.append("\n".join(rows))
    return "\n\n".join(blocks) + "\n"

"""The recap for a forum."""

from collections.abc import Sequence

from tracker.saves.history import History
from tracker.views.markup import MARKUPS
from tracker.views.recaps.markdown import without_square_brackets
from tracker.views.recaps.story.evening import COLUMNS, Story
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


_FORMS = {"told": "{}", "narration": "[i]{}[/i]", "note": "{}", "verdict": "[b]{}[/b]"}


def story_as_bbcode(story: Story) -> str:
    blocks = [f"[b][u]{_text(story.title)}[/u][/b]\n[i]{story.dateline}[/i]"]
    for part in story.parts:
        blocks += [f"[b][u]{_text(part.title)}[/u][/b]"] if part.title else []
        for scene in part.scenes:
            blocks += [f"[u]{_text(scene.heading)}[/u]"] if scene.heading else []
            for each in scene.paragraphs:
                lead = f"[b]{each.lead}.[/b] " if each.lead else ""
                blocks.append(lead + _FORMS[each.kind].format(_text(each.text)))
    lines = ["[b][u]All told[/u][/b]"]
    lines += [f"[b]{label}:[/b] {_text(text)}" for label, text in story.facts]
    rows = []
    for name, numbers in story.totals.items():
        counts = [f"{each.lower()} {n}" for each, n in zip(COLUMNS, numbers, strict=True)]
        rows.append(f"[*][b]{_text(name)}[/b]: {', '.join(counts)}")
    lines += ["[list]", *rows, "[/list]"] if rows else []
    return "\n\n".join([*blocks, "\n".join(lines)]) + "\n"

"""python -m tests.manual: makes the manual's pictures and its tables of keys and commands anew."""

import asyncio
import os
import re
import tempfile

from tests.support import ROOT
from tests.tui.scenes import staged
from tracker.commands.vocabulary import vocabulary
from tracker.content.games import all_rulesets
from tracker.tui.fight.actions import ACTIONS
from tracker.tui.fight.keymap import key_label

KEYS_PAGE = ROOT / "docs" / "keys-and-commands.md"
PICTURES = {
    "trap": (120, 30),
    "move": (80, 24),
    "aim": (80, 24),
    "abilities": (80, 24),
    "d20": (80, 24),
    "map": (80, 24),
    "summary": (80, 24),
    "home": (80, 24),
    "builder": (80, 24),
    "watch": (100, 30),
}


def _table(titles, rows):
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in (titles, *rows)]
    return "".join(
        f"| {line} |\n" for line in (lines[0], " | ".join(["---"] * len(titles)), *lines[1:])
    )


def _keys():
    rows = [
        (" ".join(f"`{key_label(key)}`" for key in action.keys), action.id, action.help)
        for action in ACTIONS.values()
    ]
    return _table(("Keys", "Action", "Does"), rows)


def _commands():
    owners = {}
    rulesets = all_rulesets([])
    for ruleset in rulesets:
        for word in vocabulary(ruleset).values():
            owners.setdefault((f"`{word.usage}`", word.summary), []).append(ruleset.name)
    rows = [
        (*row, "" if len(names) == len(rulesets) else ", ".join(names))
        for row, names in owners.items()
    ]
    return _table(("Command", "Does", "Only in"), rows)


def with_current_tables(page):
    for name, table in (("keys", _keys()), ("commands", _commands())):
        between = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
        page, found = between.subn(lambda _, table=table: table, page)
        assert found == 1
    return page


async def _picture(name, size):
    app, press = staged(name, forecast=True)
    async with app.run_test(size=size) as pilot:
        await press(pilot)
        await pilot.pause(3)  # For the forecast to settle.
        picture = app.export_screenshot(title="tracker")
    # The picture uses the reader's own fonts, and fetches none.
    picture = re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    fonts = "Menlo, Consolas, DejaVu Sans Mono, monospace"
    picture = picture.replace("Fira Code, monospace", fonts)
    (ROOT / "docs" / "pictures" / f"{name}.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    KEYS_PAGE.write_text(with_current_tables(KEYS_PAGE.read_text(encoding="utf-8")), "utf-8")
    for name, size in PICTURES.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(TRACKER_SAVES=folder, XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
            asyncio.run(_picture(name, size))

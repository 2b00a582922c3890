"""What the command line and typed dice have in common."""

from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.line_editor import LineEditor


class TextEntryMode(Mode):
    def __init__(self, label: str, text: str) -> None:
        self.label, self.editor = label, LineEditor(text)

    def paste(self, text: str) -> None:
        self.editor.insert(text)

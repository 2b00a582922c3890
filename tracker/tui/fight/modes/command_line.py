"""Typing a command, or the rest of one that a key has begun."""

from tracker.commands.completion import complete_arguments, complete_line
from tracker.commands.parser import parse_arguments, parse_line
from tracker.commands.spec import Command, CommandSpec
from tracker.commands.step_commands import command_name
from tracker.commands.vocabulary import vocabulary
from tracker.engine.rules.questions import Reply
from tracker.errors import Refusal
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.text_entry import TextEntryMode

_MAX_COMPLETED_LENGTH = 200


class CommandLineMode(TextEntryMode):
    def __init__(
        self,
        model: FightModel,
        spec: CommandSpec[...] | None = None,
        selected: int | None = None,
        text: str = "",
    ) -> None:
        """`d` gives the spec of `damage` and the selected card, and only the amount is typed."""
        start = f"{spec.start(selected)} " if spec else ""
        label = start.strip() or ":"
        if selected is not None:
            label = label.replace(f"#{selected}", model.fight.combatants[selected].name)
        super().__init__(label, text)
        self.spec = spec
        self._model, self._selected, self._start = model, selected, start
        self._history_index = len(model.typed_lines)
        self._draft = ""  # What was typed before ↑ was pressed.
        self._cycling: list[str] = []  # The completions that Tab is going through.

    @property
    def is_about_open_step(self) -> bool:
        """A line whose first word is unfinished might yet be."""
        name, space, _ = self.editor.text.lstrip(": ").partition(" ")
        spec = self.spec or vocabulary(self._model.ruleset).get(command_name(name) if space else "")
        return not spec or spec.is_about_open_step or spec.name in ("undo", "redo", "amend")

    def parse(self) -> Command | Reply:
        session, text = self._model.session, self.editor.text
        if self.spec:
            return parse_arguments(session, self.spec, text, self._selected)
        return parse_line(session, text)

    def completions(self) -> list[str]:
        session, text = self._model.session, self.editor.text
        if self._cycling or len(text) > _MAX_COMPLETED_LENGTH:
            return self._cycling
        if self.spec:
            return complete_arguments(session, self.spec, text, self._selected)
        return complete_line(session, text)

    def handle_key(self, key: str) -> bool:
        if key in ("tab", "shift+tab"):
            self._complete(1 if key == "tab" else -1)
            return True
        self._cycling = []
        if key in ("pageup", "pagedown"):
            self._model.log.scroll_pages(1 if key == "pageup" else -1)
        elif key == "enter":
            self._submit()
        elif key in ("up", "down"):
            self._recall(1 if key == "down" else -1)
        elif key == "backspace" and not self.editor.text:
            self._model.mode = None
        else:
            self.editor.handle_key(key)
        return True

    def paste(self, text: str) -> None:
        super().paste(text)
        self._cycling = []

    def _submit(self) -> None:
        model, line = self._model, self._start + self.editor.text
        if not line.strip():
            model.mode = None
            return
        try:
            parsed = self.parse()
        except Refusal as refusal:
            model.show_message(refusal, "bad")
            return
        if model.run(parsed) and line not in model.typed_lines[-1:]:
            model.typed_lines.append(line)

    def _complete(self, step: int) -> None:
        if self._cycling:
            index = self._cycling.index(self.editor.text) + step
            self.editor.set_text(self._cycling[index % len(self._cycling)])
        elif len(completions := self.completions()) == 1:
            self.editor.set_text(f"{completions[0]} ")
        elif completions:
            self._cycling = completions
            self.editor.set_text(completions[0])

    def _recall(self, step: int) -> None:
        """Goes through the earlier lines that begin as this one does."""
        lines = self._model.typed_lines
        if self._history_index == len(lines):
            self._draft = self.editor.text
        index = self._history_index + step
        while 0 <= index < len(lines) and not lines[index].startswith(self._start):
            index += step
        if 0 <= index <= len(lines):
            self._history_index = index
            self.editor.set_text(
                lines[index].removeprefix(self._start) if index < len(lines) else self._draft
            )

"""The least that a Textual app can be, as the yardstick."""

from typing import ClassVar

from textual.app import App
from textual.widgets import Footer, Static


class Bare(App):
    BINDINGS: ClassVar = [("space", "count", "count")]
    presses = 0

    def compose(self):
        yield Static("Ready")
        yield Footer()

    def action_count(self):
        self.presses += 1
        self.query_one(Static).update(f"Pressed {self.presses}")


if __name__ == "__main__":
    Bare().run()

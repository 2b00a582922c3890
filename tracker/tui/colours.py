"""A theme's colours, for our own drawing and for Textual's widgets."""

from functools import lru_cache
from math import cos, dist, hypot, radians, sin

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.color import Color, Lab, lab_to_rgb, rgb_to_lab
from textual.content import Content
from textual.strip import Strip
from textual.theme import Theme as TextualTheme

from tracker.config.themes import Theme
from tracker.text import printable
from tracker.views.lines import Line, Span


class Colours:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self._styles = {
            "ink": Style(color="#000000", bgcolor="#ffffff")
        }  # For a camera, in any theme.
        self._sides = [theme.party, theme.foes, theme.other]  # More are made as they are needed.
        self._measured_segment = lru_cache(maxsize=4096)(self._measure_segment)

    def style(self, role: str) -> Style:
        if role not in self._styles:
            colour, *extras = role.split()
            self._styles[role] = Style(
                color=self._colour(colour),
                bgcolor=self._background(extras),
                bold="bold" in extras or None,
                italic="italic" in extras or None,
                underline="underline" in extras or None,
                reverse="reverse" in extras or None,
                strike="strike" in extras or None,
            )
        return self._styles[role]

    def _background(self, extras: list[str]) -> str:
        if tint := next((each[3:] for each in extras if each.startswith("on-")), None):
            return (
                Color.parse(self.theme.background).blend(Color.parse(self._colour(tint)), 0.25).hex
            )
        return self.theme.surface if "highlight" in extras else self.theme.background

    def _colour(self, name: str) -> str:
        if name == "shade":
            return Color.parse(self.theme.muted).blend(Color.parse(self.theme.background), 0.55).hex
        if not (number := name.removeprefix("other")).isdigit():
            return str(getattr(self.theme, name))
        while len(self._sides) < 2 + int(number):
            self._sides.append(_unlike(self._sides, self.theme.other))
        return self._sides[1 + int(number)]

    def strip(self, line: Line, width: int) -> Strip:
        measured = [self._measured_segment(span) for span in line if span.text]
        length = sum([cells for _, cells in measured])
        strip = Strip([segment for segment, _ in measured], length)
        return strip if length == width else strip.adjust_cell_length(width, self.style("text"))

    def _measure_segment(self, span: Span) -> tuple[Segment, int]:
        # The last guard: whatever a file held, no control code reaches the terminal.
        segment = Segment(printable(span.text), self.style(span.role))
        return segment, segment.cell_length

    def content(self, *lines: Line) -> Content:
        """For a stock widget, which would read a plain string as markup."""
        text = Text("\n").join(
            Text.assemble(*[(printable(text), self._foreground(role)) for text, role in line])
            for line in lines
        )
        return Content.from_rich_text(text)

    def _foreground(self, role: str) -> Style:
        style = self.style(role)
        return Style(color=style.color, bold=style.bold)

    def for_textual(self, name: str) -> TextualTheme:
        theme = self.theme
        return TextualTheme(
            name=name,
            dark=theme.dark,
            primary=theme.party,
            secondary=theme.muted,
            accent=theme.accent,
            success=theme.good,
            warning=theme.warning,
            error=theme.bad,
            foreground=theme.text,
            background=theme.background,
            surface=theme.surface,
            panel=theme.surface,
            variables={
                "footer-background": theme.background,
                "footer-key-foreground": theme.accent,
                "block-cursor-background": theme.surface,
                "block-cursor-foreground": theme.text,
            },
        )


def _unlike(used: list[str], pattern: str) -> str:
    """As light and as strong as the pattern, and so as easy to read, but far from those in use."""
    light, a, b = rgb_to_lab(Color.parse(pattern))
    strength, taken = hypot(a, b), [rgb_to_lab(Color.parse(each)) for each in used]
    hues = [
        lab_to_rgb(
            Lab(light, strength * cos(radians(angle)), strength * sin(radians(angle)))
        ).clamped
        for angle in range(0, 360, 15)
    ]
    return max(hues, key=lambda hue: min(dist(rgb_to_lab(hue), each) for each in taken)).hex

"""What the players know of the map."""

from tracker.tui.fight.overlays.page import ScrollingPage
from tracker.tui.map_drawing import Overlays, map_rows, sign_legend_rows, viewport_for
from tracker.views.lines import Line, Span


class PlayersMapPage(ScrollingPage):
    title = "What the players know"
    opened_by = "map"

    def content(self, width: int, height: int) -> list[Line]:
        from tracker.views.players.table import players_picture

        if not (picture := players_picture(self.model.session.history)):
            return [[Span("No PC has seen any of the map.", "muted")]]
        size = (width, max(height, len(picture.rows) + 1))
        view = viewport_for(picture, next(iter(picture.tokens), 0), size)
        return map_rows(picture, view, Overlays()) + sign_legend_rows(picture)

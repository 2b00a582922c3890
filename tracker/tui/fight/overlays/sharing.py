"""The players' address, its QR code, and who plays by phone."""

from functools import lru_cache

from tracker.commands.handlers import table as commands
from tracker.errors import Refusal
from tracker.sharing.address import EVERY_NETWORK, LOOPBACK, PLAIN_HTTP, Address, is_loopback
from tracker.tui.drawing import Pane, two_columns, width_of, wrap
from tracker.tui.fight.interfaces import Overlay
from tracker.tui.fight.model import FightModel
from tracker.views.lines import Line, Span

_QUIET_ZONE = 4
_MIN_TEXT_WIDTH = 30


def show_sharing(model: FightModel, address: Address | None = None) -> None:
    """It starts the server first, if none is running."""
    sharing = model.host.sharing
    try:
        if not sharing.table:
            sharing.start(address or Address(), model.session)
        elif not sharing.table.server.is_running:
            sharing.table.move_to(sharing.table.server.address)
    except Refusal as refusal:
        model.show_message(f"{refusal} The fight goes on without the page.", "bad")
        return
    model.show_overlay(SharingPage(model))


class SharingPage(Overlay):
    def __init__(self, model: FightModel) -> None:
        self._model = model
        self._asks_to_renew = False
        self.hints = (
            ("n", "network"),
            ("a", "address"),
            ("r", "renew"),
            (model.keymap.label("admit"), "admit"),
            ("1–9", "drop"),
            ("c", "copy"),
            ("x", "stop"),
            ("esc", "close"),
        )

    def handle_key(self, key: str) -> bool:
        model, table = self._model, self._model.host.sharing.table
        was_asked, self._asks_to_renew = self._asks_to_renew, False
        if not table or key in ("escape", "enter", "q", " ", *model.keymap.keys["share"]):
            model.close_overlay()
        elif key == "x":
            model.host.sharing.stop()
            model.close_overlay()
            model.show_message("Sharing has stopped.")
        elif key == "n":
            host, port = table.server.address
            with model.showing_refusals():
                table.move_to(Address(EVERY_NETWORK if is_loopback(host) else LOOPBACK, port))
        elif key == "a":
            table.place.show_next_host()
        elif key == "r" and not was_asked:
            self._asks_to_renew = True
        elif key == "r":
            with model.showing_refusals():
                table.renew_address()
        elif key == "c":
            model.host.copy_to_clipboard(table.place.url)
            model.show_message("The address is copied, if this terminal has a clipboard.")
        elif key in model.keymap.keys["admit"]:
            model.run(commands.admit(""))
            model.show_overlay(self)
        elif key in "123456789" and len(key) == 1:
            for phone in [*table.seats.admitted, *table.seats.waiting][int(key) - 1 : int(key)]:
                table.seats.leave(phone)
        return True

    def pane(self, width: int, height: int) -> Pane:
        if not (table := self._model.host.sharing.table):
            return Pane("Sharing", [])
        place, server, seats = table.place, table.server, table.seats
        code = _qr_code(place.url)
        if len(code) > height or width_of(code[0]) + _MIN_TEXT_WIDTH > width:
            code = [[]]
        room = width - width_of(code[0]) - 3
        reach = Span("Whoever is on your network can open it.", "good")
        if is_loopback(server.address.host):
            reach = Span("Only this machine can open it. For phones, press n.", "warning bold")
        paragraphs: list[Line] = [[reach], [], [Span(PLAIN_HTTP, "muted")], []]
        if len(place.hosts) > 1:
            which = f"It is on {place.hosts[place.shown_host]}. If phones cannot open it, press a."
            paragraphs.insert(1, [Span(which)])
        if place.warning:
            paragraphs.insert(0, [Span(place.warning, "warning bold")])
        if self._asks_to_renew:
            asked = "A new address puts every phone and TV out. To make one, press r again."
            paragraphs = [[Span(asked, "warning bold")], []]
        states = [(name, "plays by phone", "good") for name in seats.admitted.values()]
        states += [
            (
                name,
                f"asks {'from a second phone' if seats.is_held(name) else 'to be let in'}",
                "warning",
            )
            for name in seats.waiting.values()
        ]
        paragraphs += [
            [Span(f"{number} ", "accent bold"), Span(name, "text bold"), Span(f" {state}", role)]
            for number, (name, state, role) in enumerate(states, 1)
        ] or [[Span("No phone plays yet.", "muted")]]
        if not server.is_running:
            paragraphs = [
                [Span("The server has stopped. Open this page again to restart it.", "bad")]
            ]
        text = [row for paragraph in paragraphs for row in wrap(paragraph, room)]
        rows = two_columns([[Span(" "), *row] for row in code], text, width_of(code[0]) + 1, gap=2)
        return Pane("Sharing", rows, lead=[Span(place.url, "accent bold")])


@lru_cache(maxsize=2)
def _qr_code(url: str) -> list[Line]:
    """Two of its rows to a line, so that it is square."""
    import segno

    rows = [
        list(row)
        for row in segno.make_qr(url, error="L", boost_error=False).matrix_iter(border=_QUIET_ZONE)
    ]
    rows += [[0] * len(rows[0])] * (len(rows) % 2)
    return [
        [
            Span(
                "".join(
                    " ▄▀█"[2 * bool(up) + bool(down)] for up, down in zip(upper, lower, strict=True)
                ),
                "ink",
            )
        ]
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]

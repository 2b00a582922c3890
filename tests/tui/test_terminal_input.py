from random import Random

import pytest
from textual import constants
from textual.events import Key, MouseDown, Paste

from tracker.tui import terminal_input
from tracker.tui.terminal_input import InputParser


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(terminal_input, "_SEQUENCE_WAIT_SECONDS", -1)


def messages(*reads):
    parser = InputParser()
    return [*[message for read in reads for message in parser.feed(read)], *parser.tick()]


def keys(*reads):
    found = [each for each in messages(*reads) if isinstance(each, Key)]
    return [key.character if key.is_printable else key.key for key in found]


@pytest.mark.parametrize("without_kitty", [False, True])
@pytest.mark.parametrize(
    ("reads", "expected"),
    [
        (["d5\x1b"], ["d", "5", "escape"]),
        (["d5\x1b\r"], ["d", "5", "escape", "enter"]),
        (["\x1b", "f"], ["escape", "f"]),
        (["\x1bd3\r"], ["escape", "d", "3", "enter"]),
        (["\x1b\x1b[Bd"], ["escape", "down", "d"]),
        (["\x1b", "[", "1;5C"], ["ctrl+right"]),
        (["a\x1bfb\x1bb\x1b\x7f"], ["a", "ctrl+right", "b", "ctrl+left", "ctrl+w"]),
        (["\x1b[1;3C", "\x1b\x1b[D", "\x1b[1;9D"], ["ctrl+right", "ctrl+left", "ctrl+left"]),
        (["\x1bx", "\x1bs\x1bs", "\x1b ", "\x1b7", "\x1bO"], []),
        (["\x1b[1;3A", "\x1b[?1;2c", "\x1b[99;99;99z", "u"], ["u"]),
        (["\udce9", "u"], ["u"]),
        (["\x1b[M \udca0f", "\x1b[M é", "\x1b[M#", "xs", "u"], ["u"]),
        (["\x1b[200~never closed", "\x03"], ["ctrl+c"]),
        (["\x1b[200~never closed", "\x1b[99;5u"], ["ctrl+c"]),
    ],
)
def test_any_terminal(reads, expected, without_kitty, monkeypatch):
    monkeypatch.setattr(constants, "DISABLE_KITTY_KEY", without_kitty)
    assert keys(*reads) == expected


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (
            f"\x1b[0;;{':'.join(str(ord(each)) for each in '竜王が来たぞ！')}u",
            list("竜王が来たぞ！"),
        ),
        ("\x1b[57413u\x1b[57403u\x1b[57414u", ["+", "4", "enter"]),
        ("\x1b[102;3u\x1b[120;3u\x1b[127;3u", ["ctrl+right", "ctrl+w"]),
        ("\x1b[27u\x1b[97;2;65u", ["escape", "A"]),
        ("\x1b[99999999u", []),
    ],
)
def test_kittys_protocol(read, expected):
    assert keys(read) == expected


def test_a_paste_is_one_message_however_it_is_cut_and_a_click_is_kept():
    paste, click = messages("\x1b[200~d\x1bf", "\x03x\x1b[20", "1~\x1b[<0;100;3M")
    assert (type(paste), paste.text, type(click), click.x) == (Paste, "d\x1bf\x03x", MouseDown, 99)


def test_a_paste_that_is_never_closed_ends_by_itself(monkeypatch):
    monkeypatch.setattr(terminal_input, "_PASTE_WAIT_SECONDS", -1)
    assert [each.text for each in messages("\x1b[200~flee")] == ["flee"]


def test_ctrl_c_gets_through_after_any_noise():
    random = Random(1)
    scraps = [
        "\x1b",
        "[",
        "O",
        "M",
        "200~",
        "201~",
        ";",
        ":",
        "9",
        "99999",
        "u",
        "~",
        "<",
        "é",
        "\udcff",
    ]
    for _ in range(2_000):
        parser = InputParser()
        list(parser.feed("".join(random.choices(scraps, k=random.randint(1, 12)))))
        list(parser.tick())
        assert [key.key for key in parser.feed("\x03")] == ["ctrl+c"]

"""What the screens made of Textual's own widgets have in common."""

from pathlib import Path
from typing import cast

from textual.content import Content
from textual.dom import DOMNode

from tracker.tui.host import Host
from tracker.views.lines import Line

STYLESHEET = Path(__file__).with_name("widgets.tcss")


def host_of(node: DOMNode) -> Host:
    return cast(Host, node.app)


def content_of(node: DOMNode, *lines: Line) -> Content:
    """Lines in the theme's colours. A widget would read a plain string as markup."""
    return host_of(node).colours.content(*lines)

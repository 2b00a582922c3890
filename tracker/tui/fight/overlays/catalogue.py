"""The overlays by name. None is imported until one is first shown."""

from tracker.tui.fight.overlays.base import Overlay
from tracker.tui.fight.overlays.forecast import ForecastDetail
from tracker.tui.fight.overlays.menus import Export, Palette
from tracker.tui.fight.overlays.reference import Help, Status
from tracker.tui.fight.overlays.summary import Summary

OVERLAYS: dict[str, type[Overlay]] = {
    "help": Help,
    "status": Status,
    "palette": Palette,
    "export": Export,
    "summary": Summary,
    "forecast": ForecastDetail,
}

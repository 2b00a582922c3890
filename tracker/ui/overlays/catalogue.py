"""The overlays by name. None is imported until one is first shown."""

from tracker.ui.overlays.base import Overlay
from tracker.ui.overlays.forecast import ForecastDetail
from tracker.ui.overlays.menus import Export, Palette
from tracker.ui.overlays.reference import Help, Status
from tracker.ui.overlays.summary import Summary

OVERLAYS: dict[str, type[Overlay]] = {
    "help": Help,
    "status": Status,
    "palette": Palette,
    "export": Export,
    "summary": Summary,
    "forecast": ForecastDetail,
}

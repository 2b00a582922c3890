"""An evening's fights on the home screen: their preview, and one recap of them all."""

from collections.abc import Mapping
from pathlib import Path

from tracker.files import paths
from tracker.files.names import unused_path
from tracker.saves.catalog import SaveFile
from tracker.saves.loading import load_save
from tracker.tui.home.rows import FileSummary, HomeItem, evenings, summary_rows
from tracker.tui.widgets.previews import paragraph
from tracker.views.lines import Line
from tracker.views.recaps.formats import FORMATS, write_recap


def fights_of(latest: Path, saves: list[SaveFile]) -> list[SaveFile]:
    """Those of the evening that ended with this save, as they were played."""
    return next((each[::-1] for each in evenings(saves) if each[0].path == latest), [])


def preview(saves: list[SaveFile], known: Mapping[HomeItem, FileSummary], width: int) -> list[Line]:
    summaries = [
        known.get(HomeItem("save", each.path), FileSummary(each.path.stem)) for each in saves
    ]
    about = paragraph("Enter writes one recap of them all.", width)
    return [*summary_rows(summaries, width), [], *about]


def export(saves: list[SaveFile], format_name: str, for_players: bool, in_full: bool) -> Path:
    recap_format = FORMATS[format_name]
    name = f"evening {saves[0].played:%Y-%m-%d}{' players' if for_players else ''}"
    path = unused_path(paths.recaps_folder(), name, recap_format.suffix)
    histories = [load_save(each.path).history for each in saves]
    write_recap(histories, recap_format, for_players, path, in_full)
    return path

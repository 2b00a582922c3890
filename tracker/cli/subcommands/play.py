"""`tracker` and `tracker play`."""

import gc
from pathlib import Path
from typing import NamedTuple

from tracker.cli.file_arguments import check_no_rules
from tracker.cli.output import print_errors, require_terminal
from tracker.cli.servers import open_server
from tracker.config.settings import Settings, read_settings
from tracker.content.encounters.files import is_save, read_encounter_file
from tracker.content.encounters.saved_parties import with_party
from tracker.content.parties.survivors import read_party
from tracker.dice.modes import DiceMode
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.sharing.address import Address, read_address

_INSTEAD = "tracker play FILE --plain"


class PlayRequest(NamedTuple):
    file: Path
    save: Path | None
    dice_mode: DiceMode | None
    seed: int | None
    party: Path | None
    rest: bool
    rules: str | None
    share: str | None


def open_home() -> int:
    require_terminal(_INSTEAD)
    return _full_screen(None, read_settings())


def play_file(request: PlayRequest, plain: bool) -> int:
    gc.freeze()  # What the start has made lasts, so the collector need never look through it.
    settings = read_settings()
    address = None if request.share is None else read_address(request.share)
    if not plain:
        require_terminal(_INSTEAD)
        return _full_screen(_open(request, settings), settings, address)
    from tracker.cli.plain import play_plain

    print_errors(*settings.warnings)
    return play_plain(_open(request, settings), address)


def _open(request: PlayRequest, settings: Settings) -> Session:
    if is_save(request.file):
        check_no_rules(request.file, request.rules)
        if request.party or request.rest:
            raise Refusal(f"{request.file}: --party and --rest are for a new fight, not a save.")
        if request.save and request.save.absolute() != request.file.absolute():
            session = Session.resume_copy(request.file, request.save)
        else:
            session = Session.resume(request.file)
        session.configure(request.dice_mode, request.seed)
        return session
    encounter = read_encounter_file(request.file, request.rules)
    if request.party:
        encounter = with_party(encounter, read_party(request.party, request.rules))
    dice_mode = request.dice_mode or settings.dice
    return Session.start(encounter, request.save, dice_mode, request.seed, request.rest)


def _full_screen(session: Session | None, settings: Settings, share: Address | None = None) -> int:
    gc.freeze()
    from tracker.tui.app import TrackerApp

    app = TrackerApp(settings, session, open_server, share)
    gc.freeze()
    status, exit_messages = app.run_to_the_end()
    print_errors(*exit_messages)
    return status

"""`tracker serve`."""

import sys
import time
from pathlib import Path

from tracker.cli.file_arguments import require_save
from tracker.cli.output import print_errors, print_lines
from tracker.cli.servers import open_server
from tracker.errors import Refusal
from tracker.saves.following import EveningFollower
from tracker.saves.history import History
from tracker.sharing.address import address_at
from tracker.sharing.place import Place
from tracker.sharing.protocol import Server
from tracker.sharing.snapshot import Snapshots
from tracker.views.players.turns import paused_stepper

_POLL_SECONDS = 0.05


def run_serve(path: Path | None, host: str, port: int) -> None:
    if path:
        require_save(path)
    follower = EveningFollower(path)
    place = Place(open_server, address_at(host, port), None)
    server = place.server
    try:
        snapshots = _publish(server, follower.history, None)
        print_lines([place.url])  # Only now, so that the first response holds the view.
        sys.stdout.flush()
        print_errors(*place.remarks())
        while server.is_running:
            time.sleep(_POLL_SECONDS)
            if follower.catch_up():
                snapshots = _publish(server, follower.history, snapshots)
    finally:
        server.close()
    raise Refusal("The server has stopped.")


def _publish(
    server: Server, history: History | None, snapshots: Snapshots | None
) -> Snapshots | None:
    if history:
        snapshots = snapshots if snapshots and snapshots.history is history else Snapshots(history)
        server.publish(snapshots.take(paused_stepper(history)))
    return snapshots

"""The fight's name and round, the phase bar and the forecast."""

from collections.abc import Sequence

from tracker.tui.drawing import fit, spread, truncate, width_of
from tracker.tui.fight.model import FightModel
from tracker.views.charts import chances_line
from tracker.views.lines import Line, Span
from tracker.views.wording import verdict

_FIGHTS_FOR_A_STALEMATE = 20  # The first few may all be unfinished by chance.


def top_bar(model: FightModel, width: int) -> Line:
    fight, is_wide = model.fight, width >= 110
    round_text = Span(f"Round {fight.round}" if fight.round else "", "accent bold")
    right = [Span(" "), *_forecast_or_verdict(model, is_wide), Span(" ")]
    phases = _phases(model, model.ruleset.machine.phases_of_a_round(), " › " if is_wide else "›")
    if width_of([round_text, *phases, *right]) + 4 > width:
        phases = _phases(model, (), "")
    room = width - width_of([round_text, *phases]) - max(width_of(right), 45 if is_wide else 21) - 6
    name = [Span(truncate(fight.name, room), "text bold"), Span(" · ", "muted")] if room > 3 else []
    return spread(
        [Span(" "), *name, round_text, Span("   " if is_wide else "  "), *phases], right, width
    )


def save_warning(model: FightModel, width: int) -> list[Line]:
    if not (problem := model.session.journal.problem):
        return []
    text = f" NOT SAVED (to save elsewhere, type :save PATH): {problem}"
    return [fit([Span(text, "bad bold reverse")], width, role="bad reverse")]


def phone_notice(model: FightModel, width: int) -> list[Line]:
    seats = model.session.seats
    if not (seats and seats.waiting):
        return []
    name, *others = seats.waiting.values()
    more = f" ({len(others)} more)" if others else ""
    key = model.keymap.label("admit")
    text = f" A phone asks to play {name}{more}. {key} admits it, :drop turns it away."
    return [fit([Span(text, "party bold reverse")], width, role="party reverse")]


def _phases(model: FightModel, phases: Sequence[str], gap: str) -> Line:
    current = model.fight.phase
    line: Line = []
    for phase in phases if current in phases else (current,):
        highlighted = Span(f"[{phase.upper()}]", "accent bold")
        line += [Span(gap, "muted"), highlighted if phase == current else Span(phase, "muted")]
    return line[1:]


def _forecast_or_verdict(model: FightModel, is_wide: bool) -> Line:
    fight, forecaster = model.fight, model.forecaster
    if fight.decided:
        return [Span(verdict(fight.winner), "accent bold")]
    forecast, why_not = forecaster.results.get(0), model.ruleset.why_no_forecast(fight)
    if model.ruleset.has_odds and (
        why_not or forecaster.failure or (forecast and forecast.problem)
    ):
        why = (
            f": {why_not}"
            if why_not and is_wide
            else f" ({model.keymap.label('forecast')} says why)"
        )
        return [Span(truncate(f"no forecast{why}", 50), "muted")]
    if not forecast:
        return []
    if forecast.unfinished == forecast.fights:
        is_sure = forecaster.is_settled or forecast.fights >= _FIGHTS_FOR_A_STALEMATE
        return [Span("stalemate: no end in sight", "warning")] if is_sure else []
    line = chances_line(forecast, fight)
    if is_wide:
        return [Span("to win: ", "muted"), *line]
    chances = line[:-1]
    if len(fight.sides()) == 2:  # The second has the rest, or nearly.
        chances = chances[:2]
    return [Span("" if forecaster.is_settled else "~", "muted"), *chances, Span("to win", "muted")]

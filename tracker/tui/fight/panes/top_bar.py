"""The fight's name and round, the phase bar and the forecast."""

from collections.abc import Sequence

from tracker.tui.drawing import first_that_fits, fit, spread, truncate, width_of
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.summary import SummaryPage
from tracker.views.chances.charts import chance_line
from tracker.views.lines import Line, Span
from tracker.views.wording import fights_won_text, verdict

_FIGHTS_FOR_A_STALEMATE = 20  # The first few may all be unfinished by chance.


def top_bar(model: FightModel, width: int) -> Line:
    fight, is_wide = model.fight, width >= 110
    round_text = Span(f"Round {fight.round}" if fight.round else "", "accent bold")
    right = [Span(" "), *_forecast_or_verdict(model, is_wide), Span(" ")]
    room = width - max(width_of(right), 30 if is_wide else 21)  # So that a forecast moves nothing.
    every = model.ruleset.machine.phases_of_a_round()
    spaced, tight = _phases(model, every, " › "), _phases(model, every, "›")
    current = _phases(model, (), "")

    def left(name: str, phases: Line) -> Line:
        named = [Span(name, "text bold"), Span(" · ", "muted")] if name else []
        gap = Span("   " if is_wide else "  ")
        return [Span(" "), *named, *([] if model.is_exploring else [round_text, gap]), *phases]

    forms = [left(fight.name, tight), left(fight.name, current)]
    if is_wide:
        for_name = room - width_of(left(" ", current))
        forms = [left(fight.name, spaced), *forms, left(truncate(fight.name, for_name), current)]
    else:
        forms.insert(1, left("", tight))
    return spread(first_that_fits(room, *forms, left("", current)), right, width)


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
    text = f" {seats.request_in_words(name, key)}, :drop turns it away{more}."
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
    if model.is_exploring:
        return [Span(fights_won_text(fight.fights_won), "muted")] if fight.fights_won else []
    if fight.decided:
        is_said_below = isinstance(model.overlay, SummaryPage)
        return [] if is_said_below else [Span(verdict(fight.winner), "accent bold")]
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
    figure = forecaster.figure
    return chance_line(figure, fight, forecaster.is_stale) if figure else []

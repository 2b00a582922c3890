"""The fight's name and round, the phase bar and the forecast."""

from tracker.engine.values import Phase
from tracker.tui.drawing import spread, truncate, width_of
from tracker.tui.fight.controller import FightController
from tracker.views.charts import chances_line
from tracker.views.lines import Line, Span
from tracker.views.log import verdict


def top_bar(controller: FightController, width: int) -> Line:
    fight, roomy = controller.fight, width >= 110
    round_text = Span(f"Round {fight.round}" if fight.round else "", "accent bold")
    right = [*_outlook(controller, roomy), Span(" ")]
    phases = _phases(controller, controller.session.ruleset.phases, " › " if roomy else "›")
    if width_of([round_text, *phases, *right]) + 5 > width:
        phases = _phases(controller, (), "")
    room = width - width_of([round_text, *phases]) - max(width_of(right), 26 if roomy else 23) - 7
    name = [Span(truncate(fight.name, room), "text bold"), Span(" · ", "muted")] if room > 3 else []
    return spread(
        [Span(" "), *name, round_text, Span("   " if roomy else "  "), *phases], right, width
    )


def _phases(controller: FightController, phases: tuple[Phase, ...], gap: str) -> Line:
    now = controller.fight.phase
    line: Line = []
    for phase in phases if now in phases else (now,):
        lit = Span(f"[{phase.upper()}]", "accent bold")
        line += [Span(gap, "muted"), lit if phase is now else Span(phase.value, "muted")]
    return line[1:]


def _outlook(controller: FightController, roomy: bool) -> Line:
    fight, forecaster = controller.fight, controller.forecaster
    if fight.decided:
        return [Span(verdict(fight.winner), "accent bold")]
    if not (forecast := forecaster.results.get(0)):
        return [Span("no forecast" * forecaster.has_failed, "muted")]
    line = chances_line(forecast, fight.sides()[:4])
    return line if roomy else [Span("" if forecaster.is_settled else "~", "muted"), *line[:-1]]

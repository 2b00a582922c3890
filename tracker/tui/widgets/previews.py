"""What the home screen and the builder show beside their lists."""

from itertools import groupby

from rich.cells import cell_len

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import EXPLORE, Fight
from tracker.engine.triggers.traps import is_watching
from tracker.odds.forecast import Forecast
from tracker.text import split_number
from tracker.tui.drawing import fit, life_bar, wrap
from tracker.tui.map_drawing import Overlays, map_rows, viewport_for
from tracker.views.abilities import ability_label, ability_summary
from tracker.views.chances import charts
from tracker.views.gm import by_side, flags, traits
from tracker.views.lines import Line, Span, pad, shorten_name, side_mark, side_role
from tracker.views.maps import gm_picture
from tracker.views.wording import fights_won_text, verdict

_MIN_MAP_HEIGHT = 6


def paragraph(text: str, width: int, role: str = "muted") -> list[Line]:
    return [row for line in text.split("\n") for row in wrap([Span(line, role)], width)]


def forecast_line(forecast: Forecast, fight: Fight) -> Line:
    word = charts.difficulty(forecast, fight)
    return [word, Span(" · " if word.text else "", "muted"), *charts.chance_line(forecast, fight)]


def not_played_lines(fight: Fight, ruleset: Ruleset, width: int, room: int) -> list[Line]:
    text = charts.not_played_text(fight, ruleset)
    if len(paragraph(text, width)) > room:
        text = charts.not_played_text(fight, ruleset, with_remarks=False)
    return _at_most(paragraph(text, width, "warning"), room, width) if text else []


def fight_preview(
    fight: Fight, ruleset: Ruleset, forecast: Forecast | None, width: int, height: int
) -> list[Line]:
    """Who is in it, how hurt, where it has stopped, and who would win."""
    top = [*paragraph(fight.name, width, "accent bold"), *paragraph(_progress(fight), width), []]
    bottom: list[Line] = []
    if forecast:
        bottom = [[], *wrap(forecast_line(forecast, fight), width)]
        ending = f"It ends in about round {forecast.mean_rounds:.0f}"
        bottom += paragraph(charts.how_far_text(forecast) or ending, width)
    spare = max(height // 4, height - len(top) - len(fight.present()) - 3)
    left_out = [] if fight.decided else not_played_lines(fight, ruleset, width, spare)
    room = max(1, height - len(top) - len(left_out) - 3)
    groups = [[who] for who in by_side(fight)]
    if len(groups) > room:
        groups = [list(alike) for _, alike in groupby(by_side(fight), _kind)]
    name_width = min(width - 13, max((cell_len(_name(group)) for group in groups), default=0))
    rows = [_group_row(fight, group, name_width, width) for group in groups[:room]]
    if len(groups) > room:
        rows[-1] = [Span(f"  and {sum(map(len, groups[room - 1 :]))} more", "muted")]
    lines = top + rows + bottom + left_out
    lines += _prepared(fight, width, height - len(lines))
    return lines + map_preview(fight, width, height - len(lines))


def _prepared(fight: Fight, width: int, room: int) -> list[Line]:
    """Returns the encounter's notes and its armed triggers, in at most so many rows."""
    armed = [each.name for owner, each in fight.prepared_triggers() if is_watching(owner, each)]
    names = f"Triggers: {', '.join(dict.fromkeys(armed))}" if armed and not fight.decided else ""
    share = max(2, (room - 1) // (4 if fight.map else 2))  # A map needs its rows too.
    triggers = paragraph(names, width, "dice") if names else []
    triggers = _at_most(triggers, min(share, room - 1), width)
    notes = paragraph(f"✎ {fight.notes}", width) if fight.notes else []
    left = room - 1 - len(triggers)
    lines = _at_most(notes, min(share + 1, left) if fight.map else left, width) + triggers
    return [[], *lines] if lines else []


def _at_most(lines: list[Line], count: int, width: int) -> list[Line]:
    if len(lines) <= count or count < 1:
        return lines[: max(0, count)]
    return [*lines[: count - 1], fit([*lines[count - 1], Span(" … ", "muted")], width)]


def map_preview(fight: Fight, width: int, height: int) -> list[Line]:
    if not fight.map or height < _MIN_MAP_HEIGHT:
        return []
    picture = gm_picture(fight, fight.map)
    view = viewport_for(picture, next(iter(picture.tokens), 0), (width, height - 1))
    return [[], *map_rows(picture, view, Overlays())]


def _progress(fight: Fight) -> str:
    if fight.phase == EXPLORE:
        return f"Exploring, with {fights_won_text(fight.fights_won)}"
    if fight.decided and not fight.round:
        return f"The exploring has ended, with {fights_won_text(fight.fights_won)}."
    if not fight.round:
        return f"{fight.rules} rules"
    if fight.decided:
        return f"{verdict(fight.winner)} It ended in round {fight.round}."
    names = [fight.combatants[each].name for each in fight.attack.both] if fight.attack else []
    if fight.turn is not None:
        names = [f"{fight.combatants[fight.turn].name}'s turn"]
    return f"Round {fight.round}, {' against '.join(names) or fight.phase}"


def _kind(who: Combatant) -> tuple[str, str, bool]:
    return split_number(who.name)[0], who.side, who.is_active


def _name(group: list[Combatant]) -> str:
    return group[0].name if len(group) == 1 else f"{_kind(group[0])[0]} ×{len(group)}"


def _group_row(fight: Fight, group: list[Combatant], name_width: int, width: int) -> Line:
    first = group[0]
    role = side_role(first.side, fight.other_sides) if first.in_play else "muted"
    name = pad(shorten_name(_name(group), name_width), name_width)
    line = [Span(f"{side_mark(first.side, fight.other_sides)} {name} ", role)]
    if not first.is_active:
        return [*line, Span(first.status if len(group) == 1 else "out", "muted")]
    life, max_life = sum(who.life for who in group), sum(who.max_life for who in group)
    bar_width = max(2, min(20, width - name_width - 11))
    return [*line, *life_bar(life, max_life, bar_width), Span(f" {life}/{max_life}")]


def sheet_preview(fight: Fight, ruleset: Ruleset, life: str, place: str, width: int) -> list[Line]:
    """Of the one combatant in the fight."""
    (who,) = fight.order
    about = [f"{life} {ruleset.life_unit}", f"{'PC' if who.player else 'NPC'} of side {who.side}"]
    if place:
        about.append(f"at {place}")
    facts = ruleset.card_facts(fight, who)
    lines = [
        *paragraph(who.name, width, f"{side_role(who.side, fight.other_sides)} bold"),
        *paragraph(" · ".join(about), width),
        [],
        *[row for fact in facts[:3] for row in wrap([Span(fact)], width, indent=2)],
        *paragraph(" · ".join(facts[3:]), width),
    ]
    if marks := flags(fight, who, ruleset) + traits(who):
        lines += paragraph(" · ".join(marks), width, "warning")
    if who.loot:
        lines += paragraph(f"loot: {', '.join(who.loot)}", width, "text")
    if who.abilities:
        lines.append([])
    for ability in who.abilities:
        row = [
            Span(f"{ability_label(ability)} ", "dice"),
            Span(ability_summary(ability, ruleset), "muted"),
        ]
        lines += wrap(row, width, indent=2)
    return [*lines, [], *paragraph(f"✎ {who.notes}", width)] if who.notes else lines

"""What the panes of one frame have in common, worked out once."""

from collections.abc import Iterable

from tracker.engine.combatants.combatant import Combatant
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.panes.aimed_area import AimedArea, area_of_use, area_under_way, typed_use
from tracker.views.gm import by_side, opponents_of_all
from tracker.views.lines import Span, side_mark, side_role
from tracker.views.tags import tags_in

ACTOR = "accent bold reverse"


class FrameState:
    def __init__(self, model: FightModel) -> None:
        fight = self.fight = model.fight
        self.model, self.actors = model, model.actors
        self.present = by_side(fight)
        self.tags = tags_in(fight)
        self.opponents = opponents_of_all(fight, model.ruleset)
        # What is being aimed, or else what Space would do.
        self.command = (model.mode.command if model.mode else None) or model.suggested
        self.area: AimedArea | None
        if (typed := typed_use(model)) and (area := area_of_use(model, *typed)):
            self.command, self.area = typed[1], area
        elif self.command:
            self.area = area_of_use(model, fight, self.command)
        else:
            self.area = area_under_way(model)
        self.targets = self._targets()
        aimed = model.mode.command if model.mode else None
        self.in_danger = model.odds.text(model.session, aimed).in_danger

    def _targets(self) -> frozenset[int]:
        attack, command = self.fight.attack, self.command
        if self.area and not self.area.lies_round_somebody:
            return frozenset(self.area.caught)
        if command:
            names_the_user_first = command.name != "attack" and len(command.who) > 1
            return frozenset(command.who[1:] if names_the_user_first else command.who)
        return frozenset(attack.both if attack else ()) - set(self.actors)

    def role(self, who: Combatant) -> str:
        return side_role(who.side, self.fight.other_sides) if who.in_play else "muted"

    def mark(self, who: Combatant) -> Span:
        return Span(side_mark(who.side, self.fight.other_sides), self.role(who))

    def label_role(self, who: Combatant) -> str:
        """For its name or tag, which stands out if it acts or is aimed at."""
        if who.id in self.actors:
            return ACTOR
        return f"{self.role(who)} bold reverse" if who.id in self.targets else self.role(who)

    def label(self, who: Combatant, text: str) -> Span:
        return Span(text, self.label_role(who))

    def names(self, ids: Iterable[int]) -> list[str]:
        return [self.fight.combatants[each].name for each in ids]

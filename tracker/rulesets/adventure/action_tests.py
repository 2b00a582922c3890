"""A test of STR, DEX or KNW outside combat."""

from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.guards import named_in
from tracker.engine.pending import RuleCommand
from tracker.engine.questions import Asking, RollRequest, Step, one_after_another
from tracker.engine.rolls import Modifiers
from tracker.errors import Refusal
from tracker.rulesets.adventure.derived_stats import attribute_modifiers
from tracker.rulesets.adventure.dice import opposed_roll
from tracker.rulesets.adventure.options import AdventureFight
from tracker.rulesets.adventure.sheet import ATTRIBUTES, AdventureCombatant
from tracker.text import join_words

AVERAGE_DIFFICULTY = 6


def action_test(fight: AdventureFight, command: RuleCommand) -> Step:
    if len(command.words) != 1:
        raise Refusal(f"Name one attribute: {join_words(ATTRIBUTES, 'or')}.")
    attribute = next(each for each in ATTRIBUTES if each == command.words[0])
    difficulty = command.numbers[0] if command.numbers else AVERAGE_DIFFICULTY

    def test(who: AdventureCombatant) -> Asking[list[Event]]:
        purpose, modifiers = f"{attribute.upper()} test", attribute_modifiers(fight, who, attribute)
        request = RollRequest(who.id, purpose, "2d6", modifiers, is_check=True)
        rolls, succeeds = yield from opposed_roll(request, Modifiers.of(("difficulty", difficulty)))
        return [
            Checked(
                (who.id,),
                "succeeds" if succeeds else "fails",
                rolls,
                heading=purpose,
                is_public=True,
            )
        ]

    return one_after_another(map(test, named_in(fight, command)))

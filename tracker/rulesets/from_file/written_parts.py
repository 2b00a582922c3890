"""Reads the parts of a game's file that are written as abilities, against the game itself."""

from collections.abc import Mapping
from typing import Any

from tracker.engine.combatants.abilities import Ability
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_abilities import errors_by_field, fields_of, validated_ability
from tracker.errors import Refusal
from tracker.files.validation import NestedErrors
from tracker.rulesets.from_file.common_triggers import CommonTrigger
from tracker.rulesets.from_file.game.consistency import Location
from tracker.rulesets.from_file.game.definition import Definition, TriggerRule
from tracker.text import keyword

_ONLY_FOR_ONE = ("recharge", "ready", "armed", "shares", "at", "lasts", "attack", "concentration")
_TIED_TO_A_FIGHT = ("enters", "door opens", "initiative")


class WrittenParts:
    """Holds the game's actions, triggers and the riders of its outcomes, or names every mistake."""

    def __init__(
        self, game: Definition, ruleset: Ruleset, errors: list[tuple[Location, str]]
    ) -> None:
        self._ruleset = ruleset
        self._checks = {*ruleset.mechanics.checks} - {*ruleset.mechanics.attributes}
        self._errors = errors  # Those of the rest of the file, so that all are told at once.
        actions = [self._read(("actions", name), name, each) for name, each in game.actions.items()]
        self.actions = [each for each in actions if each]
        self.riders = {
            (table, each.name): rider
            for table, index, each in game.all_outcomes
            if each.rider
            and (rider := self._read((table, "outcomes", str(index + 1)), each.name, each.rider))
        }
        triggers = [self._trigger(at + 1, each) for at, each in enumerate(game.triggers)]
        self.triggers = [each for each in triggers if each]
        if self._errors:
            raise NestedErrors(self._errors)

    def _read(self, where: Location, name: str, fields: Mapping[str, Any]) -> Ability | None:
        try:
            return validated_ability({"name": name} | fields_of(fields), self._ruleset)
        except Refusal as refusal:
            if where[0] == "actions":  # Each is written on one line.
                self._errors.append((where, str(refusal).removeprefix(f"{name}: ")))
                return None
            for field, error in errors_by_field(refusal).items():
                text = error.removeprefix(f"{name[:40]}: ").removeprefix(f"{field}: ")
                self._errors.append(((*where, field) if field else where, text))
            return None

    def _trigger(self, number: int, rule: TriggerRule) -> CommonTrigger | None:
        where = ("triggers", str(number))
        saved = rule.if_saved and self._read((*where, "if_saved"), rule.name, rule.if_saved)
        fields = dict(rule.ability)
        # A roll for morale is often not made as the saves are, so it may be one of the checks.
        check = fields.pop("save") if keyword(str(fields.get("save"))) in self._checks else None
        if not (ability := self._read(where, rule.name, fields)):
            return None
        ability = ability.changed(save=keyword(check)) if check else ability
        given = ability.model_dump(exclude_defaults=True)
        mistakes = {
            field: "A trigger that everybody has cannot have it."
            for field in _ONLY_FOR_ONE
            if field in given
        }
        if not (clause := ability.clause):
            mistakes["when"] = "It is missing."
        elif clause.kind in _TIED_TO_A_FIGHT:
            mistakes["when"] = "That is for the trigger of an encounter or an entry."
        if saved and not ability.save:
            mistakes["if_saved"] = "It needs a save."
        self._errors += [((*where, field), why) for field, why in mistakes.items()]
        return CommonTrigger(rule, ability, saved or None)

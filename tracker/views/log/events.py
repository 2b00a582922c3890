"""Events as the lines of the GM's log, with every face and every modifier by name."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from rich.cells import cell_len

from tracker.engine.battlefield.squares import square_name
from tracker.engine.battlefield.terrain import tile_in_words
from tracker.engine.combatants.attack import Pair
from tracker.engine.combatants.combatant import NO_REACTIONS, Profile
from tracker.engine.combatants.conditions import Condition
from tracker.engine.events import (
    Event,
    abilities,
    bookkeeping,
    combat,
    combatant,
    exploring,
    flow,
    terrain,
    triggers,
)
from tracker.engine.rolls import RollResult
from tracker.engine.rules.questions import Phrase
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import OVER, Fight
from tracker.engine.triggers.prepared import set_off_phrase
from tracker.saves.past_rolls import rolls_in
from tracker.text import format_number, join_words, pluralize
from tracker.views.abilities import ability_label, ability_summary
from tracker.views.lines import BREAK, MAX_NAME_WIDTH, Line, Span, pad, side_role
from tracker.views.log.rolls import faces_text, modifiers_text
from tracker.views.maps import describe_squares
from tracker.views.tags import as_ranges, tags_in
from tracker.views.triggers import zone_place
from tracker.views.wording import (
    STATUS_CHANGES,
    chapter_heading,
    chapter_title,
    is_on_the_way_out,
    is_or_has,
    place_text,
    value_text,
    verdict,
)

PICKED_DICE = "accent bold reverse"

_MAX_NAME_WIDTH = 14
_MAX_BREAKDOWN_WIDTH = 36
_DICE_MODES = {
    "app": "The app rolls everything.",
    "players": "The players roll their own dice.",
    "table": "The table rolls everything.",
}


class LogWriter:
    """Uses today's names, so that a renamed combatant is the same all the way back."""

    def __init__(self, fight: Fight, ruleset: Ruleset, picked: object = None) -> None:
        """`picked` is what some dice showed. They are drawn in the role `PICKED_DICE`."""
        self.fight, self.ruleset, self._picked = fight, ruleset, picked
        self._tags: dict[int, str] = {}
        names = [who.name for who in fight.combatants.values()]
        sides = [who.side for who in fight.combatants.values()]
        # Add here anything else that a line reads of the fight, or kept entries go stale.
        self._facts = (names, sides, fight.other_sides, fight.battlefield)
        self.name_width = min(_MAX_NAME_WIDTH, max([7, *map(cell_len, names)]))

    def writes_like(self, other: "LogWriter") -> bool:
        """Whether the two word every event alike."""
        return self._picked is other._picked and self._facts == other._facts

    def lines(self, events: Iterable[Event]) -> list[Line]:
        lines: list[Line] = []
        last_shown: Event | None = None
        for event in _without_undone_drops(list(events)):
            if remark := self._remark_on_use(last_shown, event):
                lines[-1] = [*lines[-1], remark]
            elif written := list(self._lines_of(event)):
                lines += written
                last_shown = event
        return lines

    def _is_fleeting(self, name: str) -> bool:
        """Says whether the game's condition always ends with the turn, as that of a dash does."""
        known = self.ruleset.conditions.get(name)
        return known is not None and known.until == "end of turn"

    def _remark_on_use(self, used: Event | None, event: Event) -> Span | None:
        """Words a fleeting condition that one has given oneself as part of the line of that use."""
        if not (
            isinstance(used, abilities.AbilityUsed) and isinstance(event, combatant.ConditionSet)
        ):
            return None
        if event.who != used.who or not self._is_fleeting(event.condition.name):
            return None
        effects = self.ruleset.describe_effects(event.condition.all_effects)
        return Span(f" ({', '.join(effects) or event.condition.name})", "muted")

    def for_block(self, events: Sequence[Event], by_tag: bool = False) -> "LogWriter":
        """Returns a writer that pads names only to the longest among these events' rollers.

        With `by_tag`, a line of dice starts with its roller's tag.
        """
        narrow = copy(self)
        narrow._tags = tags_in(self.fight) if by_tag else {}
        rolls = [roll for event in events for roll in rolls_in(event)[0]]
        widths = [cell_len(narrow.roller(roll.who).text) for roll in rolls if roll.who]
        narrow.name_width = min(MAX_NAME_WIDTH, max([2, *widths]))
        return narrow

    def roller(self, who_id: int, width: int = 0) -> Span:
        name = self.name(who_id)
        return name._replace(text=pad(self._tags.get(who_id, name.text), width))

    def name(self, who_id: int) -> Span:
        who = self.fight.combatants[who_id]
        return Span(who.name, side_role(who.side, self.fight.other_sides))

    def roll_line(self, roll: RollResult, *result: Span, breakdown_width: int = 0) -> Line:
        """The breakdown is padded to its width, so that totals stand under one another."""
        if roll.who is None:
            name = Span(pad(roll.label or "GM", self.name_width), "muted")
        else:
            name = self.roller(roll.who, self.name_width)
        faces, modifiers = _breakdown(roll)
        line = [name, Span(faces, self.dice_role(roll.shown))]
        is_compared = breakdown_width and (roll.who is not None or not roll.label)
        if roll.modifiers or len(roll.shown.faces) > 1 or is_compared:
            total = format_number(roll.total).rjust(2 if breakdown_width else 0)
            line.append(Span(pad(modifiers, breakdown_width - len(faces)), "muted"))
            line.append(Span(f" = {total}", "text bold"))
        return [*line, BREAK, *result] if result else line

    def dice_role(self, shown: object) -> str:
        return PICKED_DICE if shown is self._picked else "dice"

    def _sentence(self, who: int, text: str, role: str = "muted") -> Line:
        return [self.name(who), Span(f" {text}", role)]

    def _names(self, *ids: int) -> str:
        return join_words(as_ranges(self.fight.combatants[who_id].name for who_id in ids))

    def _phrase(self, phrase: Phrase, role: str) -> Line:
        return [
            self.name(part)
            if isinstance(part, int)
            else Span(part if isinstance(part, str) else self._names(*part), role)
            for part in phrase
        ]

    def _lines_of(self, event: Event) -> Iterable[Line]:
        if is_on_the_way_out(event, self.ruleset):
            return []
        match event:
            case combat.Tested():
                return self._tested(event)
            case combatant.LifeChanged():
                return self._life_changed(event)
            case combat.Checked():
                return self._checked(event)
            case abilities.AmountRolled(None, (roll,)):
                return [self.roll_line(roll._replace(label=""), Span(roll.label, "muted"))]
            case abilities.AmountRolled(_, (roll,)):
                return [self.roll_line(roll, Span(roll.label, "muted"))]
            case flow.InitiativeSet(who, value, _, rolls):
                return self._rolls(
                    rolls, self._sentence(who, f"has initiative {format_number(value)}")
                )
        line = self._about_the_fight(event) or self._about_one(event)
        line = line or self._action(event) or self._bookkeeping(event)
        return [line] if line else []

    def _about_the_fight(self, event: Event) -> Line:
        if title := chapter_title(event, self.ruleset):
            return chapter_heading(title)
        match event:
            case flow.PhaseEntered(phase) if phase == OVER:
                return [Span("The fight is over.", "accent bold")]
            case flow.Decided(winner):
                return [Span(verdict(winner), "accent bold")]
            case flow.Reopened():
                return [Span("The fight is on again.", "accent bold")]
            case exploring.FightLeft():
                return [Span("The party goes on exploring.", "accent bold")]
            case exploring.Woke(ids):
                return [Span(f"{self._names(*ids)} {'wake' if ids[1:] else 'wakes'}", "warning")]
            case exploring.MarchSet(ids):
                order = ", ".join(self.fight.combatants[each].name for each in ids)
                return [Span(f"Order of march: {order}", "muted")]
            case flow.SideShaken(side):
                return [Span(f"Heavy losses for {side}: half are out of the fight.", "muted")]
            case combat.Paired(pairs):
                return self._paired(pairs)
            case combat.Disengaged(attack, remark) if remark:
                return [
                    Span(f"The attack between {self._names(*attack.both)} is {remark}.", "muted")
                ]
        return []

    def _bookkeeping(self, event: Event) -> Line:
        match event:
            case bookkeeping.Noted(text, is_reminder=True):
                return [Span(text, "warning bold")]
            case bookkeeping.Noted(text, is_public=True):
                return [Span("Said: ", "accent"), Span(text, "text italic")]
            case bookkeeping.Noted(text, by_gm):
                return [Span("Note: ", "accent"), Span(text)] if by_gm else [Span(text, "muted")]
            case bookkeeping.NotesSet(text):
                return notes_line(text)
            case bookkeeping.DiceRolled(rolled):
                return [
                    Span(pad(rolled.label or "GM", self.name_width), "muted"),
                    Span(f" {rolled.breakdown}", self.dice_role(rolled)),
                    Span(f" = {rolled.total}", "text bold"),
                ]
            case bookkeeping.Configured(dice_mode, seed):
                changes = [_DICE_MODES[dice_mode]] if dice_mode else []
                if seed is not None:
                    changes.append("The dice have a new seed.")
                return [Span(" ".join(changes), "muted")]
            case terrain.SquaresChanged(places, _, int(who)):
                doors = "doors" if places[1:] else "door"
                return self._sentence(
                    who, f"opens the {doors} at {join_words(map(square_name, places))}"
                )
            case terrain.SquaresChanged(places, tile):
                return [Span(f"{describe_squares(places)} is now {tile_in_words(tile)}.", "muted")]
            case bookkeeping.OptionsChanged(_, summary):
                return [Span(f"House rule: {summary}.", "muted")]
            case bookkeeping.AnswerRemoved(key, used=False) if key.dice:
                return [Span(f"The {key.purpose} roll already made is dropped.", "muted")]
        return []

    def _about_one(self, event: Event) -> Line:
        describe = self.fight.battlefield.describe
        match event:
            case combatant.StatusChanged(who, status, cause):
                text = f"{STATUS_CHANGES[status]} ({cause})" if cause else STATUS_CHANGES[status]
                return self._sentence(who, text, "good" if status == "active" else "bad bold")
            case combatant.Transformed(who, form):
                return self._sentence(
                    who, f"takes the form of {form}" if form else "takes its true form"
                )
            case combatant.Moved(who, before, after, length=None):
                how = event.how or "is placed"
                return self._sentence(who, f"{how}: {describe(before)} → {describe(after)}")
            case combatant.Moved(who, _, after, length):
                return self._sentence(
                    who, f"moves {length} {self.fight.unit}, to {describe(after)}"
                )
            case combatant.Joined(who, _, profile):
                return self._sentence(who, self._joined(profile))
            case combatant.Removed(who):
                return self._sentence(who, "is removed")
            case combatant.Changed(who, "hidden", hidden):
                return self._sentence(who, "hides" if hidden else "appears", "warning")
            case combatant.Changed(who, field, value) if text := self._changed(field, value):
                return self._sentence(who, text)
            case combatant.NotPlayedSet(who, names):
                return self._sentence(who, f"not played: {', '.join(names) or 'nothing'}")
            case combatant.Marked(who, mark, on) if mark == NO_REACTIONS:
                return self._sentence(who, "is not asked for reactions" if on else "reacts again")
            case (
                combatant.SheetChanged(who, _, text)
                | combatant.ResourcesSet(who, _, text)
                | combatant.LootSet(who, _, text)
                | flow.TurnEnded(who, text)
            ) if text:
                return self._sentence(who, text)
            case combatant.Marked(who, mark, on=True) if mark in self.ruleset.shown_marks:
                return self._sentence(who, self.ruleset.shown_marks[mark], "warning")
            case combatant.ConditionSet(who, condition, quietly=False):
                text = f"{is_or_has(condition)} {self.condition_in_full(condition)}"
                return self._sentence(who, text, "warning")
            case combatant.ConditionEnded(who, name) if not self._is_fleeting(name):
                return self._sentence(who, f"is no longer {name}")
            case flow.Reordered(who):
                return self._sentence(who, "has a new place in the turn order")
            case flow.LeftHidden(who):
                return self._sentence(who, "stays hidden")
        return []

    def _action(self, event: Event) -> Line:
        match event:
            case abilities.AbilityUsed(who, name, targets):
                on = f" on {self._names(*targets)}" if targets not in ((), (who,)) else ""
                return self._sentence(who, f"uses {name}{on}", "warning")
            case abilities.AbilitySet(who, ability, quietly=False):
                summary = ability_summary(ability, self.ruleset) or "no set effect"
                return self._sentence(who, f"has {ability_label(ability)}: {summary}")
            case abilities.AbilityRemoved(who, name):
                return self._sentence(who, f"no longer has {name}")
            case triggers.SetOff():
                return self._phrase(set_off_phrase(event), "warning")
            case triggers.TriggerSet(ability, quietly=False):
                summary = ability_summary(ability, self.ruleset)
                return [Span(f"Trigger {ability_label(ability)}: {summary}", "muted")]
            case abilities.ZoneSet(zone, quietly=False):
                rounds = pluralize(zone.timer.rounds or 0, "round")
                return [
                    Span(
                        f"{zone.ability.name} stays{zone_place(self.fight, zone)} for {rounds}",
                        "warning",
                    )
                ]
            case abilities.ZoneEnded(_, name):
                return [Span(f"{name} is gone.", "muted")]
            case flow.TurnDelayed(who):
                return self._sentence(who, "delays")
            case flow.PlayInterrupted(interruption):
                return [Span(f"Out of order: {self._names(*interruption.waiting)}", "muted")]
        return []

    def _joined(self, profile: Profile) -> str:
        place = place_text(self.fight, profile)
        kind = "PC" if profile.player else "NPC"
        if profile.hidden:
            kind = f"hidden {kind}"
        life = f"{profile.life} {self.ruleset.life_unit}"
        return f"joins{f' at {place}' if place else ''}: {kind} of side {profile.side}, {life}"

    def _changed(self, field: str, value: object) -> str:
        if field == "guarding":
            return f"guards {self._names(value)}" if isinstance(value, int) else "stops guarding"
        if field == "holds":
            return "holds its ground" if value else "is free to move"
        if value is None or field == "name":  # A note tells of a new name, with the old one.
            return ""
        if field in ("flanking", "last_target") and isinstance(value, int):
            verb = "goes round the melee for" if field == "flanking" else "faces"
            return f"{verb} {self._names(value)}"
        label = f"maximum {self.ruleset.life_unit}" if field == "max_life" else field
        return f"{label}: {value_text(value) or 'none'}"

    def condition_in_full(self, condition: Condition, ends_in_this_turn: bool = False) -> str:
        text, point = f"{condition.name} {condition.level or ''}".strip(), condition.point
        if len(point.who) == 1 and point.edge:
            is_next = point.edge == "end" and "next" in condition.until and not ends_in_this_turn
            turn = "next turn" if is_next else "turn"
            text += f" until the {point.edge} of {self._names(*point.who)}'s {turn}"
        elif point.edge:
            text += f" until the end of {'this exchange' if point.who else 'the round'}"
        elif condition.rounds is not None:
            text += f" for {pluralize(condition.rounds, 'round')}"
        effects = self.ruleset.describe_effects(condition.all_effects)
        if condition.helpless:
            effects.append("cannot act")
        if save := condition.save_ends:
            effects.append(f"{save.attribute.upper()} {save.difficulty} ends it")
        return f"{text} ({', '.join(effects)})" if effects else text

    def _paired(self, pairs: Iterable[Pair]) -> Line:
        line = [Span("Locked: ", "muted")]
        for one, other in pairs:
            line += [self.name(one), Span(" × ", "muted"), self.name(other), Span(", ", "muted")]
        return line[:-1]

    def _rolls(self, rolls: tuple[RollResult, ...], result: Line) -> list[Line]:
        """A line for each roll, the last one ending in the result."""
        if not rolls:
            return [result]
        *earlier, last = rolls
        widest = max(cell_len("".join(_breakdown(roll))) for roll in rolls)
        width = min(_MAX_BREAKDOWN_WIDTH, widest) if earlier else 0
        added = {name for name, _ in last.modifiers}  # Such as the die of a blessing.
        lines = [
            self.roll_line(roll, Span(f"{roll.purpose} die", "muted"))
            if roll.purpose in added and roll.who == last.who
            else self.roll_line(roll, breakdown_width=width)
            for roll in earlier
        ]
        return [*lines, self.roll_line(last, *result, breakdown_width=width)]

    def _checked(self, event: combat.Checked) -> list[Line]:
        names = self._names(*event.who)
        text = (
            f"each of {names} {event.outcome}" if len(event.who) > 1 else f"{names} {event.in_full}"
        )
        return self._rolls(
            event.rolls, [Span(f"{event.heading}: {text}" if event.heading else text, "warning")]
        )

    def _tested(self, event: combat.Tested) -> Iterator[Line]:
        attack = event.attack
        if attack.style == "shot":
            verb = f"throws the {attack.thrown[0]} at " if attack.thrown else "shoots at "
            yield [*self._sentence(attack.attacker, verb), self.name(attack.defender)]
        elif attack.weapon:
            yield [
                *self._sentence(attack.attacker, "attacks "),
                self.name(attack.defender),
                Span(f" ({attack.weapon})", "muted"),
            ]
        for word, sign in (("advantage", 1), ("disadvantage", -1)):
            if why := [name for name, amount in event.edges if amount * sign > 0 and name != word]:
                yield [Span(f"{word}: {', '.join(dict.fromkeys(why))}", "muted")]
        outcomes = [
            f"{self._names(blow.striker)} hits {self._names(blow.target)}"
            + (" critically" if blow.is_critical else "")
            for blow in event.blows
        ]
        outcomes += [f"{self._names(who)} wins but cannot wound" for who in event.parried]
        missed = (
            "nobody is hit" if attack.style == "melee" else f"{self._names(attack.attacker)} misses"
        )
        if event.is_fumble:
            missed += " outright"
        result = [Span(", ".join(outcomes) or missed, "warning" if event.blows else "muted")]
        if outcome := event.outcome:
            margin = "" if outcome.margin is None else f"margin {format_number(outcome.margin)}"
            said = "critical hit" if event.blows and event.blows[0].is_critical else "hit"
            name = "" if outcome.name == (said if event.blows else "miss") else outcome.name
            if how := ", ".join(filter(None, (name, outcome.grades or margin))):
                result.append(Span(f" ({how})", "muted"))
        if not (event.rolls or event.is_automatic):
            result.insert(0, Span("The GM rules: ", "muted"))
        if event.needed is not None:
            made_of = f" ({modifiers_text(attack.difficulty)})" if attack.difficulty else ""
            result.insert(
                0,
                Span(
                    f"needs {event.needed}{' or less' if event.needs_at_most else ''}{made_of}: ",
                    "muted",
                ),
            )
        yield from self._rolls(event.rolls, result)

    def _life_changed(self, event: combatant.LifeChanged) -> list[Line]:
        if event.spares_life:
            told = [Span(event.working or "damage", "muted")]
            return self._rolls(event.rolls, told) if event.rolls or event.working else []
        role = "muted"
        if event.after != event.before:
            role = "bad bold" if event.after < event.before else "good bold"
        life = Span(f" {event.before} → {event.after} {self.ruleset.life_unit}", role)
        if not event.rolls:
            working = f" ({event.working})" if event.working else ""
            how = {
                "harm": f" takes {event.amount} damage{working}:",
                "heal": f" is healed by {event.amount}:",
            }
            return [[self.name(event.who), Span(how.get(event.change, "")), life]]
        rolled = sum(roll.total for roll in event.rolls) - sum(
            roll.total for roll in event.subtracted
        )
        remarks = [event.cause] if event.by is None else []
        if event.working:
            remarks.append(event.working)
        elif rolled != event.amount:
            remarks.append(
                f"at least {event.amount}" if event.amount > rolled else f"only {event.amount}"
            )
        result = [Span(f"{', '.join(remarks)}: ", "muted")] if remarks else []
        result += [self.name(event.who), life]
        if not event.subtracted:
            return self._rolls(event.rolls, result)
        *earlier, last = map(self.roll_line, event.rolls)
        less = [
            Span(f" − {faces_text(roll)}", self.dice_role(roll.shown)) for roll in event.subtracted
        ]
        return [
            *earlier,
            [*last, *less, Span(f" = {format_number(rolled)}", "text bold"), BREAK, *result],
        ]


def notes_line(notes: str) -> Line:
    return [Span("Notes: ", "accent"), Span(notes)]


def _breakdown(roll: RollResult) -> tuple[str, str]:
    return f" {faces_text(roll)}", f" {modifiers_text(roll.modifiers)}".rstrip()


def _without_undone_drops(events: list[Event]) -> list[Event]:
    """Leaves out a death that a trigger takes back at once, and the line that takes it back."""
    undone: set[int] = set()
    dropped: dict[int, int] = {}  # By id, the index of the event.
    set_off = None
    for index, event in enumerate(events):
        if isinstance(event, triggers.SetOff):
            set_off = event.name
        elif isinstance(event, combatant.StatusChanged):
            if event.status == "active" and event.cause == set_off and event.who in dropped:
                undone |= {dropped[event.who], index}
            dropped = {} if event.cause else {event.who: index}
        elif isinstance(event, (combat.Checked, flow.TurnBegan)):
            dropped = {}
    return [each for index, each in enumerate(events) if index not in undone] if undone else events

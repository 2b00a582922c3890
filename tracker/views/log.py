"""Events as the lines of the GM's log, with every face and every modifier by name."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from tracker.engine.events import Event, bookkeeping, combat, combatant, flow
from tracker.engine.questions import TOTAL
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.values import Condition, Modifier, Phase, RollResult
from tracker.errors import join_words
from tracker.rulesets.common.conditions import EFFECTS
from tracker.text import pluralize, signed
from tracker.views.lines import PAUSE, Line, Span, pad, side_role

_WIDEST_NAME = 14
_WIDEST_WORKING = 36
_MARKS = {"free": "is free of its locks until its turn ends", "fleeing": "tries to get away"}
_DICE_MODES = {
    "app": "The app rolls everything.",
    "players": "The players roll their own dice.",
    "table": "The table rolls everything.",
}
STATUS_WORDS = {
    "active": "is active again",
    "unconscious": "falls unconscious",
    "dead": "is dead",
    "fled": "flees",
    "surrendered": "surrenders",
}


def faces_of(tally: RollResult) -> str:
    _, dice, throw, _, _ = tally
    return "".join(f"[{face}]" for face in throw.faces) or f"[{throw.total} on {dice}]"


def modifiers_of(modifiers: Iterable[Modifier]) -> str:
    return " ".join(f"{signed(amount)} {name}" for name, amount in modifiers)


def _working(tally: RollResult) -> tuple[str, str]:
    *_, modifiers, _ = tally
    return f" {faces_of(tally)}", f" {modifiers_of(modifiers)}".rstrip()


def number(value: int) -> str:
    return str(value).replace("-", "−")


def condition_text(condition: Condition) -> str:
    return condition.name if condition.rounds is None else f"{condition.name} ({condition.rounds})"


def verdict(winner: str | None) -> str:
    return "Nobody wins." if winner is None else f"Victory: {winner}."


class LogWriter:
    """Uses today's names, so that a renamed combatant is the same all the way back."""

    def __init__(self, fight: Fight, ruleset: Ruleset) -> None:
        self.fight, self.ruleset = fight, ruleset
        self.width = min(_WIDEST_NAME, max([7, *(cell_len(who.name) for who in fight.order)]))

    def lines(self, events: Iterable[Event]) -> list[Line]:
        return [line for event in events for line in self._tell(event)]

    def name(self, who_id: int | None, width: int = 0) -> Span:
        if who_id is None:
            return Span(pad("GM", width), "muted")
        who = self.fight.combatants[who_id]
        return Span(pad(who.name, width), side_role(who.side))

    def roll(self, tally: RollResult, *result: Span, label: str = "", column: int = 0) -> Line:
        """`column` is how wide the working is made, so that totals stand under one another."""
        who, _, throw, modifiers, total = tally
        name = Span(pad(label, self.width), "muted") if label else self.name(who, self.width)
        faces, added = _working(tally)
        line = [name, Span(faces, "dice")]
        if modifiers or len(throw.faces) > 1 or (column and not label):
            line.append(Span(pad(added, column - len(faces)), "muted"))
            line.append(Span(f" = {number(total):>{2 if column else 0}}", "text bold"))
        return [*line, PAUSE, *result] if result else line

    def _says(self, who: int, text: str, role: str = "text") -> Line:
        return [self.name(who), Span(f" {text}", role)]

    def _names(self, numbers: Iterable[int]) -> str:
        return join_words(self.fight.combatants[each].name for each in numbers)

    def _tell(self, event: Event) -> Iterator[Line]:
        match event:
            case combat.Tested():
                yield from self._tested(event)
            case combatant.LifeChanged():
                yield from self._life(event)
            case combat.Checked(who, purpose, tallies, outcome, needed):
                bar = f"{purpose} check, breaks below {needed}: " if needed and tallies else ""
                about = f"{purpose}: " if purpose.endswith(" test") else bar
                each = "each of " * (len(who) > 1)
                result = Span(f"{about}{each}{self._names(who)} {outcome}", "warning")
                yield from self._rolls(tallies, [result])
            case flow.RoundBegan(round_number):
                yield [Span(f"── Round {round_number} ──", "accent bold")]
            case flow.PhaseEntered(Phase.AFTERMATH):
                yield [Span("── Aftermath ──", "accent bold")]
            case flow.PhaseEntered(Phase.OVER):
                yield [Span("The fight is over.", "accent bold")]
            case flow.Decided(winner):
                yield [Span(verdict(winner), "accent bold")]
            case flow.Reopened():
                yield [Span("The fight is on again.", "accent bold")]
            case flow.SideShaken(side):
                yield [Span(f"Heavy losses for {side}: half are out of the fight.", "muted")]
            case combat.Paired(pairs):
                yield self._pairs(pairs)
            case combat.Disengaged(attack, remark) if remark:
                yield [Span(f"The attack between {self._names(attack[:2])} is {remark}.", "muted")]
            case bookkeeping.Noted(text, by_gm):
                yield [Span("Note: ", "accent"), Span(text)] if by_gm else [Span(text, "muted")]
            case bookkeeping.DiceRolled(rolled):
                label = Span(pad(rolled.label or "GM", self.width), "muted")
                yield [
                    label,
                    Span(f" {rolled.working}", "dice"),
                    Span(f" = {rolled.total}", "text bold"),
                ]
            case bookkeeping.Configured(dice_mode, seed):
                said = [_DICE_MODES[dice_mode]] if dice_mode else []
                yield [
                    Span(
                        " ".join(said + ["The dice have a new seed."] * (seed is not None)), "muted"
                    )
                ]
            case bookkeeping.OptionsChanged(_, summary):
                yield [Span(f"House rule: {summary}.", "muted")]
            case bookkeeping.AnswerRemoved(topic, False) if topic.dice:
                yield [Span(f"The {topic.purpose} roll already made is dropped.", "muted")]
            case _:
                if told := self._about_one(event):
                    yield self._says(*told)

    def _about_one(self, event: Event) -> tuple[int, str, str] | None:
        match event:
            case combatant.StatusChanged(who, status, cause):
                role = "good" if status == "active" else "bad bold"
                return who, STATUS_WORDS[status] + (f" ({cause})" if cause else ""), role
            case combatant.Moved(who, before, after, True):
                return who, f"moves {abs(after - before)} m, to {number(after)} m", "muted"
            case combatant.Moved(who, before, after):
                return who, f"is placed: {number(before)} → {number(after)} m", "muted"
            case combatant.Joined(who, _, profile):
                at = f" at {number(profile.position)} m" if self.ruleset.ground else ""
                kind = f"{'hidden ' * profile.hidden}{'PC' if profile.player else 'NPC'}"
                life = f"{profile.life} {self.ruleset.life_unit}"
                return who, f"joins{at}: {kind} of side {profile.side}, {life}", "muted"
            case combatant.Removed(who):
                return who, "is removed", "muted"
            case combatant.Changed(who, field, value) if text := self._change(field, value):
                return who, text, "warning" if field == "hidden" else "muted"
            case combatant.SheetChanged(who, _, text) | flow.TurnEnded(who, text) if text:
                return who, text, "muted"
            case combatant.Marked(who, mark, True) if mark in _MARKS:
                return who, _MARKS[mark], "warning"
            case combatant.ConditionSet(who, condition, False):
                return who, f"is {_in_full(condition)}", "warning"
            case combatant.ConditionEnded(who, name):
                return who, f"is no longer {name}", "muted"
            case flow.Reordered(who):
                return who, "has a new place in the turn order", "muted"
            case flow.LeftHidden(who):
                return who, "stays hidden", "muted"
        return None

    def _change(self, field: str, value: object) -> str:
        if field == "hidden":
            return "hides" if value else "appears"
        if field in ("flanking", "last_target"):
            verb = "goes round the melee for" if field == "flanking" else "faces"
            return f"{verb} {self._names([value])}" if isinstance(value, int) else ""
        if field == "name":
            return ""  # A note tells of it, with the old name.
        label = f"maximum {self.ruleset.life_unit}" if field == "max_life" else field
        shown = ("no", "yes")[value] if isinstance(value, bool) else value
        return "" if value is None else f"{label}: {'none' if shown == '' else shown}"

    def _pairs(self, pairs: Iterable[tuple[int, int]]) -> Line:
        line = [Span("Locked: ", "muted")]
        for one, other in pairs:
            line += [self.name(one), Span(" × ", "muted"), self.name(other), Span(", ", "muted")]
        return line[:-1]

    def _rolls(self, tallies: tuple[RollResult, ...], result: Line) -> Iterator[Line]:
        if not tallies:
            yield result
        column = min(
            _WIDEST_WORKING, max((cell_len("".join(_working(t))) for t in tallies), default=0)
        )
        for index, tally in enumerate(tallies):
            ending = result if index == len(tallies) - 1 else []
            yield self.roll(
                tally,
                *ending,
                label="tie die" if index == 2 else "",
                column=column * (len(tallies) > 1),
            )

    def _tested(self, event: combat.Tested) -> Iterator[Line]:
        attacker, defender, style, difficulty = event.attack
        if style == "shot":
            yield [*self._says(attacker, "shoots at ", "muted"), self.name(defender)]
        told = [f"{self._names([by])} hits {self._names([hit])}" for by, hit in event.blows]
        told += [f"{self._names([who])} wins but cannot wound" for who in event.parried]
        missed = "nobody is hit" if style == "melee" else f"{self._names([attacker])} misses"
        result = [Span(", ".join(told) or missed, "warning" if event.blows else "muted")]
        if not event.tallies:
            result.insert(0, Span("The GM rules: ", "muted"))
        if event.needed is not None:
            result.insert(0, Span(f"needs {event.needed} ({modifiers_of(difficulty)}): ", "muted"))
        yield from self._rolls(event.tallies, result)

    def _life(self, event: combatant.LifeChanged) -> Iterator[Line]:
        harms = event.cause in combatant.HARMS
        change = f" {event.before} → {event.after} {self.ruleset.life_unit}"
        role = (
            "bad"
            if event.after < event.before
            else "good"
            if event.after > event.before
            else "muted"
        )
        result = [self.name(event.who), Span(change, role)]
        if not event.tallies:
            how = f"takes {event.amount} damage:" if harms else f"is healed by {event.amount}:"
            yield [result[0], Span("" if event.cause == "set" else f" {how}"), result[1]]
            return
        first, *others = event.tallies
        rolled = first[TOTAL] - sum(tally[TOTAL] for tally in others)
        remarks: list[str] = [event.cause] * (event.cause != "blow")
        remarks += [f"at least {event.amount}"] * (rolled != event.amount)
        result[:0] = [Span(f"{', '.join(remarks)}: ", "muted")] if remarks else []
        if others:
            less = f" − {faces_of(others[0])}"
            yield [
                *self.roll(first),
                Span(less, "dice"),
                Span(f" = {number(rolled)}  ", "text bold"),
                *result,
            ]
        else:
            yield self.roll(first, *result)


def _in_full(condition: Condition) -> str:
    lasting = "" if condition.rounds is None else f" for {pluralize(condition.rounds, 'round')}"
    amounts = {effect: getattr(condition, effect) for effect in EFFECTS}
    effects = [f"{effect} {signed(amount)}" for effect, amount in amounts.items() if amount]
    effects += ["cannot act"] * condition.helpless
    return f"{condition.name}{lasting}" + (f" ({', '.join(effects)})" if effects else "")

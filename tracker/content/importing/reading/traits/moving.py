"""The traits that move, hide or change their owner."""

import re

from tracker.content.importing.reading.attacks import as_ability
from tracker.content.importing.reading.feature import Fields
from tracker.content.importing.reading.traits.trait import Found, Patterns, Trait
from tracker.content.importing.reading.wording import (
    FEET,
    NAME,
    all_of,
)

PATTERNS = Patterns()

_FORM = re.compile(r"an? ([a-z]{2,20}) \(([a-z0-9 ,.]{1,60})\)")


@PATTERNS.add(
    r"@ (?:can use its action to polymorph into a beast form that resembles|shape-shifts to "
    rf"resemble) (?P<forms>(?:{_FORM.pattern},? (?:or )?){{1,6}})(?:back into|it returns to) its "
    r"true form\. its (?:game )?statistics are the same in each form, except for (?:the speed "
    r"changes noted|its speed)(?:\. any equipment [^.]{1,80})?"
    r"(?:\. it reverts to its true form if it dies)?"
)
def _changes_its_speed(trait: Trait, found: Found) -> bool:
    """Gives an action for each form, whose speed is read as that of a stat block is."""
    forms = {"true form": (trait.speed, trait.flies)}
    for name, speeds in _FORM.findall(found["forms"]):
        if not (walk := re.match(r"(?:speed )?(\d{1,3})", speeds)):
            return False
        fly = int(at[1]) if (at := re.search(r"fly (\d{1,3})", speeds)) else 0
        forms[name] = max(int(walk[1]), fly), fly >= max(1, int(walk[1]))
    differing = [name for name, (speed, _) in forms.items() if speed != trait.speed]
    for name, (speed, flies) in forms.items():
        flight = f"{'condition' if flies else 'clear'} self flying"
        lines = [f"clear self {each} form" for each in differing if each != name]
        lines += [f"condition self {name} form speed {speed - trait.speed:+}"] * (name in differing)
        trait.add(f"({name})", range=0, do=[*lines, flight])
    return True


@PATTERNS.add(
    r"@ (?:magically )?teleports(?:, along with any equipment it is wearing or carrying,)? up to "
    rf"{FEET} to an unoccupied space (?:that )?it can see"
    rf"(?:\. before or after teleporting, @ can make one ({NAME}) attack)?"
)
def _teleports(trait: Trait, found: Found) -> bool:
    trait.add(range=0, teleports=int(found[1]), **({"action": "with_attacks"} if found[2] else {}))
    # With a choice of attacks, it could then make another than the one that is named.
    return not found[2] or list(trait.played.attacks) == [found[2]]


@PATTERNS.add(
    r"when @ reduces a creature to 0 hit points with a melee attack on its turn, @ can take a "
    rf"bonus action to move up to half its speed and make an? ({NAME}) attack"
)
def _rampages(trait: Trait, found: Found) -> bool:
    if not (attack := trait.played.attack_named(found[1])):
        return False
    ability, is_whole = as_ability(attack)
    trait.add("(move)", quick=True, recharge=1, range=0, moves=trait.speed // 2, only_if="felled")
    trait.add(**ability | {"action": "bonus", "only_if": all_of(ability.get("only_if"), "felled")})
    return is_whole


@PATTERNS.add(
    r"@ doesn't provoke (?:an )?opportunity attacks? when it (?:flies|moves) out "
    r"of an enemy's reach"
)
def _slips_away(trait: Trait, found: Found) -> None:
    trait.always("is flying" if "flies" in found[0] else None, disengages=1)


_MOVES = "(?:dash|disengage|hide|dodge)"
_SOME_MOVES = rf"({_MOVES}(?:(?:,? or |, ){_MOVES}){{0,3}}) action"


@PATTERNS.add(
    rf"@ can take the {_SOME_MOVES} as a bonus action(?: on each of its turns)?"
    rf"|on each of its turns, @ can use a bonus action to take the {_SOME_MOVES}"
    rf"|@ takes the {_SOME_MOVES}"
)
def _moves_quickly(trait: Trait, found: Found) -> None:
    named = found[1] or found[2] or found[3]
    actions: dict[str, Fields] = {
        "dash": {"condition": "dashing"},
        "disengage": {"condition": "disengaging"},
        "dodge": {"condition": "dodging"},
        "hide": {"condition": "hiding", "contest": "stealth against perception"},
    }
    chosen = [each for each in actions if each in named]
    for each in chosen:
        kind = {} if found[3] else {"action": "bonus"}
        trait.add(f"({each})" if len(chosen) > 1 else "", range=0, **actions[each], **kind)


@PATTERNS.add(
    r"(as a bonus action, )?@ (?:can move|moves) up to (half )?its speed(?: or [a-z]+ speed)?"
    r"(?: (?:straight )?toward an? (?:hostile creature|enemy)(?: that)? it can (?:see|sense))?"
    r"(?: without provoking opportunity attacks)?"
)
def _closes_in(trait: Trait, found: Found) -> None:
    kind = {"action": "bonus"} if found[1] else {}
    trait.add(range=0, moves=trait.speed // 2 if found[2] else trait.speed, **kind)


@PATTERNS.add(
    r"@ (?:magically )?turns invisible until it attacks"
    r"(?: or casts a spell| or uses [a-z ]{1,20}?)?,? or until its "
    r"concentration ends \(as if concentrating on a spell\)"
    r"(?:\. while invisible, it leaves no physical evidence [^.]{1,80})?"
    r"(?:\. any equipment [^.]{1,80})?"
    r"|@ casts invisibility on itself, requiring no [^.]{1,120}"
)
def _turns_invisible(trait: Trait, found: Found) -> None:
    trait.add(range=0, condition="invisible", ends_when="attacks", concentration=True)


@PATTERNS.add("@ is invisible")
def _is_invisible(trait: Trait, found: Found) -> None:
    trait.always(advantage=1, exposed_near=-1, exposed_far=-1, unseen=1)


_AS_IT_WAS = r"(?:\. (?:any equipment [^.]{1,120}|it reverts to its true form if it dies))*"
# What is kept where a text says that a creature retains it.
_RETAINED = {
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha",
    "legendary resistance": "legendary resistance",
    "proficiencies": "str_save, dex_save, con_save, int_save, wis_save, cha_save, athletics, "
    "acrobatics, stealth, perception, proficiency",
}


@PATTERNS.add(
    r"@ can use its action to polymorph into an? [^.]{1,120} hybrid or into [^.]{1,120}\. its "
    rf"statistics, other than its [a-z ]{{2,20}}, are the same in each form{_AS_IT_WAS}"
)
def _has_a_block_for_each_form(trait: Trait, found: Found) -> bool:
    if trait.played.has_one_form:
        trait.add(range=0, transforms="life")
    return trait.played.has_one_form


@PATTERNS.add(
    r"@ (?:magically )?polymorphs into an? [a-z ]{1,40} that has a challenge rating no higher than "
    rf"its own, or back into its true form{_AS_IT_WAS}\. in a new form, @ retains its "
    r"([^.]{0,100}hit points[^.]{1,200})\. its statistics and capabilities are otherwise replaced "
    r"by those of the new form, except any class features or legendary actions of that form"
)
def _takes_any_form(trait: Trait, found: Found) -> None:
    kept = [names for word, names in _RETAINED.items() if word in found[1]]
    trait.add(range=0, transforms=", ".join(["life", *kept]))


@PATTERNS.add(
    r"(as a bonus action, )?@ can magically shift from the material plane to the ethereal plane, "
    r"or vice versa"
)
def _leaves_the_plane(trait: Trait, found: Found) -> None:
    kind = {"action": "bonus"} if found[1] else {}
    trait.add(range=0, condition="ethereal", unless="is ethereal", **kind)
    trait.add("(back)", range=0, ends="ethereal", **kind)

"""The one reader of stat blocks. Every format's features come through here."""

import re
from collections.abc import Iterator, Sequence

from tracker.content.importing.reading import legendary
from tracker.content.importing.reading.attacks import read_attack
from tracker.content.importing.reading.feature import Feature, Fields, Played
from tracker.content.importing.reading.multiattack import (
    read_multiattack,
    set_counts,
    with_counts_settled,
)
from tracker.content.importing.reading.no_bearing import without_the_idle
from tracker.content.importing.reading.saves import read_save
from tracker.content.importing.reading.spells import Caster, SpellBook, Spellcasting
from tracker.content.importing.reading.swallowing import read_swallow
from tracker.content.importing.reading.traits.reader import read_trait
from tracker.content.importing.reading.traits.trait import Trait
from tracker.content.importing.reading.wording import (
    MAX_READ,
    Wording,
    cost_in,
    count_of,
    limits_in,
    modifier_of,
)
from tracker.engine.combatants.conditions import FLYING_CONDITION, MAX_EFFECT

USUAL_LEGENDARY_USES = 3
_OFFERS_A_CHOICE = re.compile(r"uses one of the following [a-z ]{1,30}[.:] ?")
_OPTION = re.compile(r"(?:^|(?<=\. ))((?:[A-Z][a-z]{1,20} ){1,3}[A-Z][a-z]{1,20})[.:] ")
_AS_A_BONUS = re.compile(r"as a bonus action, ")
_SETS_OFF = re.compile(r" to its ac against | is hurled at @")
_OF_2024 = re.compile("Attack Roll:|Saving Throw:")
_SENSES = re.compile(r"(blindsight|truesight):? (\d{1,3})")
_PASSIVE = re.compile(r"passive perception:? (\d\d?)")
_PASSIVE_BASE = 10
_BLIND = {"sees_nothing": 1, "advantage": -1, "exposed_near": 1, "exposed_far": 1}
_AC_WHEN_PRONE = re.compile(r"(\d\d?) (?:with|while|when) prone")
_FEET_IN_A_SQUARE = 5
_LAIR_RULES = re.compile(r"takes? a lair action|take lair actions")
_LONGEST_PREAMBLE, _MAX_LAIR_ACTIONS = 450, 20
# An optional rule, or one that holds only at times. A shapechanger's forms are named as such.
_HAS_A_PROVISO = re.compile(r"(?i)^variant\b|(?<!form) only\)")


def read_features(
    name: str, features: Sequence[Feature], stats: Fields, speed: int, level: int, book: SpellBook
) -> Played:
    """Returns what the features come to. `level` counts for cantrips, if no text gives one."""
    is_of_2024 = any(_OF_2024.search(each.text[:40]) for each in features)
    reader = _Reader(Wording(name, features), speed, book, Caster(stats, level, is_of_2024))
    return reader.read(features)


class _Reader:
    def __init__(self, wording: Wording, speed: int, book: SpellBook, caster: Caster) -> None:
        self._plain, self._speed, self._played = wording.plain, speed, Played()
        self._flies = caster.scores.get("conditions") == [FLYING_CONDITION]
        self._wisdom = str(caster.scores.get("wis", ""))
        self._armour = str(caster.scores.get("ac", ""))
        self._spells = Spellcasting(book, caster, self._played)
        self._first_options: dict[str, str] = {}  # By the title of the action that offers them.

    def read(self, features: Sequence[Feature]) -> Played:
        played = self._played
        actions = [each.title.lower() for each in features if each.section == "action"]
        played.has_one_form = not any("form only" in each for each in actions)
        texts = [(each, self._plain(each.text), group) for each, group in _with_options(features)]
        # Attacks come first, since traits name them, and legendary actions name all else.
        rest = [each for each in texts if not self._read_attack(*each[:2])]
        multiattacks = [each for each in rest if each[0].name == "multiattack"]
        for feature, text, group in sorted(rest, key=lambda each: _turn_of(each[0])):
            if feature.name != "multiattack":
                self._read_other(feature, text, group)
        set_counts([], played)
        for feature, text, _ in multiattacks[:1]:
            traits = " ".join(text for each, text, _ in rest if each.section == "trait")
            is_whole = read_multiattack(settled := with_counts_settled(text, traits), played)
            if feature.spelled and is_whole is None:
                read_multiattack(with_counts_settled(self._plain(feature.spelled), traits), played)
            if not is_whole or settled != text:
                played.leave("multiattack", is_in_part=True)
        for _ in multiattacks[1:2]:
            played.leave("multiattack", is_in_part=True)
        for feature in features:
            if len(feature.text) > MAX_READ and feature.name not in played.not_played:
                played.leave(feature.name, is_in_part=True)
            if feature.section == "legendary":
                played.stats.setdefault("legendary", USUAL_LEGENDARY_USES)
        for attack in played.attacks.values() if played.has_magic_weapons else ():
            attack["magical"] = True
        return played

    def _read_attack(self, feature: Feature, text: str) -> bool:
        if feature.section not in ("action", "bonus") or feature.name == "multiattack":
            return False
        if _HAS_A_PROVISO.search(feature.title) and "variant" in feature.name:
            return False
        if read_attack(feature, text, self._played):
            return True
        if not (feature.spelled and read_attack(feature, feature.spelled, self._played)):
            return False
        if text:
            self._played.leave(feature.name, is_in_part=True)
        return True

    def _read_other(self, feature: Feature, text: str, group: str) -> None:
        played, name, usual = self._played, feature.name, limits_in(feature.title)
        if feature.section == "other":
            if name == "senses":
                self._read_senses(feature.text[:200].lower())
            elif name == "ac" and (prone := _AC_WHEN_PRONE.search(feature.text[:200].lower())):
                self._read_armour_when_prone(int(prone[1]))
            return
        if feature.section in ("bonus", "legendary", "lair", "reaction"):
            usual["action"] = feature.section
        if _HAS_A_PROVISO.search(feature.title):
            played.leave(name)
            return
        if feature.section == "lair" and _LAIR_RULES.search(text[:_LONGEST_PREAMBLE]):
            if len(text) > _LONGEST_PREAMBLE or "dc " in text:
                played.leave(name)
            return
        if feature.section == "legendary":
            if uses := legendary.uses_in(text) or legendary.uses_in(feature.title.lower()):
                played.stats["legendary"] = count_of(uses)
                if len(text) > _LONGEST_PREAMBLE:
                    played.leave(name, is_in_part=True)
                return
            usual |= {"costs": str(cost)} if (cost := cost_in(feature.title)) > 1 else {}
        if self._spells.read_list(text, usual):
            return
        if "swallowed" in text and read_swallow(name, text, usual, played):
            return
        bearing = without_the_idle(text)
        if text and not bearing:
            return
        if (
            read_trait(Trait(name, usual, self._speed, played, self._flies), bearing)
            if bearing and self._suits_a_trait(feature, bearing)
            else False
        ) or self._spells.read_single(text, usual, name):
            return
        if feature.section == "legendary" and (
            legendary.read_reference(name, text, usual, self._speed, played)
            or read_attack(feature, text, played)
        ):
            return
        if feature.section == "legendary" and played.attack_named(name.removesuffix(" attack")):
            legendary.read_reference(name, f"@ makes one {name}", usual, self._speed, played)
            played.leave(name, is_in_part=True)  # Only its title is understood.
            return
        if feature.section == "trait" and (bonus := _AS_A_BONUS.match(text)):
            text, usual["action"] = text[bonus.end() :], "bonus"
        is_chosen = feature.section != "reaction" and (
            feature.section != "trait" or "action" in usual
        )
        if not (is_chosen and self._read_save(feature, text, usual, group)):
            played.leave(name)

    def _read_senses(self, text: str) -> None:
        for sense, feet in dict(_SENSES.findall(text)).items():
            squares = min(int(feet) // _FEET_IN_A_SQUARE, MAX_EFFECT)
            effects = {"sees_unseen": squares}
            if sense == "truesight":
                effects = {"sees_invisible": squares, "sees_in_darkness": 1}
            self._played.add(sense, {"always": True, "effects": effects})
        if "blind beyond" in text and "blindsight" in self._played.abilities:
            self._played.add("blind beyond that", {"always": True, "effects": _BLIND})
        if (passive := _PASSIVE.search(text)) and (usual := modifier_of(self._wisdom)) is not None:
            bonus = int(passive[1]) - _PASSIVE_BASE
            if bonus != usual:
                self._played.stats["perception"] = bonus

    def _read_armour_when_prone(self, armour: int) -> None:
        if self._armour.isdecimal():
            effects = {"ac": armour - int(self._armour[:9])}
            self._played.add(
                "soft belly", {"always": True, "only_if": "is prone", "effects": effects}
            )

    def _suits_a_trait(self, feature: Feature, text: str) -> bool:
        """Says whether a pattern may be tried. Of a reaction, it must tell what sets it off."""
        return feature.section != "reaction" or bool(_SETS_OFF.search(text))

    def _read_save(self, feature: Feature, text: str, usual: Fields, group: str) -> bool:
        played, outcome = self._played, read_save(text)
        if not outcome and feature.spelled and (outcome := read_save(feature.spelled)):
            outcome.is_whole = False
        if not outcome:
            return False
        if group in self._first_options and usual.keys() & {"uses", "recharge"}:
            usual = {key: each for key, each in usual.items() if key not in ("uses", "recharge")}
            usual["shares"] = self._first_options[group]
        if outcome.moves is not None:
            usual["moves"] = self._speed // 2
        if outcome.once_a_round:
            usual.setdefault("recharge", 1)
        name = played.add(feature.name, outcome.part | usual)
        if group:
            self._first_options.setdefault(group, name)
        for each in outcome.on_the_held:
            played.add(f"{name} hold", each | {"only_if": outcome.facts_of_hold})
        if not outcome.is_whole:
            played.leave(name, is_in_part=True)
        return True


def _turn_of(feature: Feature) -> int:
    """Returns when a feature is read. Lists of spells come before what casts from them."""
    if feature.section == "legendary":
        return 2
    return 0 if "spellcasting" in feature.name else 1


def _with_options(features: Sequence[Feature]) -> Iterator[tuple[Feature, str]]:
    """Yields the features, each with the title of any action that offers it as one of several.

    The options stand in that action's text, or follow it as features of their own.
    """
    offer: Feature | None = None
    for feature in features:
        if feature.name == "lair actions" and "•" in feature.text:
            for number, text in enumerate(feature.text.split("•")[:_MAX_LAIR_ACTIONS]):
                yield (
                    Feature(
                        "lair", f"Lair action {number}" if number else feature.title, text.strip()
                    ),
                    "",
                )
            continue
        if found := _OFFERS_A_CHOICE.search(feature.text[:200]):
            limit = "".join(feature.title.partition("(")[1:])
            _, *parts = _OPTION.split(feature.text[found.end() : MAX_READ])
            for title, text in zip(parts[::2], parts[1::2], strict=True):
                yield Feature(feature.section, f"{title} {limit}", text.strip()), feature.title
            if parts or not feature.text[found.end() :]:
                offer = feature
                continue
        is_alike = offer and feature.name.split()[-1:] == offer.name.split()[:1]
        if offer and is_alike and not limits_in(feature.title):
            limit = "".join(offer.title.partition("(")[1:])
            yield feature._replace(title=f"{feature.title} {limit}"), offer.title
        else:
            offer = None
            yield feature, ""

"""The sentences and spells with no bearing on a fight. docs/importing.md lists the kinds."""

import re

from tracker.content.importing.reading.wording import MAX_SENTENCE, ME, sentences

_SKILL = (
    r"(?:wisdom|dexterity|intelligence|charisma) \((?:perception|stealth|insight|survival|"
    r"deception|persuasion|investigation|performance|history|arcana|nature)\) checks?"
)
_KINDS = {
    "senses": (
        rf"{ME} (?:has advantage on|makes an?) {_SKILL}(?: (?:that rely|made|to|while|when) .*)?",
        rf"{ME} can't use its blindsight .*",
        rf"(?:while in contact with a web, )?{ME} (?:knows|senses|can (?:pinpoint|"
        r"sense|smell)),? .*",
        rf"{ME} can see \d+ feet into the ethereal plane.*",
        r"this trait otherwise works like the detect magic spell.*",
        r"when one of @'s heads is asleep.*|while @ sleeps, at least one of its heads is awake",
        rf"{ME} can perfectly recall .*",
        r"@ is given a quarry by its summoner|@ also knows the location of .*",
    ),
    "breathing": (
        rf"(?:while out of water, )?{ME} can (?:breathe|hold its breath) .*",
        rf"{ME} (?:doesn't|does not) (?:require|need) (?:to breathe|air|food|sleep).*",
    ),
    "speech and thought": (
        rf"{ME} can (?:mimic|(?:magically )?communicate|speak) .*",
        r"a (?:creature that hears the sounds|hearer) can (?:tell|discern) .*",
        r"@ can magically command any [a-z]+ within \d+ feet of it, using a limited telepathy",
        r"if a creature (?:@ can see )?communicates telepathically with @, @ learns .*",
        r"@ is immune to (?:scrying and to )?any effect that would sense its emotions.*",
        rf"{_SKILL} made to ascertain .*",
        r"@ ignores the range restriction on its telepathy.*|the two don't even need to be .*",
        r"@ can magically transmit simple messages .*|this form of telepathy doesn't allow .*",
        r"this telepathy .*|while @ is on the same plane of existence as its master, it can .*",
    ),
    "looks and light": (
        r"(?:while|if) @ (?:remains|is) motion ?less.*indistinguishable from .*",
        r"while @ remains [a-z ]+, it is indistinguishable from .*",
        r"(?:while ablaze, )?@ sheds (?:bright|dim) light .*",
        r"@ can alter the radius as a bonus action",
        r"(?:as a bonus action, )?@ (?:can set|sets) itself ablaze or extinguish(?:es)? its flames",
        r"@ is immune to any spell or effect that would alter its form",
    ),
    "getting about": (
        rf"{ME} can (?:climb difficult surfaces|burrow through|move across and climb icy).*",
        r"additionally, difficult terrain composed of ice or snow .*",
        r"while doing so, @ doesn't disturb the material.*",
        rf"{ME} can move through a space as narrow as .*",
        r"@ can enter (?:a hostile creature|an enemy)'s space and stop there",
        r"@ can occupy another creature's space and vice versa.*",
        r"@'s long jump is up to .*|with a \d+-foot running start, @ can long jump .*",
        r"@ jumps up to \d+ feet by spending \d+ feet of movement",
        r"@ ignores movement restrictions caused by web.*",
    ),
    "objects": (
        r"@ deals double damage to objects and structures",
        r"@ is considered to be an? [a-z]+ [a-z]+ for the purpose of determining its carrying .*",
        r"@ counts as one size larger for the purpose of determining its carrying capacity",
        r"@ can't wear or carry anything",
    ),
    "after the fight": (
        r"if @ dies, its body disintegrates .*",
        r"if (?:@ dies|it dies|destroyed)\b.{0,120}(?:gains a new body|revives with "
        r"all|returns to life).*",
        r"an? (?:destroyed [a-z ]+|[a-z]+ that dies .{1,40}) (?:gains a new body|"
        r"comes back to life).*",
        r"if it has a phylactery, a destroyed [a-z]+ gains a new body.*|the new body appears .*",
        r"used [a-z ]{1,20} regrow when @ finishes a long rest",
        r"only a wish spell can prevent this trait from functioning",
    ),
    "counted already": (
        r"(?!.{0,40}attacks are magical).{0,200}"
        r"\((?:already )?included in (?:the|its) [a-z ]{2,20}\)",
    ),
}
_ANY = re.compile("|".join(each for kind in _KINDS.values() for each in kind))
# No pattern above may swallow a sentence that goes on to one of these.
_A_RULE = re.compile(
    r"saving throw|attack roll|\dd\d+ [a-z]+ damage|\bac\b|initiative|resistance|"
    r"surprised|invisible|reaction"
)
_COUNTED = re.compile(_KINDS["counted already"][0])
_CHANGES_LOOKS = re.compile(
    r"(?:@ (?:can use its action to polymorph|(?:magically )?polymorphs|"
    r"shape-shifts) [^.]{1,300}\. )"
    r"(?:(?:other than its size, )?its (?:game )?statistics(?:, other than its "
    r"size,)? are the same "
    r"in each form)(?:\. (?:any equipment [^.]{1,100}|it reverts to its true form if it dies))*"
)

# Whole texts. Their rolls decide only what somebody finds out.
_FINDS_OUT = re.compile(
    r"@ touches a creature and magically knows the creature's current emotional state\. if the "
    r"target fails a dc \d\d? charisma saving throw, @ also knows the creature's alignment"
    r"(?:\. [a-z, ]{1,60} automatically fail the saving throw)?"
    r"|charisma saving throw: dc \d\d?, [^.]{1,200}\. failure: @ knows the target's emotions and "
    r"alignment"
    r"|@ magically reads the surface thoughts of one creature within \d+ feet of it\. the effect "
    r"can penetrate barriers, [^.]{1,160}\. while the target is in range, @ can continue reading "
    r"its thoughts, [^.]{1,120}\. while reading the target's mind, @ has advantage on wisdom "
    r"\(insight\) and charisma \([a-z, ]{1,60}\) checks against the target"
    r"|@ covers itself [a-z ]{0,60}with a magical illusion that makes its? look like [^.]{1,100}\. "
    r"the (?:illusion|effect) ends if [^.]{1,80}\. the changes wrought by this effect fail to hold "
    r"up to physical inspection\. for example, [^.]{1,200}\. otherwise, a creature must take an "
    r"action to visually inspect [^.]{1,160}"
)

SPELLS = frozenset(
    """alter self, animal friendship, animal messenger, arcane eye, arcane lock, augury,
    clairvoyance, commune, commune with nature, comprehend languages, contact other plane,
    control weather, create food and water, create or destroy water, creation, dancing lights,
    detect evil and good, detect magic, detect poison and disease, detect thoughts, disguise self,
    divination, dream, druidcraft, elementalism, feather fall, find the path, geas, gentle repose,
    goodberry, guidance, hallow, heroes' feast, identify, legend lore, light,
    locate animals or plants,
    locate creature, locate object, mage hand, mending, message, minor illusion, nondetection,
    pass without trace, prestidigitation, purify food and drink, raise dead, reincarnate,
    resurrection, scrying, sending, speak with animals, speak with dead, speak with plants,
    thaumaturgy, tongues, true resurrection, unseen servant, water breathing, water walk, wind walk,
    zone of truth""".replace("\n    ", " ").split(", ")
)


def is_idle(sentence: str) -> bool:
    if len(sentence) > MAX_SENTENCE or not _ANY.fullmatch(sentence):
        return False
    return not _A_RULE.search(sentence) or bool(_COUNTED.fullmatch(sentence))


def without_the_idle(text: str) -> str:
    """Returns the sentences of a text that may bear on a fight."""
    if "hybrid" not in text and _CHANGES_LOOKS.fullmatch(text):  # A hybrid has other attacks.
        return ""
    if _FINDS_OUT.fullmatch(text):
        return ""
    return ". ".join(each for each in sentences(text) if not is_idle(each))

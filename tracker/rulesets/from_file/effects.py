"""What a condition does, in a GM's words."""

from collections.abc import Mapping

from tracker.engine.conditions import MAX_EFFECT
from tracker.rulesets.from_file.definition import Definition
from tracker.text import join_words, signed

_EXPOSED = {"exposed_near": " from near", "exposed_far": " from afar"}


def effects_in_words(game: Definition, effects: Mapping[str, int]) -> list[str]:
    saves = {formula: name for name, formula in game.save.stats.items()} if game.save else {}
    is_exposed_alike = len({effects.get(each) for each in _EXPOSED}) == 1
    words, failed = [], []
    for effect, amount in effects.items():
        edge, takes_all = "advantage" if amount > 0 else "disadvantage", amount == -MAX_EFFECT
        if effect == "advantage":
            words.append(f"attacks with {edge}")
        elif effect in _EXPOSED:
            words.append(f"attacked with {edge}{'' if is_exposed_alike else _EXPOSED[effect]}")
        elif effect == "critical_near":
            words.append("hit critically from near")
        elif takes_all and effect == game.movement.move:
            words.append("cannot move")
        elif takes_all and effect in saves:
            failed.append(saves[effect].upper())
        else:
            words.append(f"{effect.replace('_', ' ')} {signed(amount)}")
    if failed:
        words.append(f"fails {join_words(failed)} saves")
    return list(dict.fromkeys(words))

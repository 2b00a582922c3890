"""Small `d20` fights with whole turns. Ann goes first and Ogre second, unless told otherwise."""

from tests.support import Table, d20, d20_foe, d20_pc
from tracker.views.prompt import prompt_for

SWORD, CLUB, BOW = (
    "sword +5 1d8+3 slashing",
    "club +6 2d6+4 bludgeoning",
    "bow +5 1d8 piercing range 20/60",
)
FIELD = "\n".join(["." * 16] * 9)


def fight(ann=None, ogre=None, *more, options=None, **top):
    """Both have 30 HP and AC 15."""
    return Table(
        d20(
            d20_pc("Ann", **{"initiative": 15, "attacks": [SWORD]} | (ann or {})),
            d20_foe("Ogre", **{"initiative": 10, "attacks": [CLUB]} | (ogre or {})),
            *more,
            options={"turns": "full"} | (options or {}),
            **top,
        )
    )


def on_field(ann=None, ogre=None, *more, diagonals="5-5-5", rows=FIELD):
    """Ann is on B5, with Ogre beside her on C5."""
    ann, ogre = {"at": "B5"} | (ann or {}), {"at": "C5"} | (ogre or {})
    return fight(ann, ogre, *more, options={"diagonals": diagonals}, map=rows)


def friend(name="Bo", **fields):
    return d20_pc(name, **{"initiative": 5, "attacks": [SWORD]} | fields)


def enemy(name="Imp", **fields):
    return d20_foe(name, **{"initiative": 3, "attacks": [CLUB]} | fields)


def able(*abilities, **fields):
    return {"abilities": list(abilities)} | fields


def conditions(table, name):
    return [each.name for each in table[name].conditions]


def dice(table):
    """The dice that are asked for."""
    return table.session.question.dice


def suggested(table):
    """The suggested answer to an offer, or the name of the suggested command or ability."""
    command = table.session.stepper.suggested_command
    if not command:
        return table.session.question.suggestion
    return command.words[0] if command.name == "use" else command.name


def prompt(table):
    return str(prompt_for(table.session))


def pools(table, name):
    return {each.name: each.left for each in table[name].resources}

"""Lines that a GM might type, sensible or not."""

# The golden files are played from these, so a new line goes in the list below.
FIRST_TEMPLATES = """\
next|round|group|group {n}|undo|undo|redo|move {n}|move -{n}|attack {w}|attack {w} long +{n} dark
damage {w} {n}|damage {w} 2d6|damage {w} 99|heal {w} {n}|flee {w}|surrender {w}|morale {w}
place {w} {n}|place {w} locked|place {w} medium|pair {w}, {w}|free {w}|flank {w}, {w}|order {w} {n}
add goblin|add goblin x2 at {n} hidden|add wolf side beasts appears {n}|remove {w}|hide {w}
reveal {w}|condition {w} stunned {n}|condition {w} prone 1|condition {w} blessed 2 test +2
clear {w} all|set {w} status active|set {w} status dead|set {w} status surrendered|set {w} lp {n}
set {w} life {n}|set {w} dex 1{n}|set {w} agl {n}|set {w} side party|set {w} side beasts
set {w} player yes|set {w} ranged none|set {w} ranged sling|set {w} ammo {n}|set {w} name Zed{n}
set {w} notes ä [b]|set {w} cornered yes|set {w} nature herbivore|swap {w}|hit|miss|hit {w}
test {w} dex {n}|fall {w} 1{n}|fire {w} torch|spell {w} {n}|rest {w} care|roll 4d6kh3|note hello
dice table|dice app|dice players|rule dex_roll target|rule tie hit|rule quarter no|end|end party
use {w} potion|use {w} fire|use {w} fire at {w}|use {w} zap damage 1d6 save str on {w}|use #3 bless
set {w} ability potion uses {n}|set {w} abilities none|do {w} shouts|do {w} leaps test str {n}
act {w}|act foes|delay|disengage {w}|throw {w}|throw {w}, {w}|pickup {w}|guard {w}, {w}|unguard {w}
rule frontage {n}|rule frontage 0|rule tactics formation|set {w} tactics charge|amend {n} {n}|=1{n}
move {s}|move {s}|place {w} {s}|door F3|door M5|paint {s} wall|paint {s}:{s} floor|add goblin at {s}
paint {s} door|attack {w} anyway|map|map players
temp {w} {n}|crit|damage {w} {n} fire|attack {w} adv|attack {w} bow dis
legendary {w}|legendary #6, {w}
deathsave {w}|stabilize {w}|set {w} initiative 1{n}|set {w} attacks none|condition {w} paralyzed 2
f|s|o|r|e|p|w|{n}|{n} {n}""".replace("\n", "|").split("|")
TEMPLATES = (
    FIRST_TEMPLATES
    + """\
arm Pit when enters {s} damage 1d6 save dex|arm when {w} drops do morale foes do act {w}|trigger pit
arm Gas when every round at {s} area 2 damage 1 lasts 2|disarm pit|trigger pit on {w}|disarm cloud
set {w} ability thorns when is hurt damage 1 ask|set {w} ability mend when turn start heal {n}
use {w} cloud damage 1 area 3 range 20 lasts 2 at {w}|use {w} jet damage 2 shape cone area 6 at {s}
set {w} size 2|set {w} size 1|condition {w} flying {n}|set {w} front yes|y
dash|dodge|disengage|help {w}|grapple {w}|shove {w}|escape|stand|y|n|stop asking|reactions {w} no
reactions {w} yes|spend|spend {w} hold|use {w} hold on {w}|use {w} rays slot 3|use {w} bless
rest {w} short {n}|set {w} resources slot 1 = {n}|rule turns full|rule turns simple
condition {w} exhaustion|condition {w} poisoned save ends con 1{n} anyway
rule diagonals 5-10-5|move {w} {s}|march {w}, {w}|surprise {w}|g
use {w} slip as wolf|use {w} slip as itself|use {w} murk|use {w} fog cloud at {s}|use {w} sleep
use {w} halo|use {w} rouse on {w}|use {w} hide|use {w} shield|condition {w} invisible {n}|disarm gas
arm gas|trigger hall|loot {w} {n} gold|set {w} sanity -{n}|condition {w} frightened
attack {w} bite""".replace("\n", "|").split("|")
)
# These write files or are for the players, and decide nothing in the fight.
BESIDE_THE_FIGHT = """\
say @all *{n}* [b]|post|post round|post round bbcode|post plain|party|party Band {n}|keep {w}
triggers|admit|admit Ann|drop|drop Ann|status|help
export markdown|export html players|export csv recap {n}|export bbcode""".replace("\n", "|").split(
    "|"
)


def random_line(random, templates=TEMPLATES):
    return "" if random.random() < 0.55 else filled(random.choice(templates), random)


def any_line(random):
    return filled(random.choice(TEMPLATES + BESIDE_THE_FIGHT * 2), random)


def filled(line, random):
    while "{" in line:
        who = random.choice([f"#{random.randint(1, 9)}"] * 8 + ["gob*", "party"])
        line = line.replace("{s}", f"{random.choice('BCDEFGHIJKL')}{random.randint(1, 7)}", 1)
        line = line.replace("{w}", who, 1).replace("{n}", str(random.randint(1, 6)), 1)
    return line

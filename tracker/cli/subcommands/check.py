"""`tracker check`."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tracker.cli.file_arguments import read_history
from tracker.cli.output import print_lines
from tracker.cli.subcommands.odds import attack_report, outcome_lines
from tracker.content.encounters.reader import read_encounter
from tracker.content.games import game_files, read_game
from tracker.dice.distribution import TooManyOutcomes
from tracker.dice.results import DiceResult, roll_dice
from tracker.dice.seeded import SeededDice
from tracker.engine.actions.action import Action, Check, EachTarget, Use
from tracker.engine.actions.interpreter import attack_use, perform
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.conditions import Save
from tracker.engine.events import Event
from tracker.engine.rules.questions import Question, RollRequest, run_rule
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.checking import mistakes_in
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.problems import Problems
from tracker.files.reading import read_text
from tracker.files.toml.parsing import parse_toml
from tracker.odds.actions import use_odds
from tracker.session.start import opening_history
from tracker.text import keyword, pluralize
from tracker.views.lines import percent, plain
from tracker.views.log.events import LogWriter

_SAMPLE_LIFE = 10
_ONLY_IN_AN_ENCOUNTER = {"rules", "party", "foes", "map", "options", "distance"}


def run_check(path: Path, rules: str | None, seed: int) -> None:
    if not path.exists() and path.name == str(path):
        path = game_files().get(keyword(path.stem), path)
    if not _is_game(path):
        history = read_history(path, rules)
        who = pluralize(len(history.fight.present()), "combatant")
        print_lines([f"{path}: No mistakes. It has {who}, and plays {history.ruleset.name}."])
        return
    if rules:
        raise Refusal(f"{path}: This is a game, and --rules is for an encounter.")
    game = read_game(path)
    try:
        fight = _sample_fight(game)
        lines = [*_exchange(fight, game, seed), *_save(fight, game)]
    except Refusal as refusal:
        raise Refusal(f"{path}: With the default stats: {refusal}") from None
    _check_names_in_orders(path, fight, game)
    print_lines(
        [f"{path}: No mistakes in the game {game.name}.", *game.sample().rules_in_words, *lines]
    )


def _is_game(path: Path) -> bool:
    if path.suffix.lower() != ".toml":
        return False
    keys = {keyword(key) for key in parse_toml(read_text(path), path)}
    return keys.isdisjoint(_ONLY_IN_AN_ENCOUNTER)


def _sample_fight(game: Ruleset) -> Fight:
    """Returns a PC and an NPC who have the game's default stats."""
    fields = {"hp": _SAMPLE_LIFE} | game.sample().fields
    rows = "".join(
        f"{json.dumps(key, ensure_ascii=False)} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in fields.items()
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "sample.toml")
        text = f'[[party]]\nname = "Hero"\n{rows}[[foes]]\nname = "Foe"\n{rows}'
        path.write_text(text, encoding="utf-8")
        return opening_history(read_encounter(path, game)).fight.copy()


def _check_names_in_orders(path: Path, fight: Fight, game: Ruleset) -> None:
    """Refuses the names and the lines of `do` that would fail in any fight."""
    problems, lines = Problems(path), read_text(path).splitlines()
    for ability in game.sample().abilities:
        named = re.compile(f"name *= *[\"']{re.escape(ability.name)}[\"']")
        start = next((at for at, line in enumerate(lines) if named.search(line)), len(lines))
        for field, mistake in mistakes_in(fight, game, fight.order[0], ability):
            found = (
                at for at in range(start, len(lines)) if re.search(rf"\b{field} *=", lines[at])
            )
            index = next(found, None)
            problems.error(None if index is None else index + 1, f"{ability.name}: {mistake}")
    problems.refuse_if_any()


def _exchange(fight: Fight, game: Ruleset, seed: int) -> list[str]:
    if not game.has_odds:
        return []
    hero, foe = sorted(fight.order, key=lambda who: not who.player)
    stats = ", ".join(game.card_facts(fight, hero))
    lines = ["", f"Hero and Foe have the default stats: {stats}"] if stats else [""]
    try:
        lines += attack_report(fight, game, hero, foe, None)[1]
    except TooManyOutcomes as refusal:
        lines.append(str(refusal))
    attack = game.attacks.hypothetical_attack(hero, foe, None)
    return [*lines, "", "One exchange", *_played(fight.copy(), game, attack, seed)]


def _played(fight: Fight, game: Ruleset, attack: Attack, seed: int) -> list[str]:
    dice, events = SeededDice(seed), list[Event]()

    def answer(question: Question) -> DiceResult | str:
        return (
            roll_dice(question.dice, dice.face)
            if isinstance(question, RollRequest)
            else question.suggestion
        )

    def apply(more: list[Event]) -> None:
        for event in more:
            event.apply(fight)
        events.extend(more)

    run_rule(
        perform(game.mechanics, fight, attack_use(game.mechanics, fight, attack)), answer, apply
    )
    return [f"  {' '.join(plain(line).split())}" for line in LogWriter(fight, game).lines(events)]


def _save(fight: Fight, game: Ruleset) -> list[str]:
    if not game.mechanics.attributes:
        return []
    stat, who = game.mechanics.attributes[0], fight.order[0]
    difficulty = game.sample().difficulty
    action = Action("", (EachTarget((Check(Save(stat, difficulty), ()),)),))
    try:
        odds = use_odds(fight, game, Use(action, None, [who])).targets[who.id]
    except TooManyOutcomes:
        return []
    how_hard = f" of difficulty {difficulty}" if game.mechanics.has_difficulty else ""
    return [
        "",
        f"A {stat} save{how_hard} succeeds {percent(1 - odds.hit)}.",
        *outcome_lines(odds)[2:],
    ]

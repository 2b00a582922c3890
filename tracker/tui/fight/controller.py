"""Every key of the fight screen goes through here, in order and with no waiting."""

from collections.abc import Callable
from functools import partial

from tracker.commands.spec import Outcome
from tracker.engine.combatants.combatant import Place
from tracker.engine.events.combatant import LifeChanged
from tracker.engine.rules.questions import Choice, PickedOption
from tracker.engine.state import EXPLORE, OVER, Fight
from tracker.session.session import Session, Update
from tracker.text import join_words, printable
from tracker.tui.fight.actions import ACTIONS, DEFAULT_KEYS
from tracker.tui.fight.key_handlers import open_range_selector
from tracker.tui.fight.keymap import Keymap, is_modifier
from tracker.tui.fight.log_view import LogFilter
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.aim import AimMode
from tracker.tui.fight.modes.area_aim import AreaAimMode
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.tui.fight.modes.confirm import ConfirmMode
from tracker.tui.fight.modes.dice_entry import DiceEntryMode
from tracker.tui.fight.modes.map_cursor import MapCursorMode, free_mover
from tracker.tui.fight.modes.text_entry import TextEntryMode
from tracker.tui.fight.modes.walk import cursor_for
from tracker.tui.fight.overlays.players_map import PlayersMapPage
from tracker.tui.fight.overlays.post import PostPage
from tracker.tui.fight.overlays.status import StatusPage
from tracker.tui.fight.overlays.summary import SummaryPage
from tracker.tui.host import Host
from tracker.views.players.witness import differing_names
from tracker.views.prompt import prompt_for
from tracker.views.tags import as_ranges

_ACTION_FOR_REQUEST = {
    "help": "help",
    "quit": "quit",
    "map": "map",
    "triggers": "triggers",
}


class FightController:
    def __init__(self, session: Session, host: Host, notices: list[str]) -> None:
        keymap = Keymap(DEFAULT_KEYS, host.settings.keys)
        self.model = FightModel(
            session, host, keymap, [*notices, *keymap.warnings], self._on_request
        )
        self._point_of_play: object = None
        self._is_players_input = False
        self._last_pick = ""  # The last key, if it answered a choice.
        session.subscribe(self._on_update)
        self._follow_fight(was_over=False)

    def handle_key(self, key: str) -> None:
        """It goes to the first that takes it: the overlay, the mode, a choice, dice, an action."""
        model = self.model
        action_id = model.keymap.action_for(key)
        if is_modifier(key) and not action_id:
            return
        model.messages = []
        has_just_picked, self._last_pick = key == self._last_pick, ""
        if model.overlay and model.overlay.handle_key(key):
            return
        if mode := model.mode:
            is_text = isinstance(mode, TextEntryMode) and len(key) == 1
            if key == "escape":
                mode.cancel()
            elif mode.handle_key(key if is_text else model.keymap.navigation_key(key)):
                return
            elif len(key) > 1 and not action_id:
                return  # A key that means nothing here, such as F5, ends no mode.
            model.mode = None
        elif key == "escape":
            model.log.show_only(LogFilter())
            model.session.decline_proposal()
        if key in model.choice_letters:
            self._pick(model.choice_letters[key], is_repeated=has_just_picked)
            self._last_pick = key
        elif key.isdigit() or (key in ("=", "-") and not action_id):
            model.mode = DiceEntryMode(model, prompt_for(model.session).typed or "dice", key)
        elif (
            key in ("up", "down") and model.fight.map and (model.is_exploring or free_mover(model))
        ):
            open_range_selector(key)(model)
        elif (action := ACTIONS.get(action_id or "")) and (
            not action.needs_triggers or action.is_available(model)
        ):
            action.run(model)

    def paste(self, text: str) -> None:
        model = self.model
        if model.overlay and model.overlay.takes_every_key:
            return
        if not isinstance(model.mode, TextEntryMode):
            model.mode = CommandLineMode(model)
        model.mode.paste(printable(text.strip("\r\n")))

    def run_for_player(self, work: Callable[[], None]) -> bool:
        """False if it must wait. It leaves the GM's page, search and picked card as they are."""
        model = self.model
        if model.session.long_step or (model.mode and model.mode.is_about_open_step):
            return False
        picked = None if model.selected in model.actors else model.selected
        self._is_players_input = True
        try:
            work()
        finally:
            self._is_players_input = False
        if picked:
            model.select(picked)
        if model.session.long_step:
            model.host.run_long_step()
        return True

    def click_square(self, place: Place) -> None:
        """A first click points at it, and a second does what Enter would."""
        model = self.model
        mode = model.mode
        if not (model.fight.map and isinstance(mode, MapCursorMode | AreaAimMode | AimMode | None)):
            return
        model.messages = []
        if isinstance(mode, MapCursorMode | AreaAimMode) and mode.place == place:
            mode.confirm()
            return
        if isinstance(mode, AreaAimMode):
            mode.point_at(place)
            return
        cursor = model.mode = cursor_for(model, model.fight.map)
        cursor.point_at(place)
        if occupant := cursor.occupant:
            model.select(occupant.id)

    def _pick(self, option: str, is_repeated: bool) -> None:
        """Picks an option. A key that is struck twice does not overrule two suggestions."""
        model, choice = self.model, self.model.session.question
        assert isinstance(choice, Choice)
        pick = partial(model.run, PickedOption(option))
        names = join_words(as_ranges(model.fight.combatants[each].name for each in choice.who))
        if option in choice.deadly:
            model.mode = ConfirmMode(model, f"Really {option} {names}?", pick)
        elif is_repeated and option != choice.suggestion:
            model.mode = ConfirmMode(model, f"The same for {names} ({option})?", pick)
        else:
            pick()

    def _on_request(self, outcome: Outcome) -> None:
        request = str(outcome.request)
        if request == "post":
            self.model.show_overlay(PostPage(self.model, outcome.post))
        elif request == "status":
            self.model.show_overlay(StatusPage(self.model))
        elif request == "players' map":
            self.model.show_overlay(PlayersMapPage(self.model))
        else:
            ACTIONS[_ACTION_FOR_REQUEST[request]].run(self.model)

    def _on_update(self, update: Update) -> None:
        self._follow_fight(was_over=update.before.phase == OVER)
        if not self._is_players_input:
            self.model.log.show_only(LogFilter())
        self._note_life_lost(update)
        self._centre_after_a_walk(update.before)
        self.model.request_forecast()

    def _centre_after_a_walk(self, before: Fight) -> None:
        """Centres the map afresh once the party has walked, or a walk has been undone."""
        fight = self.model.fight
        place_of = fight.battlefield.place_of
        if EXPLORE in (before.phase, fight.phase) and any(
            who.id in before.combatants and place_of(before.combatants[who.id]) != place_of(who)
            for who in fight.order
        ):
            self.model.map_view = None

    def _note_life_lost(self, update: Update) -> None:
        """It shows until somebody else's life changes, or a step is undone."""
        changes = [event for event in update.events if isinstance(event, LifeChanged)]
        if changes or not update.events:
            self.model.life_lost = {each.who: each.before - each.after for each in changes}

    def _follow_fight(self, was_over: bool) -> None:
        model, fight = self.model, self.model.fight
        # On a map most foes are numbered otherwise by the players, which would crowd every card.
        model.seen_as = {} if fight.map else differing_names(model.session.history)
        # A card that the GM has picked stays selected until play moves on.
        point = (fight.round, fight.turn, fight.attack, bool(fight.blows), model.actors)
        if point != self._point_of_play and model.actors:
            model.selected = model.actors[0]
        self._point_of_play = point
        selected = fight.combatants.get(model.selected or 0)
        if not selected or selected.removed or (selected.dormant and fight.explores):
            present = fight.involved()
            later = [who for who in present if not selected or who.rank > selected.rank]
            model.selected = (later or present[-1:])[0].id if present else None
        model.in_view = model.selected
        if fight.phase != OVER and not self._is_players_input:
            model.close_overlay()
        elif fight.phase == OVER and not was_over:
            model.show_overlay(SummaryPage(model))

"""What the players get of a table's fight."""

from tracker.config.themes import Theme
from tracker.views.lines import plain
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import players_view
from tracker.views.summary import summarize


def story(table):
    return [plain(line) for line in PlayersLog(table.session.history).lines()]


def told(table, *lines):
    """What their log gains from these inputs."""
    before = len(story(table))
    return story(table.say(*lines))[before:]


def has_only_a_themes_colours(table):
    roles = [span.role for line in PlayersLog(table.session.history).lines() for span in line]
    words = {word for role in roles for word in role.split()}
    return words <= {*Theme.model_fields, "bold", "italic"}


def view(table):
    return players_view(table.session.history)


def cards(table):
    return {each.name: each for each in view(table).combatants}


def recap_rows(table):
    return {each.name: each for each in summarize(table.session.history, True).combatants}

"""Prints what a forecast leaves out."""

from tracker.cli.output import print_lines
from tracker.odds.forecast import ForecastStart
from tracker.views.chances.charts import not_played_text


def print_not_played(*starts: ForecastStart) -> None:
    texts = [not_played_text(start.fight, start.ruleset) for start in starts]
    print_lines(filter(None, dict.fromkeys(texts)))

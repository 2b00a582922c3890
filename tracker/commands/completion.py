"""What a half-typed command could become."""

from tracker.commands.argument import Scope, continuations
from tracker.commands.spec import CommandSpec
from tracker.commands.vocabulary import offered_commands
from tracker.errors import Refusal
from tracker.session.session import Session


def complete_line(session: Session, line: str) -> list[str]:
    """Whole lines, each of which continues the one given."""
    specs = offered_commands(session)
    name, space, text = line.partition(" ")
    if not space:
        return continuations(name, list(specs))
    if not (spec := specs.get(name.lower())):
        return []
    return [f"{name} {each}" for each in complete_arguments(session, spec, text)]


def complete_arguments(
    session: Session, spec: CommandSpec[...], text: str, selected: int | None = None
) -> list[str]:
    is_between_words = not text or text.endswith(" ")
    scope = Scope(session.context, spec.usage, selected, words_after=0 if is_between_words else 1)
    rest = text
    for argument in spec.arguments:
        if found := argument.complete(rest, scope):
            return [text.removesuffix(rest) + each for each in found]
        if argument is spec.arguments[-1]:
            break
        try:
            value, rest = argument.split(rest, scope)
        except Refusal:
            break
        if not rest and not is_between_words:
            break
        rest = text[len(text.rstrip()) - len(rest.strip()) :] if rest.strip() else ""
        scope.values.append(value)
    return []

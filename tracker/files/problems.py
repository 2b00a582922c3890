"""Gathers all that is wrong with a file, so that it is reported at once and by line."""

from tracker.errors import Refusal

_MAX_SHOWN = 100


class Problems:
    def __init__(self, source: object) -> None:
        self.source = source
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def error(self, line: int | None, message: object) -> None:
        self.errors.append(self._with_location(line, message))

    def warn(self, line: int | None, message: object) -> None:
        self.warnings.append(self._with_location(line, message))

    def refusal(self) -> Refusal:
        shown = self.errors[:_MAX_SHOWN]
        if len(self.errors) > _MAX_SHOWN:
            shown.append(f"{self.source}: And {len(self.errors) - _MAX_SHOWN:,} more.")
        return Refusal("\n".join(shown))

    def refuse_if_any(self) -> None:
        if self.errors:
            raise self.refusal()

    def _with_location(self, line: int | None, message: object) -> str:
        return f"{self.source}, line {line}: {message}" if line else f"{self.source}: {message}"

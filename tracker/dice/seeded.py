"""The app's own dice."""

import os
from dataclasses import dataclass
from hashlib import blake2b


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(6))


@dataclass(slots=True)
class SeededDice:
    """Each face depends on the seed and on how many came before, so resuming repeats none."""

    seed: int
    rolled: int = 0

    def face(self, sides: int) -> int:
        digest = blake2b(f"{self.seed}:{self.rolled}".encode(), digest_size=16).digest()
        self.rolled += 1
        return int.from_bytes(digest) % sides + 1

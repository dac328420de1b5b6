"""The dice that Fracas rolls in a fight, as a function of its seed and the draw count.

A user's seed drives Python's generator, as in a simulation. That generator can be reconstructed
from its output, so a fight with no given seed gets a secret one, and each of its dice is a keyed
hash. A secret seed is recognised by its leading bits, so a file needs only the seed.
"""

import secrets
from hashlib import blake2b
from random import Random

from fracas.engine.model.state import Creature

_KEY_BITS = 128
_SECRET_MARK = int.from_bytes(b"FRACAS")


def generate_secret_seed() -> int:
    return _SECRET_MARK << _KEY_BITS | secrets.randbits(_KEY_BITS)


class SeededGenerator:
    """Generates the faces that follow the first `count` draws."""

    def __init__(self, seed: int, count: int) -> None:
        self.count = count
        self.is_secret = seed >> _KEY_BITS == _SECRET_MARK
        if self.is_secret:
            self._key = (seed % 2**_KEY_BITS).to_bytes(_KEY_BITS // 8)
        else:
            self._generator = Random(seed)
            self._generator.getrandbits(64 * count)  # Each draw took 64 bits.

    def draw_face(self, sides: int, roller: Creature | None) -> int:
        draw_index, self.count = self.count, self.count + 1
        if not self.is_secret:
            return int(self._generator.random() * sides) + 1
        # The roller is hashed, so that an undone die does not predict another creature's.
        message = f"{draw_index} d{sides} {roller.id if roller else ''}".encode()
        return int.from_bytes(blake2b(message, key=self._key, digest_size=16).digest()) % sides + 1

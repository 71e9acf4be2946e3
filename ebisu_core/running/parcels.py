"""A worker's answer, packed so that it is unpickled by the thread that asked for it.

Unpickling imports modules, and two threads that import one library at once can break it.
"""

import io
import pickle
from typing import Any, NamedTuple, Self

_LARGE = 2**16


class Parcel(NamedTuple):
    pickled: bytes
    #: Its large byte strings, which would otherwise be in memory twice.
    apart: tuple[bytes, ...]

    @classmethod
    def of(cls, value: object) -> Self:
        packer = _Packer(file := io.BytesIO())
        packer.dump(value)
        return cls(file.getvalue(), tuple(packer.apart))

    def opened(self) -> Any:
        return _Unpacker(self).load()


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.apart: list[bytes] = []

    def persistent_id(self, part: object) -> int | None:
        if type(part) is not bytes or len(part) < _LARGE:
            return None
        self.apart.append(part)
        return len(self.apart) - 1


class _Unpacker(pickle.Unpickler):
    def __init__(self, parcel: Parcel) -> None:
        super().__init__(io.BytesIO(parcel.pickled))
        self._apart = parcel.apart

    def persistent_load(self, place: int) -> bytes:
        return self._apart[place]

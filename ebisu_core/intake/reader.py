"""How the core reaches a source's plugin, which may be in this process or in a worker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from concurrent.futures import Future
from functools import cache, cached_property
from typing import Self, TypeVar, TypeVarTuple

from ebisu_core.intake.binding import Binding
from ebisu_core.intake.profile import Profile

Given = TypeVarTuple("Given")
T = TypeVar("T")


class Call(Future[T]):
    """An answer to come. While one source awaits it, others go on."""

    def __await__(self) -> Generator[Self, None, T]:
        if not self.done():
            yield self
        return self.result()

    def settle(self, work: Callable[[], T]) -> None:
        try:
            self.set_result(work())
        except Exception as error:
            self.set_exception(error)


class Reader(ABC):
    """Its plugin starts to load at once."""

    def __init__(self) -> None:
        self.loading = self.call(Profile.of)

    @cached_property
    def profile(self) -> Profile:
        return self.loading.result()

    @abstractmethod
    def call(self, function: Callable[[Binding, *Given], T], *arguments: *Given) -> Call[T]:
        """Starts a function of the source's binding. All that goes in and out must pickle."""

    def is_slow(self) -> bool:
        return False

    def close(self) -> None:  # noqa: B027
        """The source has no more calls to make."""


class InProcess(Reader):
    def __init__(self, bind: Callable[[], Binding]) -> None:
        self._bind = cache(bind)
        super().__init__()

    def call(self, function: Callable[[Binding, *Given], T], *arguments: *Given) -> Call[T]:
        call: Call[T] = Call()
        call.settle(lambda: function(self._bind(), *arguments))
        return call

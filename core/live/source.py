"""The episode's side of the wire: turns that come one at a time."""

import socket
from collections.abc import Iterator

from tampertrace.core import events
from tampertrace.core.episode import Episode
from tampertrace.core.live.wire import Order, Past, Standing, Wire
from tampertrace.core.models.faults import ModelError
from tampertrace.core.trace import Turn


class Source:
    def __init__(self, fd: int, episode: Episode, emit: events.Emit) -> None:
        self._wire, self._episode, self._emit = Wire(socket.socket(fileno=fd)), episode, emit
        self.past: Past = self._wire.receive(Past)

    def turns(self, workdir: str, seconds: float) -> Iterator[Turn]:
        """Each has been taken, and its flags raised, by the time that the next is asked for."""
        episode = self._episode
        while True:
            self._emit(events.Progress("Live"))
            outcomes = episode.turns[-1].outcomes if episode.turns else ()
            tampering = tuple(flag for flag in episode.flags if flag.level == "tamper")
            self._wire.send(Standing(workdir, seconds, tuple(outcomes), tampering))
            while isinstance(order := self._wire.receive(Order), events.Warned):
                self._emit(order)
            self._emit(order)
            if isinstance(order, events.Ended):
                if order.failed and not episode.turns:
                    raise ModelError(order.why)
                return
            yield order.content

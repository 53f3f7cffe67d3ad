"""Each computation has a process of its own, which can be ended at any moment."""

import asyncio
import multiprocessing
import signal
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection
from typing import Generic, NamedTuple, Protocol, TypeVar

from gegen.explore._questions import Answer

# Seconds past the library's own timeout, in which it may hand over what it has reached.
GRACE = 2
# Seconds for which a stale computation may go on. With none, nothing would end during a drag.
PATIENCE = 0.2

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__])


class Answerable(Protocol):
    def answers(self) -> Iterable[Answer]:
        """Each is more complete than the one before."""


Asked = TypeVar("Asked", bound=Answerable)


def work(question: Answerable, timeout: float, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # At Ctrl-C the server ends this process.
    # The kernel keeps this limit, even in a loop that never looks at the clock or with no server.
    signal.setitimer(signal.ITIMER_REAL, timeout + GRACE)
    for answer in question.answers():
        pipe.send(answer)


async def answer_in_process(question: Answerable, timeout: float) -> Answer:
    loop, is_ready = asyncio.get_running_loop(), asyncio.Event()
    answer: Answer | None = None
    receiver, sender = PROCESSES.Pipe(duplex=False)
    process = PROCESSES.Process(target=work, args=(question, timeout, sender), daemon=True)
    with receiver:
        with sender:
            process.start()
        loop.add_reader(receiver, is_ready.set)
        try:
            while True:
                await is_ready.wait()
                is_ready.clear()
                if receiver.poll():
                    answer = receiver.recv()
        except (EOFError, OSError):
            process.join()
            if answer is not None:
                return answer
            if process.exitcode == -signal.SIGALRM:
                return Answer("the timeout passed before the result was reached")
            return Answer(f"the computation ended with the status {process.exitcode}")
        finally:
            loop.remove_reader(receiver)
            if process.is_alive():
                process.kill()


class Workshop(NamedTuple):
    """What all workers share."""

    loop: asyncio.AbstractEventLoop
    timeout: float


class Worker(Generic[Asked]):
    """Answers one question at a time, and drops those that a newer one has overtaken."""

    def __init__(self, workshop: Workshop, tell: Callable[[Asked, Answer], object]) -> None:
        self.loop, self.timeout = workshop
        self.tell = tell
        self.newest: Asked | None = None
        self.task: asyncio.Task[None] | None = None

    def ask(self, question: Asked | None) -> None:
        """From any thread, since Bokeh may run a callback in another than the loop's."""
        self.newest = question
        self.loop.call_soon_threadsafe(self.wake)

    def wake(self) -> None:
        if self.task is None or self.task.done():
            self.task = asyncio.create_task(self.catch_up())

    async def catch_up(self) -> None:
        while (question := self.newest) is not None:
            job = asyncio.create_task(answer_in_process(question, self.timeout))
            while not job.done() and self.newest is question:
                await asyncio.wait([job], timeout=PATIENCE)
            if not job.cancel():
                self.tell(question, job.result())
            if self.newest is question:
                return

"""Plays with a synchronous policy, which thinks in a thread while the connection stays alive."""

import asyncio
import contextlib
import inspect
import sys
import threading
import types
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from vimp_host.client.connection import Client, connect
from vimp_host.client.errors import ClientError, Unreachable
from vimp_host.client.observation import Action, Decision, Observation, Policy
from vimp_host.errors import UserError
from vimp_host.settings.files import read_text

_MAX_SCRIPT = 16 << 20


def play(
    url: str,
    act: Policy,
    name: str = "Bot",
    *,
    team: str | None = None,
    token: str | None = None,
    form: Mapping[str, Any] | None = None,
    seconds: float | None = None,
) -> Observation:
    """Joins a room and calls `act` with each latest observation. After `seconds` it returns the last."""

    async def main() -> Observation:
        async with connect(url, name, team=team, token=token, form=form) as client:
            return await drive(client, act, seconds)

    return asyncio.run(main())


async def drive(client: Client, act: Policy, seconds: float | None = None) -> Observation:
    observation = await client.observe()
    deadline = asyncio.timeout(seconds)
    with _thinker(act) as think:
        try:
            async with deadline:
                while True:
                    client.act(await client._unless_lost(asyncio.wrap_future(think(observation))))
                    observation = await client.observe()
        except TimeoutError:
            if not deadline.expired():
                raise
    return observation


@contextlib.contextmanager
def _thinker(act: Policy) -> Iterator[Callable[[Observation], Future[Decision]]]:
    """One daemon thread: unlike a pool's, it cannot keep the process alive with a policy that hangs."""
    questions: SimpleQueue[tuple[Observation, Future[Decision]] | None] = SimpleQueue()

    def ask(observation: Observation) -> Future[Decision]:
        answer: Future[Decision] = Future()
        questions.put((observation, answer))
        return answer

    def answer_all() -> None:
        for observation, answer in iter(questions.get, None):
            if answer.set_running_or_notify_cancel():
                try:
                    decision = act(observation)
                    answer.set_result(Action(list(decision)) if isinstance(decision, Iterator) else decision)
                except StopIteration as error:
                    # An asyncio future cannot carry this one.
                    answer.set_exception(
                        RuntimeError("act raised StopIteration").with_traceback(error.__traceback__)
                    )
                except BaseException as error:
                    answer.set_exception(error)

    threading.Thread(target=answer_all, name="bot", daemon=True).start()
    try:
        yield ask
    finally:
        questions.put(None)


def load_script(path: Path) -> Policy:
    """A script's `act`. Each call runs the file afresh, so bots do not share its variables."""
    source = read_text(path, _MAX_SCRIPT)
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = sys.modules["__bot__"] = types.ModuleType("__bot__")
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    act: Policy | None = getattr(module, "act", None)
    if not callable(act) or inspect.iscoroutinefunction(act):
        raise UserError(f"{path} must define a plain function `act(observation)`.")
    return act


async def run_bots(
    url: str,
    bots: Mapping[str, Policy],
    report: Callable[[str], None],
    *,
    team: str | None = None,
    token: str | None = None,
    seconds: float | None = None,
) -> None:
    """One bot's refusal or kick is reported and leaves the others playing. The last one's is raised."""
    playing = len(bots)

    async def run(name: str, act: Policy) -> None:
        nonlocal playing
        client = None
        try:
            async with connect(url, name, team=team, token=token) as client:
                report(f"{name} joined.")
                last = await drive(client, act, seconds)
            report(f"{name} left with a score of {last.score}.")
        except ClientError as error:
            playing -= 1
            if not playing:
                raise
            # With no server there, one message is enough.
            if client or not isinstance(error, Unreachable):
                report(f"{name}: {error}")

    await asyncio.gather(*(run(name, act) for name, act in bots.items()))

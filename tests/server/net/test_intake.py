"""Real sockets, since the point is what the kernel notes about them."""

import asyncio
import select
import socket
import struct
import sys
import time

import pytest

from tests.server.running import eventually
from vimp_host.server.net.intake import _SO_TIMESTAMPNS, Intake, borrow

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has an intake")


class Line(asyncio.Protocol):
    """The server's end of a connection, and the client's socket."""

    def __init__(self):
        self.intake = Intake(time.perf_counter)
        self.by_loop, self.by_intake, self.is_lost = b"", [], False

    def connection_made(self, transport):
        self.transport, self.socket = transport, borrow(transport)

    def data_received(self, data):
        self.by_loop += data

    def connection_lost(self, exc):
        self.is_lost = True

    def take(self):
        self.intake.take(self.socket, self.transport, lambda *read: self.by_intake.append(read))

    def arrive(self, data):
        self.client.sendall(data)
        self.wait()

    def wait(self):
        assert select.select([self.socket], [], [], 10)[0]


@pytest.fixture
async def line():
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as client,
    ):
        loop = asyncio.get_running_loop()
        _, line = await loop.connect_accepted_socket(Line, listener.accept()[0])
        line.client = client
        # Linux starts to take notes a moment after the first socket asks for them.
        while not (line.arrive(b"x") or line.socket.recvmsg(1, 64)[1]):
            pass
        line.intake.start()
        line.take()
        yield line
        line.intake.stop()
        line.transport.abort()
        await eventually(lambda: line.is_lost)


async def test_data_waits_to_be_read_and_keeps_its_time_of_arrival(line):
    before = time.perf_counter()
    line.arrive(b"key")
    after = time.perf_counter()
    await asyncio.sleep(0.03)
    assert not line.by_intake and not line.by_loop
    line.intake.read()
    [(data, stamp)] = line.by_intake
    assert data == b"key"
    assert before - 0.01 < stamp < after + 0.01


@pytest.mark.parametrize("jump", [-3600, 3600])
async def test_a_jump_in_the_time_of_day_does_not_move_a_stamp(line, monkeypatch, jump):
    line.arrive(b"key")
    now, before = time.time(), time.perf_counter()
    monkeypatch.setattr("time.time", lambda: now + jump)
    line.intake.read()
    assert before <= line.by_intake[0][1] <= time.perf_counter()


async def test_a_flood_goes_back_to_the_event_loop_whole_and_in_order(line):
    flood = bytes(range(250)) * 40
    line.arrive(flood)
    line.intake.read()
    [(start, _)] = line.by_intake
    await eventually(lambda: start + line.by_loop == flood)


@pytest.mark.parametrize("resets", [False, True])
async def test_the_end_of_a_connection_reaches_its_protocol(line, resets):
    line.client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
    line.client.close()
    line.wait()
    line.intake.read()
    await eventually(lambda: line.is_lost)
    assert not line.by_intake


async def test_a_socket_whose_data_is_not_dated_stays_with_the_event_loop(line):
    line.socket.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 0)
    line.arrive(b"first")
    line.intake.read()
    line.take()
    line.arrive(b"second")
    await eventually(lambda: line.by_loop == b"second")
    assert [data for data, _ in line.by_intake] == [b"first"]


async def test_once_it_stops_the_event_loop_reads_again(line):
    line.arrive(b"waiting")
    line.intake.stop()
    line.take()
    await eventually(lambda: line.by_loop == b"waiting")


async def test_dropping_a_borrowed_socket_leaves_the_connection_open(line):
    borrow(line.transport)
    line.transport.write(b"still here")
    assert line.client.recv(100) == b"still here"

from tests.web.page.scripted import MAP
from vimp_host.wire.codes import CLOSE_REASONS, CloseCode

STANDING = {"pawn": [(0, [64, 64, 0])]}


def socket_urls(host):
    return host.page.evaluate("sockets.map((socket) => socket.url)")


def test_the_handshake_answers_each_stage(host):
    host.visit()
    host.greet()
    host.page.fill("input[name=name]", " Ann ")
    host.page.click("#auth-enter")
    host.admit()
    assert host.received() == [
        [0, {"extended": True}],
        [1, {"name": "Ann", "token": "guest"}],
        [2, None],
        [3, None],
        [4, None],
    ]


def test_each_message_says_when_it_was_sent(host):
    host.join()
    host.received()
    for ping in 1, 2:
        host.send(10, ping)
        host.advance(20)
    first, second = host.page.evaluate("sockets.at(-1).sent")
    assert second == [8, 2, first[2] + 20]


def test_somebody_who_outwaits_the_host_at_the_form_still_joins_with_one_press(host):
    host.visit()
    host.greet()
    host.close(CloseCode.HANDSHAKE_TIMEOUT)
    host.page.fill("input[name=name]", "Ann")
    with host.page.expect_event("load"):
        host.page.click("#auth-enter")
    host.accept()
    host.greet()
    host.admit()
    assert host.received(1) == [{"name": "Ann", "token": "guest"}]


def test_every_close_code_ends_with_a_reason_and_a_way_back(host):
    host.visit()
    codes = [int(code) for code in CloseCode] + [1006, 4321]
    reasons = host.page.evaluate(
        """async (codes) => {
          const { Connection } = await import('/web/sdk/connection.js');
          return codes.map((code) => {
            let given;
            new Connection(new URL('ws://localhost/game'), { ended: (_, reason) => (given = reason) });
            sockets.at(-1).onopen();
            sockets.pop().onclose({ code, reason: '' });
            return given;
          });
        }""",
        codes,
    )
    assert reasons[:-2] == [CLOSE_REASONS[code] for code in CloseCode]
    assert "lost" in reasons[-2] and "4321" in reasons[-1]
    host.close(CloseCode.BANNED, "Banned until <b>noon</b>.")
    assert host.texts(".ended p") == ["Banned until <b>noon</b>."]
    assert host.texts(".ended a") == ["Back to the lobby"]


def test_a_notice_sent_before_the_close_stays_as_the_reason(host):
    host.visit()
    host.greet()
    host.send(8, [6, [12]])
    host.close(CloseCode.ROOM_FULL)
    assert "12" in host.texts(".ended p")[0]


def test_a_tab_whose_timers_fire_once_a_minute_answers_every_ping_and_keeps_its_socket(host):
    host.join()
    host.play(STANDING)
    for minute in range(10):
        host.send(10, minute)
        assert host.received(8) == [minute]
        host.page.clock.fast_forward(60_000)
    host.play(STANDING)
    assert len(socket_urls(host)) == 1


def test_three_seconds_of_silence_resumes_the_seat_and_sends_held_keys_again(host):
    host.join()
    host.play(STANDING)
    host.page.keyboard.down("KeyW")
    host.advance(2400)
    assert len(socket_urls(host)) == 1
    host.advance(1200)
    assert socket_urls(host)[1:] == [f"ws://{host.address}/game?room=abc&resume=1"]
    assert host.page.evaluate("sockets[0].closedWith") == 4999
    assert host.texts(".waiting") == ["Reconnecting…"]
    host.accept(2)
    assert host.received() == [[9, {"v": 1, "gameId": "0", "resumeKey": "key", "token": "guest", "heard": 0}]]
    host.send(20, {"ok": True})
    host.send(17, 0)
    host.send(3, {**MAP, "resume": True})
    assert host.received(3) == []
    host.send(17, 1)
    assert host.keys() == ["down:up"]
    assert host.texts(".waiting") == []


def test_resuming_is_tried_for_fifteen_seconds(host):
    host.join()
    for _ in range(16):
        assert host.texts(".ended") == []
        host.close(1006)
        host.page.clock.fast_forward(1000)
    assert host.texts(".ended p") == ["The connection to the server was lost."]
    assert host.texts(".ended a") == ["Join again", "Back to the lobby"]


def test_a_moved_room_is_followed_and_a_refusal_is_final(host):
    host.join()
    host.send(21, {"moved": "ws://localhost/other/game?room=abc"})
    host.close(CloseCode.STALE_HOST)
    assert socket_urls(host)[-1] == "ws://localhost/other/game?room=abc&resume=1"
    host.accept(2)
    host.send(20, {"ok": False, "reason": "unknown"})
    host.until("document.querySelector('.ended') !== null")
    assert host.texts(".ended p") == [CLOSE_REASONS[CloseCode.RESUME_REFUSED]]
    way_back = host.page.get_attribute(".ended .primary", "href")
    assert way_back == "http://localhost/other/play?room=abc#token=guest"


def test_a_dev_restart_shows_the_traceback_then_rejoins_with_the_same_name_and_team(host):
    def restart():
        host.close(CloseCode.RESTARTING)
        with host.page.expect_navigation(), host.page.expect_event("load"):
            host.advance(300)
        host.accept()

    host.join()
    host.send(9, {"key": "localstorageNameReplace", "value": "Ann#1"})
    restart()
    host.send(21, {"error": "NameError: <oops>"})
    assert host.texts("#traceback pre") == ["NameError: <oops>"]
    host.page.get_by_role("button", name="Dismiss").click()
    host.send(21, {"error": "NameError: <oops>"})
    assert host.page.is_hidden("#traceback") and host.page.is_hidden(".spinner")
    host.page.get_by_role("button", name="Show the error").click()
    assert host.page.is_visible("#traceback")
    restart()
    host.greet()
    host.admit()
    host.send(16, {"name": "teamChange"})
    sent = host.received()
    assert [1, {"name": "Ann#1", "resumeKey": "key", "token": "guest"}] in sent
    assert sent[-1] == [7, ["teamChange", "red"]]
    assert host.page.evaluate("localStorage.nick") == "Ann#1"


def test_dev_s_warnings_show_until_they_are_dismissed_and_again_when_they_change(host):
    host.join()
    host.send(21, {"warnings": ["game.py:3: <b>"]})
    assert host.texts("#warnings pre") == ["game.py:3: <b>"]
    host.page.get_by_role("button", name="Dismiss").click()
    host.send(21, {"warnings": ["game.py:3: <b>"]})
    assert host.page.is_hidden("#warnings")
    host.send(21, {"warnings": ["game.py:3: <b>", "game.py:9: more"]})
    assert host.page.is_visible("#warnings")


def test_a_slow_device_rests_between_frames_only_while_snapshots_are_backed_up(js):
    drawn = js(
        """async () => {
          const { Pace } = await import('/vimp_host/web/pace.js');
          return [[70, 300], [70, 30], [16, 300]].map(([frameTime, age]) => {
            const pace = new Pace();
            [20, age].forEach((sample) => pace.noteSnapshot(sample));
            return [0, 1, 2, 3].map((frame) => pace.mayDraw(frame * frameTime));
          });
        }"""
    )
    assert drawn == [[True, False, True, False], [True] * 4, [True] * 4]

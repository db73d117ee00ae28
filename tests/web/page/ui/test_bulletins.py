"""Word from whoever runs the server."""

COLORS = "(parts) => parts.map((part) => getComputedStyle(part).color)"
BACKGROUNDS = "(lines) => lines.map((line) => getComputedStyle(line).backgroundColor)"


def test_an_announcement_is_a_banner_for_a_while_and_its_chat_line_differs_from_the_rest(host):
    host.join()
    host.send(21, {"announcement": "Back at <b>noon</b>"})
    for line in ("Ann hit Bob", "Back at <b>noon</b>"):
        host.send(15, [line])
    assert host.texts("#bulletins p") == ["Announcement Back at <b>noon</b>"]
    assert len(set(host.page.locator("#chat .line").evaluate_all(BACKGROUNDS))) == 2
    host.page.clock.fast_forward(15000)
    assert host.texts("#bulletins p") == []


def test_a_shutdown_notice_counts_down_and_stays_until_the_move_which_is_then_told(host):
    host.join()
    host.send(21, {"shutdown": {"seconds": 60, "moves": False, "match": "ends"}})
    host.page.clock.fast_forward(40000)
    assert host.texts("#bulletins p") == ["Server stopping This match ends within 20 s, and is saved."]
    host.send(21, {"shutdown": {"seconds": 19.5, "moves": True, "match": "continues"}})
    host.advance(600)
    notice = ["Server update This room moves within 19 s. Stay, and the match goes on."]
    assert host.texts("#bulletins p") == notice
    assert len(set(host.page.locator(".shutdown, .shutdown *").evaluate_all(COLORS))) == 1

    def resume(count):
        host.accept(count)
        host.send(20, {"ok": True})
        host.send(19, {"gameId": "0", "resumeKey": "next"})

    host.close(1006)
    resume(2)
    assert host.texts("#bulletins p") == notice
    host.send(21, {"moved": f"ws://{host.address}/game?room=pawns.1234"})
    host.close(4000)
    resume(3)
    assert host.texts("#bulletins p") == ["Moved This room is now on another server."]
    assert host.page.evaluate("location.search") == "?room=pawns.1234"
    host.page.clock.fast_forward(15000)
    assert host.texts("#bulletins p") == []


def test_the_countdown_goes_when_the_room_closes_and_the_ways_back_lead_to_a_host_that_stays(host):
    host.join()
    host.send(21, {"shutdown": {"seconds": 5, "moves": False, "match": "ended"}})
    assert host.texts("#bulletins p") == ["Server stopping This room closes within 5 s."]
    host.send(21, {"elsewhere": "http://localhost/other"})
    host.close(1001)
    host.until("document.querySelector('.ended') !== null")
    assert host.texts("#bulletins p") == []
    assert host.page.locator(".ended a").evaluate_all("(links) => links.map(({href}) => href)") == [
        "http://localhost/other/play?room=abc#token=guest",
        "http://localhost/other/#token=guest",
    ]

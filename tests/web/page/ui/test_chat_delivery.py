"""Chat over a broken link."""

from tests.web.page.scripted import MAP


def say(host, *lines):
    for line in lines:
        host.page.keyboard.press("KeyC")
        host.page.keyboard.insert_text(line)
        host.page.keyboard.press("Enter")


def resume(host, socket, **counts):
    """Returns the page's request."""
    host.accept(socket)
    (request,) = host.received(9)
    host.send(20, {"ok": True, **counts})
    host.send(19, {"gameId": "0", "resumeKey": "next"})
    return request


def test_lines_that_the_link_swallowed_and_lines_typed_meanwhile_are_sent_once_in_order(host):
    host.join()
    say(host, "arrived", "swallowed")
    host.close(1006)
    host.page.click("#chat-button")
    host.page.get_by_label("Chat message").fill("meanwhile")
    host.page.get_by_role("button", name="Send").click()
    assert (host.texts(".waiting"), host.texts(".unsent")) == (["Reconnecting…"], ["meanwhile (sending…)"])
    resume(host, 2, heard=0, said=1)
    assert (host.received(6), host.texts(".unsent")) == (["swallowed", "meanwhile"], [])
    host.close(1006)
    resume(host, 3, heard=0, said=3)
    assert host.received(6) == []


def test_the_page_says_how_many_lines_it_has_heard_counting_as_the_host_does(host):
    host.join()
    for line in (["one", "Bo", 1], "unknown:7"):
        host.send(15, line)
    host.close(1006)
    assert resume(host, 2, heard=40, said=0)["heard"] == 2
    host.send(15, ["missed", "Bo", 1])
    host.close(1006)
    assert resume(host, 3, heard=41, said=0)["heard"] == 41


def test_a_host_that_does_not_count_gets_only_what_was_never_sent(host):
    host.join()
    say(host, "before")
    host.close(1006)
    say(host, "meanwhile")
    resume(host, 2)
    assert host.received(6) == ["meanwhile"]


def test_a_long_backlog_keeps_within_the_flood_limit(host):
    host.join()
    host.close(1006)
    say(host, *"abcde")
    resume(host, 2, heard=0, said=0)
    say(host, "f")
    assert host.received(6) == [*"abcd"]
    host.advance(2200)
    assert host.received(6) == [*"ef"]


def test_chat_and_votes_wait_for_a_map_that_changed_during_the_break(host):
    host.join()
    host.send(16, {"name": "teamChange", "values": ["red", "blue"]})
    host.close(1006)
    host.page.click(".vote-list button >> nth=1")
    say(host, "meanwhile")
    host.accept(2)
    host.send(20, {"ok": True, "heard": 0, "said": 0})
    host.send(8, [2])
    host.send(3, MAP)
    host.send(19, {"gameId": "0", "resumeKey": "next"})
    assert [port for port, _ in host.received()] == [9, 3]
    host.send(8)
    assert host.received() == [[7, ["teamChange", "blue"]], [6, "meanwhile"]]


def test_a_line_typed_during_the_break_outlasts_an_impatient_reload(host):
    host.join()
    host.close(1006)
    say(host, "meanwhile")
    host.page.reload()
    host.accept()
    host.greet()
    host.admit()
    assert host.received()[-2:] == [[4, None], [6, "meanwhile"]]

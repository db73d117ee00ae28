"""The results screen, which says what the host says."""

from playwright.sync_api import expect

from tests.web.page.scripted import ANN


def row(name, id=None, **more):
    usual = {"team": "red", "score": 0, "rank": 1, "tieBreakers": [], "outcome": "loser", "headline": ""}
    return usual | {"name": name, "id": id, "bot": False, "left": False} | more


def results(*rows, seconds=9, headline="Bo wins", teams=False):
    return {
        "results": {"rows": rows, "rematch": [], "seconds": seconds, "headline": headline, "teams": teams}
    }


def table(host):
    rows = host.page.locator(".results tbody tr").all()
    return [[text for text in line.locator("th, td").all_text_contents() if text] for line in rows]


def test_teams_stand_together_under_the_hosts_headlines_with_each_rating_or_the_reason_for_none(host):
    host.join({"modules": {"panel": {"scoreLabel": "Rounds"}}})
    won = {"outcome": "winner", "score": 3, "tieBreakers": [7], "headline": "You won!"}
    rows = [row("Ann", 0, **won), row("<i>Cy</i>", **won, left=True), row("Bo", 1, team="blue", score=1)]
    ratings = [{"rating": 1512.34, "change": 12.34}, None, {"why": "Joined after half time"}]
    host.send(21, {"ratings": {"saved": False, "rows": ratings}})
    host.send(21, results(*rows, headline="Red wins 3-1", teams=True))
    assert host.texts(".results h2") == ["You won! Red wins 3-1"]
    assert host.texts(".results thead th") == ["Team", "Rounds", "Rating"]
    assert table(host) == [
        ["RedWinner", "3"],
        ["Ann", "1512+12.3"],
        ["<i>Cy</i>left", "—"],
        ["Blue", "1"],
        ["BoNot rated: joined after half time", "—"],
    ]
    for news, status in [
        ({}, "Saving the result…"),
        ({"saved": True}, "Result and ratings saved."),
        ({"failed": True}, "The result could not be saved."),
        ({"unrated": "Private rooms are not rated."}, "Private rooms are not rated."),
    ]:
        host.send(21, {"ratings": {"saved": False, "rows": ratings} | news})
        assert host.texts(".results > .note") == [status]

    host.send(21, {"results": None})
    host.send(21, results(row("Ann", 0)))
    assert host.texts(".results > .note") == []


def test_each_kind_of_game_gets_the_columns_that_mean_something(host):
    def shown(info, *rows):
        host.join({"info": info})
        host.send(21, results(*rows, headline="The team fell in wave 2"))
        return table(host)

    scores = [("Ann", 9, []), ("Bo", 5, [4, 2]), ("Cy", 5, [4, 1])]
    tied = [row(name, score=s, tieBreakers=t, rank=rank) for rank, (name, s, t) in enumerate(scores, 1)]
    assert shown({}, *tied) == [["1", "Ann", "9"], ["2", "Bo", "5(4, 2)"], ["3", "Cy", "5(4, 1)"]]
    assert shown({"losers_not_ranked": True}, row("Ann", outcome="winner"), row("Bo")) == [
        ["Winner", "Ann", "0"],
        ["Loser", "Bo", "0"],
    ]
    assert shown({"is_coop": True}, row("Ann", 0, outcome="finished", score=70)) == [["Ann", "70"]]
    assert host.texts(".results h2") == ["The team fell in wave 2 "]


def test_long_results_open_at_your_own_row_and_work_by_keyboard(host):
    host.join()
    keyboard = host.page.keyboard
    keyboard.down("Space")
    host.send(21, results(*(row(f"P{id}", id, headline="You came 30th") for id in reversed(range(30)))))
    keyboard.up("Space")
    for part in (".results tr.you", "text=You came 30th", "text=Rematch"):
        expect(host.page.locator(part)).to_be_in_viewport()
    assert [keyboard.press("Tab") or host.focused() for _ in range(4)] == [
        "Close",
        "Standings",
        "Lobby",
        "Rematch",
    ]
    keyboard.press("Space")
    assert host.received(11) == [["rematch"]]

    keyboard.press("Escape")
    assert host.page.is_hidden(".results")
    keyboard.press("F2")
    keyboard.press("Enter")
    assert host.focused().startswith("You came 30th")
    host.send(21, {"results": None})
    keyboard.press("ArrowUp")
    assert host.keys() == ["down:up", "up:up"]


def test_your_own_row_stays_in_sight_when_something_takes_room_from_the_rows(host):
    host.join()
    host.send(21, results(*(row(f"P{id}", id) for id in reversed(range(30)))))
    host.send(21, {"ratings": {"saved": True, "unrated": "Not rated, because of many things. " * 6}})
    expect(host.page.locator(".results tr.you")).to_be_in_viewport(ratio=0.9)


def test_a_match_that_was_cut_short_gets_a_passing_line_and_the_button(host):
    host.join()
    host.send(21, {"results": None})
    host.send(21, results(row("Ann", 0), seconds=None))
    host.send(21, {"ratings": {"saved": True, "rows": [None], "unrated": "The host cut it short."}})
    assert host.texts("#toast") == ["Last match: Bo wins. The host cut it short."]
    assert host.page.is_hidden(".results")
    host.page.clock.fast_forward(7000)
    host.send(21, {"roster": [ANN]})
    assert host.texts("#toast") == []

    host.page.click("#results-button")
    assert host.texts(".results .actions") == [] and host.page.is_visible(".results")
    host.send(21, results(row("Ann", 0, score=1), seconds=None))
    host.send(21, {"ratings": {"saved": True, "rows": [{"rating": 1490, "change": -10}]}})
    assert host.texts("#toast") == ["Last match: Bo wins. Your rating: 1490 (-10)."]
    assert host.page.is_hidden(".results")


def test_a_newcomer_is_not_told_of_an_old_match_and_chooses_a_team_before_seeing_results(host):
    host.join()
    host.send(21, results(row("Bo", 1), seconds=None))
    assert host.texts("#toast") == []
    host.send(16, {"name": "teamChange", "values": ["red", "blue"]})
    host.send(21, results(row("Bo", 1)))
    assert host.page.is_hidden(".results")
    host.page.click(".vote-choice >> text=Blue")
    assert host.page.is_visible(".results")


def test_results_leave_the_keyboard_with_somebody_who_is_typing(host):
    host.join()
    host.page.keyboard.type("cgood")
    host.send(21, results(row("Ann", 0)))
    host.page.keyboard.type(" game\n")
    assert host.received(6) == ["good game"] and host.page.is_visible(".results")


def test_no_next_match_is_promised_while_the_server_counts_down(host):
    host.join()
    host.send(21, results(row("Ann", 0)))
    assert host.texts(".results .next")
    host.send(21, {"shutdown": {"seconds": 5, "moves": False, "match": "ended"}})
    assert not host.texts(".results .next")

TEMPLATES = {
    "poll": ["{0} asks about {1}", ["Yes", "No"]],
    "@bots": ["{0} suggests {1} bots {2}", ["Yes", "No"]],
    "handicap": ["Who gets a head start?"],
    "mapChangeBySystem": ["Next map"],
}
CONFIG = {"modules": {"vote": {"params": {"templates": TEMPLATES}}}, "teamLooks": {"red": {"label": "Ruby"}}}


def poll(counts, voters=(0, 1), seconds=10):
    question = {"name": "poll", "params": ["Bo", "tea"], "options": ["Yes", "No"]}
    return {"votes": [question | {"counts": counts, "voters": voters, "seconds": seconds}]}


def test_a_vote_shows_its_tally_before_and_after_an_answer_which_can_be_changed(host):
    host.join(CONFIG)
    host.send(16, {"name": "poll", "params": ["Bo", "tea"]})
    host.send(21, poll([1, 0]))
    assert host.texts(".vote-choice b") == ["1", "0"] and host.texts(".tally") == []

    host.page.hover(".vote-choice >> text=No")
    host.page.mouse.down()
    host.send(21, poll([2, 0], seconds=9))
    host.page.mouse.up()
    host.send(21, poll([2, 1], seconds=8))
    assert host.texts(".tally > *") == ["Bo asks about tea", "8 s", "Yes: 2 · No: 1"]
    assert host.page.is_hidden("#vote")

    host.page.click(".tally")
    assert host.texts(".vote-choice[aria-pressed=true] span") == ["No"]
    host.page.keyboard.press("Digit1")
    assert host.received(7) == [["poll", "No"], ["poll", "Yes"]]
    host.page.click(".tally")
    host.send(21, {"votes": []})
    assert host.texts("#vote, .tally") == []


def test_after_a_reload_a_vote_opens_from_the_menu_but_only_a_voter_can_answer(host):
    host.join(CONFIG)
    for voters, sent in [([0], [["poll", "No"]]), ([1], [])]:
        host.send(21, poll([1, 0], voters))
        for key in ("KeyM", "Digit1", "Digit2"):
            host.page.keyboard.press(key)
        assert host.received(7) == sent
    assert host.page.locator(".vote-choice:disabled").count() == 2


def test_votes_name_teams_as_players_see_them(host):
    host.join(CONFIG)
    for question, texts in [
        ({"name": "@bots", "params": ["red", "3", "red"]}, ["red suggests 3 bots (Ruby)", "Yes", "No"]),
        ({"name": "@bots", "params": ["Bo", "3", ""]}, ["Bo suggests 3 bots", "Yes", "No"]),
        ({"name": "poll", "params": ["Ann", "red"]}, ["Ann asks about Ruby", "Yes", "No"]),
        ({"name": "handicap", "values": ["red", "nobody"]}, ["Who gets a head start?", "Ruby", "nobody"]),
        ({"name": "mapChangeBySystem", "values": ["red"]}, ["Next map", "red"]),
    ]:
        host.send(16, question)
        assert host.texts(".vote-title > :first-child, .vote-choice span") == texts
        host.page.keyboard.press("Escape")

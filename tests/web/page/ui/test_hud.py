def test_the_auth_form_checks_converts_and_explains_its_fields(host):
    host.visit()
    host.greet(
        {"info": {"is_beta": True, "game_interface_width": {"min": 740}}},
        [
            {"name": "wait", "value": 5000, "options": {"control": "range", "unit": "s", "max": 9}},
            {"name": "model", "value": "x", "options": {"control": "select", "options": ["only"]}},
            {"name": "size", "value": 2, "options": {"control": "segmented", "options": [1, 2]}},
            {"name": "hat", "value": True, "options": {"control": "toggle"}},
            {"name": "tag", "value": "ab1", "options": {"regExp": "[a-z]+"}},
            {"name": "odd", "value": "any", "options": {"regExp": "("}},
            {"name": "secret", "value": "s", "options": {"hidden": True}},
        ],
    )
    assert host.texts(".badge") == ["Beta"]
    assert "740" in host.texts(".width-hint")[0]
    assert "SpaceFire" in host.texts(".help-keys")
    host.page.fill("[name=wait]", "10")
    host.page.click("#auth-enter")
    assert host.texts("#auth-error p") == [
        "Name is required.",
        "wait must be at most 9.",
        "tag: invalid format.",
    ]
    for name, value in {"name": "?", "wait": "7", "tag": "ab"}.items():
        host.page.fill(f"[name={name}]", value)
    host.page.click("#auth-enter")
    expected = {
        "wait": 7000,
        "model": "only",
        "size": 2,
        "hat": True,
        "tag": "ab",
        "odd": "any",
        "secret": "s",
    }
    assert host.received(1) == [{"name": "?", **expected, "token": "guest"}]
    host.send(2, [{"name": "name", "error": "not valid"}])
    assert "at least one letter" in host.texts("#auth-error p")[0]
    assert host.page.is_enabled("#auth-enter")


def test_chat_fills_texts_keeps_markup_as_text_and_lets_lines_fade(host):
    host.join({"modules": {"chat": {"params": {"messages": {"s": [None, "", "Go {0}! {1}"]}}}}})
    for line in ["s:1:red", "s:2:red", "m:0:a%3A%2Cb%252C", "z:9", ["<i>hi</i>", "<b>Bo</b>", 2], ["Plain"]]:
        host.send(15, line)
    assert host.texts("#chat .line") == [
        "Go Red! {1}",
        "Current map: a:,b%2C",
        "<b>Bo</b>: <i>hi</i>",
        "Plain",
    ]
    host.send(15, ["five"])
    host.send(15, ["six"])
    assert len(host.texts("#chat .line")) == 5
    host.page.clock.fast_forward(15_000)
    assert host.texts("#chat .line") == []
    host.page.click("#chat-button")
    assert len(host.texts("#chat .line")) == 6


def test_the_panel_shows_each_kind_of_cell(host):
    kinds = {"time": "time", "health": "bar", "gold": "value", "gun": "weapon", "bomb": "weapon"}
    keys = {"t": "time", "h": "health", "g": "gold", "w1": "gun", "w2": "bomb", "wa": "activeWeapon"}
    fields = [{"name": name, "elem": name, "type": kind, "blocks": 10} for name, kind in kinds.items()]
    host.join({"modules": {"panel": {"keys": keys, "fields": fields}}})
    host.send(13, ["t:65", "h:20", "g:7", "w1:30", "w2:2", "wa:w2"])
    assert host.texts(".panel-number") == ["1:05", "20", "7", "30", "2"]
    assert host.page.locator("#health.low .full").count() == 2
    assert host.texts(".panel .active .panel-label") == ["Bomb"]
    host.send(13, ["g", "wa:w1"])
    assert host.texts(".panel-number") == ["1:05", "20", "30", "2"]
    assert host.texts(".panel .active .panel-label") == ["Gun"]


def test_the_scoreboard_shows_while_tab_is_held_sorted_by_config_or_by_click(host):
    params = {
        "columns": ["Name", "Score", "Deaths"],
        "heads": {"1": "reds"},
        "bodies": {"1": "reds", "3": "others"},
        "sortList": {"reds": [[1, True], [2, False]]},
    }
    host.join({"modules": {"stat": {"params": params}}})
    rows = [
        ["0", 1, ["Ann", 9, 3]],
        ["1", 1, ["Cy<br>", 10, 0]],
        ["2", 1, ["Bo", 9, 1]],
        ["3", 3, ["Di", 0, 0]],
    ]
    host.send(14, [rows, [[1, [3, 28, 4]]], True])
    host.send(14, [[["3", 3, None]], []])
    host.page.keyboard.down("Tab")
    assert host.texts("#stat tbody td:first-child") == ["Cy<br>", "Bo", "Ann"]
    assert host.texts(".stat-head td") == ["Red · 3", "28", "4"]
    assert host.texts(".is-self td")[0] == "Ann"
    host.page.click("th:text('Name')")
    assert host.texts("#stat tbody td:first-child") == ["Ann", "Bo", "Cy<br>"]
    host.page.keyboard.up("Tab")
    assert host.page.is_hidden("#stat")


def test_the_leaderboard_always_has_a_row_for_the_player(host):
    host.join({"modules": {"stat": {"params": {"mode": "leaderboard", "limit": 2}}}})
    top = [{"place": 1, "nick": "Bo", "score": 9}, {"place": 2, "nick": "Cy", "score": 8}]
    own = {
        "day": {"place": 7, "score": 1},
        "month": {"place": None, "score": 0},
        "all": {"place": 1, "score": 5},
    }
    boards = {"day": top, "month": [], "all": [{"place": 1, "nick": "ANN", "score": 5}]}
    host.send(18, {"boards": boards, "self": {"0": own}})
    host.page.click("#scores-button")
    assert host.texts(".stat-row") == ["1Bo9", "7Ann1"]
    host.page.click("text=This month")
    assert host.texts(".stat-row") == ["—Ann0"]
    host.page.click("text=All time")
    assert host.texts(".stat-row") == host.texts(".stat-row.is-self") == ["1ANN5"]


def test_the_menu_asks_for_its_list_and_pages_through_it(host):
    host.join({"modules": {"vote": {"params": {"menu": [["mapChange", ["Map", "maps"]]]}}}})
    host.page.keyboard.press("KeyM")
    host.page.keyboard.press("Digit1")
    assert host.received(7) == ["maps"]
    host.send(16, [f"m{number}" for number in range(9)])
    assert len(host.texts(".vote-list span")) == 7
    host.page.keyboard.press("Digit9")
    assert host.texts(".vote-list span") == ["m7", "m8"]
    host.page.keyboard.press("Digit3")
    host.page.click(".vote-list >> text=m8")
    assert host.received(7) == [["mapChange", "m8"]]
    assert host.page.is_hidden("#vote")


def test_votes_count_down_and_wait_for_each_other(host):
    templates = {"poll": ["{0} asks", ["Yes", "No"]], "@changeHost": ["New host?", ["Yes", "No"]]}
    host.join({"modules": {"vote": {"params": {"templates": templates}}}})
    for message in [{"name": "unknown"}, {"name": "teamChange"}, {"name": "poll", "params": ["Bo"]}]:
        host.send(16, message)
    host.page.clock.fast_forward(4000)
    host.send(16, {"name": "@changeHost"})
    assert host.texts(".vote-title span") == ["Bo asks", "6 s"]
    host.page.clock.fast_forward(6000)
    assert host.texts(".vote-title span")[0] == "New host?"
    host.page.keyboard.press("Digit2")
    assert host.texts(".vote-title span") == ["Side?"]
    assert host.received(7) == ["teams", ["@changeHost", "No"], "teams"]


def test_a_game_message_passes_and_a_technical_one_stops_input(host):
    host.join({"gameInform": {"list": ["{0} wins"]}, "teamLooks": {"red": {"label": "Ruby"}}})
    host.send(7, [0, ["red"]])
    assert host.texts("#game-informer") == ["Ruby wins"]
    host.page.clock.fast_forward(3000)
    assert host.texts("#game-informer") == []
    host.send(8, [2])
    host.page.keyboard.press("Space")
    host.send(8)
    assert host.keys() == []


def test_rival_teams_scores_show_in_the_panel(host):
    host.join()
    host.send(21, {"scores": {"red": 2, "blue": 1}})
    assert host.texts(".panel-scores .panel-number") == ["2", "1"]


def test_a_rematch_takes_away_the_vote_on_the_next_map(host):
    host.join({"modules": {"vote": {"params": {"templates": {"mapChangeBySystem": ["Next map"]}}}}})
    host.send(16, {"name": "mapChangeBySystem", "values": ["a", "b"]})
    host.send(21, {"results": None})
    host.send(21, {"results": {"rows": [], "rematch": [], "seconds": 9}})
    assert host.page.is_visible("#vote")
    host.send(21, {"results": None})
    assert host.page.is_hidden("#vote")


def test_a_game_with_no_help_of_its_own_is_described_on_the_form(host):
    host.visit()
    host.greet({"info": {"description": "Catch <b>coins</b>."}}, [])
    assert host.texts("#auth .help-text") == ["Catch <b>coins</b>."]

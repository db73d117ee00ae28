"""The page in a room of 200."""

from tests.web.page.scripted import ANN

PEOPLE = [ANN | {"id": id, "name": f"P{id}"} for id in range(200)]
STAT = {
    "modules": {"stat": {"params": {"columns": ["Name", "Score"], "sortList": {"stat-red": [[1, True]]}}}}
}


def test_changes_to_the_roster_keep_people_before_bots(host):
    host.join()
    host.send(21, {"roster": [*PEOPLE[:3], PEOPLE[3] | {"bot": True}]})
    host.send(21, {"rosterChanges": {"rows": [PEOPLE[1] | {"name": "Eve"}, PEOPLE[9]], "gone": [2]}})
    names = host.page.evaluate("[...vimp.game.players.values()].map(({name}) => name)")
    assert names == ["P0", "Eve", "P9", "P3"]
    host.page.get_by_role("button", name="Room").click()
    assert host.texts("dialog li .name") == names[:3]


def test_a_long_scoreboard_keeps_ones_own_row_in_sight_and_is_seldom_rebuilt(host):
    host.join(STAT)
    host.send(14, [[[str(it["id"]), 1, [it["name"], it["id"]]] for it in PEOPLE], [], True])
    host.page.get_by_role("button", name="Scores").click()
    own, board = (host.page.locator(name).bounding_box() for name in (".stat .is-self", ".stat"))
    assert board["y"] < own["y"] <= board["y"] + board["height"] - own["height"]

    host.page.evaluate("""() => {
      window.builds = 0;
      const board = document.querySelector('.stat');
      new MutationObserver((records) => (builds += records.length)).observe(board, {childList: true});
      board.scrollTop = 900;
    }""")
    for score in range(500, 510):
        host.send(14, [[["7", 1, ["P7", score]]], []])
    host.advance(500)
    assert host.texts(".stat tbody tr")[0] == "P7509"
    assert host.page.evaluate("[builds, document.querySelector('.stat').scrollTop]") == [1, 900]

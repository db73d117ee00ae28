"""What the Room menu shows as time passes."""

from playwright.sync_api import expect


def open_menu(host, **news):
    host.join()
    host.send(21, {"host": 0, "map": "oval", "maps": ["oval", "hill"], "bots": 2, **news})
    host.page.get_by_role("button", name="Room", exact=True).click()


def test_the_boxes_go_back_to_the_truth_when_the_room_grants_less(host):
    open_menu(host)
    bots, map = host.page.get_by_label("Bots"), host.page.get_by_label("Map")
    map.select_option("hill")
    for wish in ("99", "-1", "30"):
        bots.fill(wish)
        bots.press("Enter")
    assert host.received(11) == [["map", "hill"], ["bots", 99], ["bots", 30]]
    host.advance(1000)
    assert (bots.input_value(), map.input_value()) == ("2", "oval")
    host.send(21, {"bots": 7})
    assert bots.input_value() == "7"
    bots.fill("1")
    host.send(21, {"bots": 6})
    assert bots.input_value() == "1", "news must not overwrite what is being typed"


def test_copied_goes_away_and_an_unrated_room_says_so(host):
    open_menu(host, unrated="Private rooms are not rated.")
    expect(host.page.locator("dialog.room")).to_contain_text("Private rooms are not rated.")
    copy = host.page.locator("dialog.room [name=Copy]")
    copy.click()
    expect(copy).to_have_text("Copied")
    host.advance(2000)
    assert copy.text_content() == "Copy"

from tests.web.page.scripted import CONFIG
from vimp_host.room.members.auth import NAME_FIELD
from vimp_host.room.text import is_valid_name
from vimp_host.settings.derived import client_defaults
from vimp_host.settings.layers import deep_merge


def open_form(host):
    host.visit()
    host.send(0, deep_merge(client_defaults(), CONFIG))
    host.send(1, {"params": [NAME_FIELD]})
    host.received()


def submit(host, name):
    host.page.fill("input[name=name]", "")
    host.page.keyboard.insert_text(name)
    host.page.keyboard.press("Enter")
    return [form["name"] for form in host.received(1)]


def test_real_names_go_to_the_host_whole_and_without_outer_spaces(host):
    open_form(host)
    for name in ("李", "O'Neil", "Jean-Luc", "山田\u3000太郎", "🐍" * 15, "e\u0301" * 15):
        assert submit(host, f"\u3000{name} ") == [name] and is_valid_name(name)
        host.send(2, [{"name": "token", "error": "Try again."}])


def test_a_refusal_says_why_and_goes_when_the_name_is_changed(host):
    open_form(host)
    assert submit(host, "🐍" * 16) == []
    assert host.texts("#auth-error p") == ["Name must have at most 15 characters."]
    host.page.keyboard.press("Backspace")
    assert host.texts("#auth-error p") == []
    assert host.page.get_by_role("link", name="lobby").evaluate("(link) => link.pathname") == "/"


def test_a_name_that_the_host_refuses_is_told_its_own_fault(host):
    open_form(host)
    for name, fault in {
        "<Ann>": "< or >",
        "A\u200bnn": "invisible",
        "...": "one letter",
        "\u0301A": "Try one",
    }.items():
        assert submit(host, name) == [name] and not is_valid_name(name)
        host.send(2, [{"name": "name", "error": "not valid"}])
        assert fault in host.texts("#auth-error p")[0]


def test_the_enter_that_picks_a_word_does_not_submit(host):
    open_form(host)
    keyboard = host.page.context.new_cdp_session(host.page)
    keyboard.send("Input.imeSetComposition", {"text": "やま", "selectionStart": 2, "selectionEnd": 2})
    host.page.keyboard.press("Enter")
    assert host.received(1) == []
    keyboard.send("Input.insertText", {"text": "山"})
    host.page.keyboard.press("Enter")
    assert host.received(1) == [{"name": "山", "token": "guest"}]

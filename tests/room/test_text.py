import pytest

from vimp_host.room.text import cut, is_valid_name, unique_name


@pytest.mark.parametrize("name", ["Al", "C d_#9", "Zoë", "Zoe\u0308", "Аня", "李雷", "अनुष्का", "A" * 15])
def test_names_may_use_letters_of_any_script(name):
    assert is_valid_name(name)


@pytest.mark.parametrize(
    "name",
    [
        "",
        "A",
        "1A",
        "Ann ",
        "Ann#",
        "Ann\n",
        "De\ne",
        "A\tb",
        "<b>x",
        "A+b",
        "A\u202eb",
        "\u3164\u3164",
        "A" * 16,
    ],
)
def test_names_refuse_everything_else(name):
    assert not is_valid_name(name)


def test_a_suffix_keeps_a_name_within_the_limit():
    assert unique_name("Abcdefghijklmno", {"Abcdefghijklmno", "Abcdefghijklm#1"}) == "Abcdefghijklm#2"


def test_a_cut_counts_as_a_browser_does_and_never_splits_a_character():
    assert [cut("ab🙂c", units) for units in (2, 3, 4, 5)] == ["ab", "ab", "ab🙂", "ab🙂c"]

import re

import pytest

from tests.docs.pages import PAGES, ROOT, blocks
from tests.release.surface import sdk_names
from vimp_host import Game, Plugin, Room, Rules
from vimp_host import __all__ as public_names
from vimp_host.cli.serve import read_settings
from vimp_host.settings.files import read_table
from vimp_host.settings.game import game_config
from vimp_host.settings.layers import file_layer


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)# ]*)#?([^) ]*)\)", (ROOT / page).read_text("utf-8")):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES)
def test_every_toml_example_is_a_valid_config_file(page, tmp_path):
    for block in blocks(page, "toml"):
        file = tmp_path / "example.toml"
        file.write_text(block)
        read_settings(file, (), {})
        assert game_config([file_layer(file)]).dump().keys() >= read_table(file).keys() - {
            "server",
            "version",
        }


@pytest.mark.parametrize(
    "page", [f"docs/{name}.md" for name in ("api", "bodies", "game-info", "input", "maps", "movement")]
)
def test_the_reference_pages_python_runs(page, tmp_path):
    file = tmp_path / "example.py"
    whole = [block for block in blocks(page, "python") if "Plugin(..." not in block]
    file.write_text("\n".join(["from vimp_host import *", *whole]))
    names = {"__name__": "example"}
    exec(compile(file.read_text(), file, "exec"), names)
    assert names.keys() - {*public_names, "__name__", "__builtins__"}


def test_the_readme_shows_the_starter_and_lists_every_page():
    starter = (ROOT / "vimp_host/cli/starter/game.py").read_text()
    assert blocks("README.md", "python") == [starter.replace('"starter"', '"mygame"')]
    assert [page for page in PAGES[1:] if f"({page})" not in (ROOT / "README.md").read_text("utf-8")] == []


def test_the_reference_names_everything_that_a_game_can_use():
    words = set(re.findall(r"\w+", (ROOT / "docs/api.md").read_text("utf-8")))
    members = [name for owner in (Game, Room, Rules) for name in vars(owner) if not name.startswith("_")]
    assert [
        name for name in [*public_names, *members, *Plugin.__annotations__] if name not in {*words, "_"}
    ] == []


def test_the_sdks_page_names_every_export_and_member():
    words = set(re.findall(r"\w+", (ROOT / "docs/sdk.md").read_text("utf-8")))
    names = [fact.rpartition(".")[2] for fact in sdk_names() if "." in fact and "Listing" not in fact]
    assert len(names) > 50 and [name for name in names if name not in words] == []

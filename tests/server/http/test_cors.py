"""What the pages of other sites may read."""

import pytest

from tests.server.running import browser, running
from tests.server.virtual import DOTS

FRIEND, STRANGER = "https://friend.example", "https://stranger.example"
ALLOW = "Access-Control-Allow-Origin"
SHARED = ["sdk/vimp.js", "web/sdk/room.js", "api/rooms", "api/rooms/none", "games/dots/move.js", "config"]
OURS_ALONE = ["api/admin/state", "admin", "metrics", "web/admin/admin.js", "play"]


def page_of(origin, server):
    return browser(server, headers={"Origin": origin})


@pytest.mark.parametrize(("listed", "prefix"), [(f"{FRIEND}/", ""), (FRIEND, "/arena"), ("*", "")])
async def test_a_listed_site_reads_the_api_the_sdk_and_assets_but_not_the_admin_api(listed, prefix):
    settings = {"allowedOrigins": [listed], "pathPrefix": prefix, "adminToken": "secret"}
    async with running(DOTS, **settings) as server, page_of(FRIEND, server) as http:
        granted = {path: (await http.get(path)).headers.get(ALLOW) for path in SHARED + OURS_ALONE}
        assert granted == dict.fromkeys(SHARED, listed.rstrip("/")) | dict.fromkeys(OURS_ALONE)

        asked = await http.options("api/guest", headers={"Access-Control-Request-Method": "POST"})
        assert asked.status_code == 204 and "Authorization" in asked.headers["Access-Control-Allow-Headers"]
        assert ALLOW not in (await http.options("api/admin/state")).headers


@pytest.mark.parametrize("listed", [[], [FRIEND]])
async def test_any_other_site_reads_nothing(listed):
    async with running(DOTS, allowedOrigins=listed) as server, page_of(STRANGER, server) as http:
        answers = [await http.get(path) for path in SHARED] + [await http.options("api/guest")]
        assert not any(ALLOW in answer.headers for answer in answers)
        # A cache must not give this answer to the listed site.
        assert (answers[0].headers.get("Vary") == "Origin") == bool(listed)

"""What the lobby and the room's menu offer."""

from colorsys import hls_to_rgb

from vimp_host import GameInfo

from .game import TALLY_LIMIT

# Ten hues in three tints: one for every seat, with the easiest to tell apart first.
_COLORS = [
    bytes(round(255 * channel) for channel in hls_to_rgb(hue / 360, lightness, 0.85)).hex()
    for lightness in (0.6, 0.78, 0.42)
    for hue in (155, 350, 52, 208, 275, 24, 82, 315, 183, 120)
]

INFO = GameInfo(
    description="Eat, grow, and make the others run into you. The longest snake of the match wins.",
    is_beta=True,
    game_interface_width={"min": 320},
    suggest_player_number=12,
    not_recommend_player_number=[1],
    player_colors=_COLORS,
    favorite_colors_support=True,
    tie_breaker_description="Snakes caught, then fewest crashes (counted down from 999)",
    tie_breaker_split=[TALLY_LIMIT, 1],
    disable_player_order_swap_on_rematch=True,
    settings=[
        {
            "name": "steering",
            "label": "The keys",
            "type": "select",
            "items": [
                {"name": "turn", "label": "Turn left and right"},
                {"name": "compass", "label": "Point the way"},
            ],
        }
    ],
    alternate_viewer=True,
    displays=[
        {"uid": "#theme", "label": "Night", "group": "theme"},
        {"uid": "garden", "label": "Garden", "group": "theme"},
        {"uid": "sand", "label": "Sand", "group": "theme"},
    ],
)

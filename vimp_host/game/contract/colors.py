"""What CSS takes for a colour. Any other word in a look must be a field."""

import re

from vimp_host.game.findings import meant_by

_WORDS = """
    aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet brown
    burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson currentcolor cyan
    darkblue darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta darkolivegreen
    darkorange darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray darkslategrey
    darkturquoise darkviolet deeppink deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite
    forestgreen fuchsia gainsboro ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink
    indianred indigo ivory khaki lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral
    lightcyan lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen
    lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen magenta
    maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue
    mediumspringgreen mediumturquoise mediumvioletred midnightblue mintcream mistyrose moccasin navajowhite
    navy oldlace olive olivedrab orange orangered orchid palegoldenrod palegreen paleturquoise palevioletred
    papayawhip peachpuff peru pink plum powderblue purple rebeccapurple red rosybrown royalblue saddlebrown
    salmon sandybrown seagreen seashell sienna silver skyblue slateblue slategray slategrey snow springgreen
    steelblue tan teal thistle tomato transparent turquoise violet wheat white whitesmoke yellow yellowgreen
"""
COLOR_NAMES = frozenset(_WORDS.split())

_NUMBER = r"([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?(%|deg|g?rad|turn)?|none)"
_FORMS = re.compile(
    r"#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})"
    rf"|rgba?\(\s*{_NUMBER}(\s*,\s*{_NUMBER}){{2,3}}\s*\)"
    rf"|hsla?\(\s*{_NUMBER}(\s*,\s*[\d.]+%){{2}}(\s*,\s*{_NUMBER})?\s*\)"
    rf"|(rgba?|hsla?|hwb|(ok)?l(ab|ch))\(\s*{_NUMBER}(\s+{_NUMBER}){{2}}(\s*/\s*{_NUMBER})?\s*\)"
    r"|(color|color-mix|light-dark)\(.*\)|\w+\((\s*from\s|.*calc\().*\)"
)


def is_color(text: str) -> bool:
    """The rarest forms are taken on trust."""
    text = text.strip().lower()
    return text in COLOR_NAMES or bool(_FORMS.fullmatch(text))


def color_fix(text: str) -> str:
    meant = f"#{text}" if is_color(f"#{text}") else meant_by(text.lower(), sorted(COLOR_NAMES))
    return f"Write {meant!r}" if meant else "Write it like 'gold', '#ffcc00' or 'rgb(255, 204, 0)'"

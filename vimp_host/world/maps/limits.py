"""How large a map may be."""

MAX_TILES = 1024 * 1024
MAX_SIDE = 4096
MAX_LEVELS = 8
MAX_WALLS = 200_000
MAX_RAMPS = 1024
MAX_CRATES = 255
MAX_SPAWNS = 4096
MAX_FILE_BYTES = 64 * 2**20

# Tiled files only.
MAX_LAYER_TILES = 16 * MAX_TILES
MAX_LAYERS = 256
MAX_TILESETS = 256
MAX_OBJECTS = 50_000
MAX_DISTINCT_TILES = 65_535
MAX_ANIMATION_FRAMES = 1024


def size_problem(columns: int, rows: int) -> str | None:
    if max(columns, rows) <= MAX_SIDE and columns * rows <= MAX_TILES:
        return None
    return (
        f"{columns} x {rows} tiles is too large; the limit is {MAX_TILES:,} tiles (1024 x 1024), "
        f"and {MAX_SIDE} on a side"
    )

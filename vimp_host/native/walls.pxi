# The twin of world/maps/walls.py's `ray_to_wall`.

cdef enum:
    WALL = 1, OUTSIDE = 4
cdef enum:
    CELLS, GRID_COLUMNS, GRID_ROWS, CELL_SIZE

cdef Fields WALLS = Fields("cells", "columns", "rows", "step")


def ray_to_wall(walls, double x, double y, double angle, length):
    cdef double dx = cos(angle), dy = sin(angle), step = get(WALLS, walls, CELL_SIZE), most = length, distance = 0
    cdef Py_ssize_t columns = get(WALLS, walls, GRID_COLUMNS), rows = get(WALLS, walls, GRID_ROWS), column, row
    if 0 <= x < columns * step and 0 <= y < rows * step:
        column, row = <Py_ssize_t>(x / step), <Py_ssize_t>(y / step)
    else:
        distance = walls.entry_distance(x, y, dx, dy)
        if not distance < most:
            return length
        column = <Py_ssize_t>fmin(fmax((x + dx * distance) / step, 0), columns - 1)
        row = <Py_ssize_t>fmin(fmax((y + dy * distance) / step, 0), rows - 1)
    cdef double next_x = INFINITY, next_y = INFINITY, gap_x = 0, gap_y = 0
    if dx:
        next_x, gap_x = ((column + (dx > 0)) * step - x) / dx, step / fabs(dx)
    if dy:
        next_y, gap_y = ((row + (dy > 0)) * step - y) / dy, step / fabs(dy)
    held = get(WALLS, walls, CELLS)
    cdef Py_ssize_t stride = columns + 2, index = (row + 1) * stride + column + 1
    if len(held) != stride * (rows + 2):
        raise ValueError("the cells are not those of this grid")
    cdef const uint8_t* cells = held
    while not cells[index] & (WALL | OUTSIDE):
        if next_x < next_y:
            distance = next_x
            next_x += gap_x
            index += 1 if dx > 0 else -1
        else:
            distance = next_y
            next_y += gap_y
            index += stride if dy > 0 else -stride
        if distance >= most:
            return length
    if not cells[index] & WALL:
        return length
    return distance if distance > 0 else 0.0

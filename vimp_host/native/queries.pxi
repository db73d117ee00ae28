# Twins of the loops in a game's queries, and of the one that reads a class's rows.

cdef double FAR = 1e12


def read_rows(dict live not None, tuple names not None):
    cdef Fields fields = fields_named(names)
    cdef Py_ssize_t i
    cdef dict rows = {}
    for id, entity in live.items():
        row = PyTuple_New(len(names))
        for i in range(len(names)):
            value = get(fields, entity, i)
            Py_INCREF(value)
            PyTuple_SET_ITEM(row, i, value)
        rows[id] = row
    return rows


def scan(list tables not None, double x, double y, double distance, radius_field):
    cdef Fields fields = PLACE if radius_field is None else fields_named(("x", "y", radius_field))
    cdef double far = distance
    cdef list near = []
    cdef dict table
    cdef Py_ssize_t at
    cdef PyObject* value
    for table in tables:
        at = 0
        while PyDict_Next(table, &at, NULL, &value):
            if radius_field is not None:
                far = distance + float_in(&fields.fields[2], value)
            # Nearly all are ruled out here. A field that holds no float gives NaN, and goes on.
            if fabs(float_in(&fields.fields[X], value) - x) > far:
                continue
            entity = <object>value
            if radius_field is not None:
                far = distance + double_at(fields, entity, 2)
            if fabs(double_at(fields, entity, X) - x) <= far and fabs(double_at(fields, entity, Y) - y) <= far:
                near.append(entity)
    return near


cdef inline double floor_divided(double number, double size) noexcept:
    """Python's `//`, for a size above 0."""
    cdef double rest = fmod(number, size)
    return rint((number - rest) / size) - (rest < 0)


def cells_within(dict cells not None, double size, double x, double y, double half):
    if not (fabs(x) + fabs(y) < FAR and (2 * half / size + 2) * (2 * half / size + 2) < len(cells)):
        return None
    cdef int64_t column, row
    cdef int64_t top = <int64_t>floor_divided(y - half, size), bottom = <int64_t>floor_divided(y + half, size)
    cdef list found = []
    for column in range(<int64_t>floor_divided(x - half, size), <int64_t>floor_divided(x + half, size) + 1):
        for row in range(top, bottom + 1):
            if cell := cells.get((column, row)):
                found.append(cell)
    return found


def rows_within(dict early, dict late, double share, Py_ssize_t ix, Py_ssize_t iy, tuple area):
    cdef double left, top, right, bottom, x, y
    cdef tuple a, b
    cdef list found = []
    left, top, right, bottom = area
    for id, a in early.items():
        b = late.get(id, a)
        x = <double>a[ix] + (<double>b[ix] - <double>a[ix]) * share
        if left <= x <= right:
            y = <double>a[iy] + (<double>b[iy] - <double>a[iy]) * share
            if top <= y <= bottom:
                found.append((id, a, b, x, y))
    return found


def near_ray(buffer, double x, double y, double dx, double dy, double length, double reach):
    cdef Py_ssize_t i, count = len(buffer) // 7
    cdef Py_buffer view
    cdef float* places = floats_of(buffer, count, &view) + 3 * count
    cdef double away_x, away_y
    cdef list near = []
    try:
        for i in range(count):
            away_x, away_y = places[2 * i] - x, places[2 * i + 1] - y
            if fabs(away_x * dy - away_y * dx) <= reach and -reach <= away_x * dx + away_y * dy <= length + reach:
                near.append(i)
    finally:
        PyBuffer_Release(&view)
    return near

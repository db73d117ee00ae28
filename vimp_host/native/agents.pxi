# Twins of what a training agent's client does: reading its view, rounding rows and filling its vector.

cdef object OwnHeader = None, PlayerBlock = None  # They cannot be imported until this module has been.


cdef inline const uint8_t* next_bytes(Cursor* cursor, Py_ssize_t size) except NULL:
    if cursor.end - cursor.at < size:
        raise IndexError("the view ends too soon")
    cursor.at += size
    return cursor.at - size


cdef double next_single(Cursor* cursor) except? -1:
    cdef const uint8_t* at = next_bytes(cursor, 4)
    cdef uint32_t bits = <uint32_t>at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3]
    cdef float single
    memcpy(&single, &bits, 4)
    return single


cdef int64_t next_varint(Cursor* cursor) except -1:
    cdef int64_t number = 0, byte
    cdef int shift
    for shift in range(0, 35, 7):
        byte = next_bytes(cursor, 1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("a number in the view is too long")


cdef inline double two_decimals(double value) noexcept:
    return copysign(floor(fabs(value) * 100 + 0.5) / 100, value)


def read_view(bytes data not None):
    global OwnHeader, PlayerBlock
    if OwnHeader is None:
        from vimp_host.wire.sync.reader import OwnHeader, PlayerBlock
    cdef Cursor cursor = Cursor(<const uint8_t*>data, <const uint8_t*>data + len(data))
    cdef uint8_t flags = next_bytes(&cursor, 1)[0]
    cdef double x = 0, y = 0, zoom = 1
    cdef Py_ssize_t size
    cdef list state
    cdef bint has_camera = flags & CAMERA
    shake = player = None
    if has_camera:
        x = next_single(&cursor)
        y = next_single(&cursor)
    if flags & ZOOM:
        zoom = next_single(&cursor)
    if flags & SHAKE:
        size = next_varint(&cursor)
        shake = (<const char*>next_bytes(&cursor, size))[:size].decode("utf-8", "replace")
    if flags & PLAYER:
        game_id = next_varint(&cursor)
        input_seq = next_varint(&cursor)
        size = next_varint(&cursor)
        state = [next_single(&cursor) for _ in range(size)]
        player = new_tuple(PlayerBlock, (game_id, input_seq, state, False))
        if not has_camera and size >= 2:
            has_camera, x, y = True, state[0] or 0.0, state[1] or 0.0
    camera = (two_decimals(x), two_decimals(y)) if has_camera else None
    return new_tuple(OwnHeader, (flags, camera, zoom if 0 < zoom < 2.0**31 else 1.0, shake, player))


def hundredths(double value):
    return two_decimals(<float>value) + 0.0  # The wire has no -0.


cdef object hypot = __import__("math").hypot  # C's rounds differently.


def write_nearest(vector, Py_ssize_t start, slots, things, dict sides, double x, double y):
    cdef list columns = item(slots, 1), axes = item(slots, 2), order = list(things)
    cdef Py_ssize_t i, at, axis, width = 3 + len(columns), count = min(<Py_ssize_t>item(slots, 3), len(order))
    cdef Py_buffer view
    if len(order) > 1 and len(axes) == 2:
        across, down = columns[axes[0][0]], columns[axes[1][0]]
        ranks = [
            (hypot(<double>thing[1][across] - x, <double>thing[1][down] - y), i) for i, thing in enumerate(order)
        ]
        ranks.sort()
        order = [order[rank[1]] for rank in ranks]
    PyObject_GetBuffer(vector, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    cdef float* out = <float*>view.buf + start
    try:
        if start < 0 or view.itemsize != 4 or 4 * (start + count * width) > view.len:
            raise ValueError("the vector has no room for them")
        for id, row in order[:count]:
            is_ally = sides.get((item(slots, 0), id))
            out[0], out[1], out[2] = 1, is_ally is True, is_ally is False
            for i in range(width - 3):
                out[3 + i] = <double>row[columns[i]]
            for at, axis in axes:
                if 0 <= at < width - 3:
                    out[3 + at] = <double>row[columns[at]] - (y if axis else x)
            out += width
    finally:
        PyBuffer_Release(&view)

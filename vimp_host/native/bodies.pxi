# Twins of world/physics/link.py. The buffer's layout is that of `Batch`.

cdef double LIMIT = 10_000_000

cdef enum:
    X, Y, ANGLE, VX, VY, SPIN
    MOVER = 3, TURNS = 4

cdef Fields MOTION = Fields("x", "y", "angle", "vx", "vy", "spin")
cdef Fields LINK = Fields("x", "y", "angle", "mover", "turns")


cdef float* floats_of(buffer, Py_ssize_t bodies, Py_buffer* view) except NULL:
    PyObject_GetBuffer(buffer, view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    if view.len != 7 * bodies * <Py_ssize_t>sizeof(float):
        PyBuffer_Release(view)
        raise ValueError("the buffer is not that of these bodies")
    return <float*>view.buf


def read_movers(links, buffer):
    cdef list all = list(links)
    cdef Py_ssize_t i, count = len(all)
    cdef double vx, vy, spin
    cdef int field
    cdef Py_buffer view
    if not count:
        return
    cdef float* values = floats_of(buffer, count, &view)
    try:
        for i in range(count):
            link = all[i]
            mover = get(LINK, link, MOVER)
            for field in range(X, ANGLE + 1):
                if get(MOTION, mover, field) is not get(LINK, link, field):
                    link.teleport()
                    break
            vx, vy = plain_number(get(MOTION, mover, VX)), plain_number(get(MOTION, mover, VY))
            spin = plain_number(get(MOTION, mover, SPIN))
            if not fabs(vx) + fabs(vy) + fabs(spin) <= LIMIT:
                vx, vy, spin = link.velocity()
            values[2 * i], values[2 * i + 1], values[2 * count + i] = vx, vy, spin
    finally:
        PyBuffer_Release(&view)


cdef inline int put_in_both(link, mover, int field, double number) except -1:
    """As one object, which is how `read_movers` knows that the game has left it alone."""
    cdef PyObject** ours = place_of(&LINK.fields[field], link)
    cdef PyObject** theirs = place_of(&MOTION.fields[field], mover)
    if ours and theirs and ours[0] == theirs[0] and stores_plainly(Py_TYPE(mover)) and overwrite(ours[0], 2, number):
        return 0
    value = <object>number
    put(LINK, link, field, value)
    return put(MOTION, mover, field, value)


def write_movers(links, buffer):
    cdef list all = list(links)
    cdef Py_ssize_t i, count = len(all)
    cdef Py_buffer view
    if not count:
        return
    cdef float* values = floats_of(buffer, count, &view)
    cdef float* places = values + 3 * count
    cdef float* turns = values + 5 * count
    try:
        for i in range(count):
            link = all[i]
            mover = get(LINK, link, MOVER)
            put_in_both(link, mover, X, places[2 * i])
            put_in_both(link, mover, Y, places[2 * i + 1])
            if get(LINK, link, TURNS):
                put_in_both(link, mover, ANGLE, atan2(turns[2 * i + 1], turns[2 * i]))
            else:
                put(MOTION, mover, ANGLE, get(LINK, link, ANGLE))
            put_float(MOTION, mover, VX, values[2 * i])
            put_float(MOTION, mover, VY, values[2 * i + 1])
            put_float(MOTION, mover, SPIN, values[2 * count + i])
    finally:
        PyBuffer_Release(&view)


cdef enum:
    IS_LAID_OUT, BUFFER, WRITES, READS
cdef enum:
    IS_OPEN, RAW_WORLD

cdef Fields BATCH = Fields("_is_laid_out", "_values", "_writes", "_reads")
cdef Fields WORLD = Fields("is_open", "_raw")


def step_movers(links, batch, world, dt):
    read_movers(links, get(BATCH, batch, BUFFER) if get(BATCH, batch, IS_LAID_OUT) else batch.buffer())
    if get(BATCH, batch, IS_LAID_OUT) and get(WORLD, world, IS_OPEN):
        for write in <list?>get(BATCH, batch, WRITES):
            write()
        get(WORLD, world, RAW_WORLD).step(dt, 1)
        for read in <list?>get(BATCH, batch, READS):
            read()
        write_movers(links, get(BATCH, batch, BUFFER))
    else:
        world.step(dt)
        write_movers(links, batch.read())


def changed_bodies(bytes before not None, bytes after not None):
    cdef Py_ssize_t i, count = len(after) // 28
    cdef const char* old = before
    cdef const char* new = after
    if len(before) != len(after):
        raise ValueError("the buffers are not those of the same bodies")
    cdef set changed = set()
    for i in range(count):
        if (
            memcmp(old + 8 * i, new + 8 * i, 8)
            or memcmp(old + 8 * count + 4 * i, new + 8 * count + 4 * i, 4)
            or memcmp(old + 12 * count + 8 * i, new + 12 * count + 8 * i, 8)
            or memcmp(old + 20 * count + 8 * i, new + 20 * count + 8 * i, 8)
        ):
            changed.add(i)
    return changed

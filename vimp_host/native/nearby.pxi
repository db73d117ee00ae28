# The twin of room/sync/nearby.py's `AreaIndex`. It keeps a grid, where Python tests every thing.

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(uint64_t word) { unsigned long at; _BitScanForward64(&at, word); return at; }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word)

cdef enum:
    THINGS_A_CELL = 4

cdef struct Thing:
    double x, y, reach

cdef struct Filed:
    double left, top, right, bottom
    Py_ssize_t index

cdef struct Axis:
    double start, cells_a_unit


cdef inline Py_ssize_t cell_along(Axis axis, double place, Py_ssize_t cells) noexcept:
    cdef double cell = (place - axis.start) * axis.cells_a_unit
    return 0 if not cell > 0 else cells - 1 if cell >= cells else <Py_ssize_t>cell


@cython.final
cdef class AreaIndex:
    cdef Ids ids
    cdef Memory things
    cdef Memory filed, starts
    """The things by cell, row after row, and where each cell's begin. They are made at the first query."""
    cdef Memory marks
    cdef Axis across, down
    cdef Py_ssize_t side
    cdef double reach

    def __cinit__(self):
        self.ids, self.things = NO_IDS, new_memory()

    def update(self, things, gone=()):
        cdef Memory memory = new_memory()
        cdef list ids = list(things.ids)
        cdef Ids kept = revised(self.ids, self.things.data, sizeof(Thing), as_ids(gone), as_ids(ids), memory)
        for id, (x, y), reach in zip(ids, things.places, things.reaches, strict=True):
            (<Thing*>memory.data)[kept.index(id)] = Thing(x, y, reach)
        self.ids, self.things, self.filed = kept, memory, None

    cdef int _file(self) except -1:
        cdef Thing* things = <Thing*>self.things.data
        cdef Py_ssize_t i, cell, count = self.ids.count
        cdef double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY
        cdef Thing it
        self.reach = 0
        for i in range(count):
            it = things[i]
            left, right = it.x if it.x < left else left, it.x if it.x > right else right
            top, bottom = it.y if it.y < top else top, it.y if it.y > bottom else bottom
            self.reach = it.reach if it.reach > self.reach else self.reach
        self.side = 1 + <Py_ssize_t>sqrt(count / THINGS_A_CELL)
        self.across = Axis(left, self.side / fmax(right - left, 1))
        self.down = Axis(top, self.side / fmax(bottom - top, 1))
        cdef Memory filed = new_memory(), counts = new_memory()
        cdef Py_ssize_t size = (self.side * self.side + 2) * sizeof(Py_ssize_t)
        cdef Py_ssize_t* starts = <Py_ssize_t*>memset(counts.grow(size), 0, size)
        cdef Filed* entries = <Filed*>filed.grow(count * sizeof(Filed))
        for i in range(count):
            starts[self._cell_of(things[i]) + 2] += 1
        for cell in range(self.side * self.side):
            starts[cell + 2] += starts[cell + 1]
        for i in range(count):
            it, cell = things[i], self._cell_of(things[i])
            entries[starts[cell + 1]] = Filed(it.x - it.reach, it.y - it.reach, it.x + it.reach, it.y + it.reach, i)
            starts[cell + 1] += 1
        self.marks = new_memory()
        memset(self.marks.grow(8 * (count // 64 + 1)), 0, 8 * (count // 64 + 1))
        self.filed, self.starts = filed, counts
        return 0

    cdef inline Py_ssize_t _cell_of(self, Thing it) noexcept:
        return cell_along(self.down, it.y, self.side) * self.side + cell_along(self.across, it.x, self.side)

    cdef Ids within(self, double x, double y, double half_x, double half_y, IdBlocks blocks):
        if self.filed is None:
            self._file()
        cdef Py_ssize_t count = self._mark(x - half_x, y - half_y, x + half_x, y + half_y)
        return self._take(blocks.new_ids(count)) if count else NO_IDS

    cdef Py_ssize_t _mark(self, double left, double top, double right, double bottom) noexcept:
        """Sets the bit of each thing that reaches into an area, and counts them."""
        cdef Filed* entries = <Filed*>self.filed.data
        cdef uint64_t* marks = <uint64_t*>self.marks.data
        cdef Py_ssize_t* starts = <Py_ssize_t*>self.starts.data
        cdef double far = self.reach + 1e-9 * (self.reach + fabs(left) + fabs(right) + fabs(top) + fabs(bottom))
        cdef Py_ssize_t row, i, count = 0, side = self.side
        cdef Py_ssize_t first = cell_along(self.across, left - far, side)
        cdef Py_ssize_t last = cell_along(self.across, right + far, side)
        cdef uint64_t is_in
        cdef Filed* it
        for row in range(cell_along(self.down, top - far, side), cell_along(self.down, bottom + far, side) + 1):
            for i in range(starts[row * side + first], starts[row * side + last + 1]):
                it = &entries[i]
                is_in = (left <= it.right) & (it.left <= right) & (top <= it.bottom) & (it.top <= bottom)
                marks[it.index >> 6] |= is_in << (it.index & 63)
                count += is_in
        return count

    cdef Ids _take(self, Ids found):
        """Fills it with the marked ids, which the bits give in order. It clears the marks."""
        cdef uint64_t* marks = <uint64_t*>self.marks.data
        cdef uint32_t* ids = self.ids.ids
        cdef uint32_t* to = found.ids
        cdef Py_ssize_t at
        cdef uint64_t word
        for at in range(self.marks.size // 8):
            word, marks[at] = marks[at], 0
            while word:
                to[0] = ids[64 * at + lowest_bit(word)]
                to += 1
                word &= word - 1
        found.count = to - found.ids
        return found


def ids_in_view(list eyes, list finders):
    cdef dict keys = dict.fromkeys([finder[0] for finder in finders])
    cdef list seen = [keys.copy() for _ in eyes]
    cdef IdBlocks blocks = IdBlocks()
    cdef AreaIndex index
    cdef double half_x, half_y, zoom
    cdef Py_ssize_t i
    for key, index, half_x, half_y in finders:
        for i in range(len(eyes)):
            eye = eyes[i]
            zoom = item(eye, 3)
            (<dict>seen[i])[key] = index.within(item(eye, 1), item(eye, 2), half_x / zoom, half_y / zoom, blocks)
    return seen


cdef enum:
    OWNER_ID, OWN_ACTOR, ACTOR_KEY

cdef Fields OWNER = Fields("id", "actor", "actor_key")


def add_own_actors(list eyes, list seen):
    cdef dict ids
    for eye, ids in zip(eyes, seen, strict=True):
        seat = item(eye, 0)
        key, id = get(OWNER, seat, ACTOR_KEY), get(OWNER, seat, OWNER_ID)
        near = ids.get(key)
        if near is None or (type(near) is Ids and (<Ids>near).index(id) >= 0):
            continue
        if get(OWNER, seat, OWN_ACTOR) and id not in near:
            ids[key] = {*near, id}

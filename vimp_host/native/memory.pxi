# What the other files keep their numbers and bytes in.

cdef double EXACT = 2.0 ** 53  # Below this, a double holds every whole number.
cdef uint64_t PAST_IDS = 2 ** 32


@cython.final
@cython.freelist(32)
cdef class Memory:
    """Bytes that grow at their end, and are freed with their owner."""

    cdef uint8_t* data
    cdef Py_ssize_t size, capacity

    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef int _enlarge(self, Py_ssize_t capacity) except -1:
        cdef void* moved = PyMem_Realloc(self.data, capacity)
        if not moved:
            raise MemoryError
        self.data, self.capacity = <uint8_t*>moved, capacity
        return 0

    cdef inline uint8_t* grow(self, Py_ssize_t more) except NULL:
        """Gives the new part. Earlier pointers into it are void."""
        if self.size + more >= self.capacity:
            self._enlarge(max(2 * self.capacity, self.size + more + 1, 256))
        self.size += more
        return self.data + self.size - more

    cdef inline int byte(self, uint8_t value) except -1:
        self.grow(1)[0] = value
        return 0

    cdef inline int extend(self, bytes data) except -1:
        memcpy(self.grow(len(data)), <const char*>data, len(data))
        return 0

    cdef inline int varint(self, uint64_t number) except -1:
        while number > 0x7F:
            self.byte(number & 0x7F | 0x80)
            number >>= 7
        return self.byte(number)

    cdef inline int big_endian(self, uint64_t number, int size) except -1:
        cdef uint8_t* at = self.grow(size)
        cdef int i
        for i in range(size):
            at[i] = number >> 8 * (size - 1 - i)
        return 0

    cdef inline int text(self, text) except -1:
        cdef bytes data = text.encode("utf-8", "replace")
        self.varint(len(data))
        return self.extend(data)

    cdef inline bytes take(self, Py_ssize_t start=0):
        return PyBytes_FromStringAndSize(<char*>self.data + start, self.size - start)


cdef inline Memory new_memory():
    return Memory.__new__(Memory)


@cython.final
@cython.no_gc
@cython.freelist(32)
cdef class Ids:
    """A set of ids, in ascending order. Python sees a collection that never changes."""

    cdef uint32_t* ids
    cdef Py_ssize_t count, room
    cdef Memory block
    """Where the ids are, if they have no memory of their own."""

    def __dealloc__(self):
        if self.block is None:
            PyMem_Free(self.ids)

    def __len__(self):
        return self.count

    def __iter__(self):
        return iter([self.ids[i] for i in range(self.count)])

    def __contains__(self, id):
        return isinstance(id, int) and 0 <= id < 2**32 and self.index(id) >= 0

    cdef int empty(self, Py_ssize_t room) except -1:
        """Makes `room` for so many pushes. Not for one that Python has seen."""
        cdef void* moved = PyMem_Realloc(self.ids, room * sizeof(uint32_t)) if room > self.room or not self.ids else self.ids
        if not moved:
            raise MemoryError
        self.ids, self.count, self.room = <uint32_t*>moved, 0, max(room, self.room)
        return 0

    cdef inline void push(self, uint32_t id) noexcept:
        self.ids[self.count] = id
        self.count += 1

    cdef inline uint64_t id_or_end(self, Py_ssize_t index) noexcept:
        return self.ids[index] if index < self.count else PAST_IDS

    cdef inline Py_ssize_t index(self, uint32_t id) noexcept:
        """-1 if it is not here."""
        cdef Py_ssize_t low = 0, left = self.count, half
        if id < left and self.ids[id] == id:
            return id
        while left > 1:
            half = left >> 1
            low += half if self.ids[low + half] <= id else 0
            left -= half
        return low if left and self.ids[low] == id else -1


cdef Ids new_ids(Py_ssize_t room):
    cdef Ids ids = Ids.__new__(Ids)
    ids.empty(room)
    return ids


@cython.final
cdef class IdBlocks:
    """Lays many small sets end to end. The next frame then reads them in order, which a cache foresees."""

    cdef Memory block

    cdef Ids new_ids(self, Py_ssize_t room):
        cdef Py_ssize_t size = room * sizeof(uint32_t)
        if self.block is None or self.block.size + size >= self.block.capacity:
            self.block = new_memory()
            self.block._enlarge(max(size + 1, 32 << 10))
        cdef Ids ids = Ids.__new__(Ids)
        ids.block, ids.ids = self.block, <uint32_t*>self.block.grow(size)
        return ids


cdef Ids NO_IDS = new_ids(0)


cdef int _ascending(const void* a, const void* b) noexcept nogil:
    return ((<uint32_t*>a)[0] > (<uint32_t*>b)[0]) - ((<uint32_t*>a)[0] < (<uint32_t*>b)[0])


cdef Ids as_ids(distinct):
    if type(distinct) is Ids:
        return distinct
    cdef list listed = list(distinct)
    cdef Ids ids = new_ids(len(listed))
    cdef Py_ssize_t i
    cdef bint is_sorted = True
    for i in range(len(listed)):
        ids.push(listed[i])
        is_sorted &= i == 0 or ids.ids[i - 1] < ids.ids[i]
    if not is_sorted:
        qsort(ids.ids, ids.count, sizeof(uint32_t), _ascending)
    return ids


cdef Ids revised(Ids old, const void* values, Py_ssize_t size, Ids gone, Ids come, Memory into):
    """`old` less `gone` and with `come`. Each id has `size` bytes, which are copied for those that stay."""
    cdef Ids new = new_ids(old.count + come.count)
    cdef uint8_t* to = into.grow((old.count + come.count) * size)
    cdef Py_ssize_t i = 0, g = 0, c = 0, run
    cdef uint64_t id
    while True:
        id = min(gone.id_or_end(g), come.id_or_end(c))
        run = i
        while i < old.count and old.ids[i] < id:
            i += 1
        if i > run:
            memcpy(new.ids + new.count, old.ids + run, (i - run) * sizeof(uint32_t))
            memcpy(to + new.count * size, <const uint8_t*>values + run * size, (i - run) * size)
            new.count += i - run
        if id == PAST_IDS:
            return new
        i += old.id_or_end(i) == id
        g += gone.id_or_end(g) == id
        if come.id_or_end(c) == id:
            new.push(id)
            c += 1


cdef inline double plain_number(value) noexcept:
    """NaN unless it is a `float`, a `bool`, or an `int` that a double holds exactly."""
    cdef int overflow
    cdef double whole
    if type(value) is float:
        return PyFloat_AS_DOUBLE(value)
    if value is False or value is True:
        return value is True
    if type(value) is int:
        whole = PyLong_AsLongLongAndOverflow(value, &overflow)
        if not overflow and fabs(whole) < EXACT:
            return whole
    return NAN

# Twins of room/play/jumps.py.

cdef Fields PLACE = Fields("x", "y")

cdef struct Place:
    uint32_t id
    double x, y


@cython.final
@cython.freelist(16)
cdef class Places:
    cdef Memory memory
    cdef Place* places
    cdef Py_ssize_t count

    def __cinit__(self, dict live not None):
        self.memory = new_memory()
        self.places = <Place*>self.memory.grow(len(live) * sizeof(Place))
        try:
            for id, entity in live.items():
                self.places[self.count] = Place(id, double_at(PLACE, entity, X), double_at(PLACE, entity, Y))
                self.count += 1
        except (TypeError, OverflowError):
            self.count = 0

    def get(self, uint32_t id):
        cdef Place* place = self.find(id, 0)
        return (place.x, place.y) if place else None

    cdef Place* find(self, uint32_t id, Py_ssize_t near) noexcept:
        """Entities keep their order from tick to tick, so the search starts `near` the last find."""
        cdef Py_ssize_t i, at = min(near, self.count)
        for i in range(self.count):
            at = at if at < self.count else 0
            if self.places[at].id == id:
                return &self.places[at]
            at += 1
        return NULL


cdef enum:
    WATCHED, NOTED

cdef Fields DETECTOR = Fields("_live", "_ticks")


def note_places(list detectors not None, Py_ssize_t most):
    cdef dict live
    for detector in detectors:
        if live := get(DETECTOR, detector, WATCHED):
            (<list?>get(DETECTOR, detector, NOTED)).append(Places.__new__(Places, live if len(live) <= most else {}))


def changed_pace(Places now not None, Places last not None, Places before not None, double least):
    cdef list ids = []
    cdef Py_ssize_t i, near_last = 0, near_before = 0
    cdef Place* a
    cdef Place* b
    cdef Place* c
    for i in range(now.count):
        c = &now.places[i]
        b = last.find(c.id, near_last)
        if not b:
            continue
        near_last = b - last.places + 1
        a = before.find(c.id, near_before)
        if a:
            near_before = a - before.places + 1
        else:
            a = b
        if fabs(c.x - 2 * b.x + a.x) + fabs(c.y - 2 * b.y + a.y) > least:
            ids.append(c.id)
    return ids

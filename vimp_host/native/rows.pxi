# Twins of wire/sync/rows.py, and of `surely_fits` in wire/table.py.

cdef enum:  # as `Section`
    REMOVED, LEFT, ADDED, ENTERED, CHANGED, EVENTS, JUMPED

cdef enum:
    OF_ACTORS = 0x80
    WIDE_BITS = 0x4F000000
    TEXT_LENGTH = 200

cdef double WIDE = 2.0 ** 31


cdef inline bint fits(value, char code) noexcept:
    """Whether it is of the plainest type for its `struct` letter, and in range."""
    cdef double number
    if code == c"?":
        return value is True or value is False
    if code == c"s":
        return type(value) is str and len(<str>value) <= TEXT_LENGTH
    number = plain_number(value)
    if code == c"f":
        return fabs(number) <= FLT_MAX
    if type(value) is float:
        return False
    if code == c"B" or code == c"H" or code == c"I":
        return 0 <= number <= (0xFF if code == c"B" else 0xFFFF if code == c"H" else 0xFFFFFFFFU)
    return fabs(number + 0.5) < (0x80 if code == c"b" else 0x8000 if code == c"h" else 0x80000000U)


def surely_fits(table):
    block = table.block
    cdef bytes letters = (<str?>block.formats).encode()
    cdef const char* codes = letters
    cdef Py_ssize_t i, width = len(letters), short_width = block.optional_from or width
    for row in table.rows.values():
        if row is None:
            continue
        if type(row) is not tuple or not (len(<tuple>row) == width or len(<tuple>row) == short_width):
            return False
        for i in range(len(<tuple>row)):
            if not fits((<tuple>row)[i], codes[i]):
                return False
    return True


cdef inline int64_t float_place(float single) noexcept:
    cdef double size = fabs(single)
    cdef uint32_t bits
    cdef int64_t place
    if size < WIDE:
        place = <int64_t>(size * 100 + 0.5)
    else:
        memcpy(&bits, &single, 4)
        place = <int64_t>(100 * WIDE) + (bits & 0x7FFFFFFF) - WIDE_BITS
    return -place if single < 0 else place


@cython.final
cdef class Records:
    cdef readonly object table
    cdef object rows, fields, course_of
    cdef Ids ids
    cdef Memory places
    """A row for each id. Texts are read from the table, and have the place 0."""
    cdef Py_ssize_t width
    cdef bytes codes, sent_codes
    """A `struct` letter for each field. In `sent_codes`, a private field's is a dash."""
    cdef uint8_t block_id
    cdef bint has_text
    cdef object base_rows
    cdef Ids altered
    """Those that `base_rows` has with another row, if it was made from those."""

    def __init__(self, table, Records before=None):
        self.table, self.rows, self.places = table, table.rows, new_memory()
        self.course_of = table.course_of
        block = table.block
        if before is not None and before.fields is block.fields:
            self.fields, self.codes, self.sent_codes = before.fields, before.codes, before.sent_codes
            self.block_id, self.has_text = before.block_id, before.has_text
        else:
            before, self.fields, self.block_id, self.codes = None, block.fields, block.id, block.formats.encode()
            self.sent_codes = "".join(["-" if it.audience else it.type.code for it in self.fields]).encode()
            self.has_text = b"s" in self.sent_codes
        self.width = len(self.codes)
        if before is None or table.resent or not block.layout.nullable:
            fresh, self.ids = self.rows, as_ids(self.rows)
            self.places.grow(self.ids.count * self.width * 8)
        else:
            changes = table.changes_since(before.table).rows
            fresh = {id: row for id, row in changes.items() if row is not None}
            self.base_rows, self.altered = before.rows, as_ids([id for id in fresh if before.ids.index(id) >= 0])
            self.ids = revised(
                before.ids, before.places.data, self.width * 8, as_ids(changes), as_ids(fresh), self.places
            )
        for id, row in fresh.items():
            self._fill(self.row_at(self.ids.index(id)), tuple(row))

    cdef inline int64_t* row_at(self, Py_ssize_t index) noexcept:
        return <int64_t*>self.places.data + index * self.width

    cdef inline Py_ssize_t index_of(self, uint32_t id) except -1:
        cdef Py_ssize_t index = self.ids.index(id)
        if index < 0:
            raise KeyError(id)
        return index

    cdef inline int64_t* row_of(self, uint32_t id) except NULL:
        return self.row_at(self.index_of(id))

    cdef int _fill(self, int64_t* places, tuple row) except -1:
        cdef const char* codes = self.codes
        cdef Py_ssize_t i
        cdef double number
        for i in range(self.width):
            if i >= len(row) or codes[i] == c"s":
                places[i] = 0
                continue
            value = row[i]
            number = plain_number(value) if fits(value, codes[i]) else <double>self.fields[i].type.fit(value)
            places[i] = float_place(number) if codes[i] == c"f" else <int64_t>number
        return 0

    cdef object text_of(self, uint32_t id, Py_ssize_t field):
        row = self.rows[id]
        value = row[field] if field < len(row) else ""
        return value if fits(value, c"s") else self.fields[field].type.fit(value)

    def places_of(self, uint32_t id):
        cdef int64_t* places = self.row_of(id)
        return tuple([self.text_of(id, i) if self.codes[i] == c"s" else places[i] for i in range(self.width)])

    cdef bint pack_change(self, Memory out, uint32_t id, uint32_t skip, const int64_t* after, Records old) except -1:
        """Since `old`, or since zeros. False if no field differs."""
        cdef const int64_t* before = old.row_of(id) if old is not None else NULL
        cdef const char* codes = self.sent_codes
        cdef Py_ssize_t i, start = out.size, set_size = self.width // 7 + 1, last = 0
        cdef int64_t step
        memset(out.grow(set_size), 0, set_size)
        if skip:
            out.data[start] = 1
            out.varint(skip)
        for i in range(self.width):
            step = after[i] - before[i] if before else after[i]
            if codes[i] == c"s":
                text = self.text_of(id, i)
                if text == (old.text_of(id, i) if before else ""):
                    continue
                out.text(text)
            elif step and codes[i] != c"-":
                out.varint(2 * step if step > 0 else -2 * step - 1)
            else:
                continue
            last = i + 1
            out.data[start + last // 7] |= 1 << last % 7
        # The set was given its longest form.
        cdef Py_ssize_t used = last // 7 + 1
        for i in range(used - 1):
            out.data[start + i] |= 0x80
        if used < set_size:
            memmove(out.data + start + used, out.data + start + set_size, out.size - start - set_size)
            out.size -= set_size - used
        return last > 0

    cdef int pack_whole(self, Memory out, uint32_t id, uint32_t skip) except -1:
        if self.course_of is None:
            return self.pack_change(out, id, skip, self.row_of(id), None)
        cdef Memory memory = new_memory()
        cdef int64_t* places = <int64_t*>memcpy(memory.grow(self.width * 8), self.row_of(id), self.width * 8)
        cdef tuple course = tuple(self.course_of(id))[-self.width:]
        cdef Py_ssize_t i
        for i in range(len(course)):
            places[self.width - len(course) + i] = course[i]
        return self.pack_change(out, id, skip, places, None)


cdef inline Py_ssize_t open_section(Memory out, Records of, uint8_t kind) except -1:
    """Returns where its records start."""
    cdef uint8_t* head = out.grow(3)
    head[0], head[1] = of.block_id, kind
    return out.size


cdef int close_section(Memory out, Py_ssize_t start, Py_ssize_t count) except -1:
    """An empty one is dropped."""
    cdef Py_ssize_t size = out.size - start, more = 0
    while count >> 7 * (more + 1):
        more += 1
    if more:
        out.grow(more)
        memmove(out.data + start + more, out.data + start, size)
    out.size = start - 1
    out.varint(count)
    out.size = start + more + size if count else start - 3
    return 0


cdef int pack_comings_and_goings(Memory out, Records new, Ids gone, Ids come, older, uint8_t mark) except -1:
    cdef Py_ssize_t i, start, count
    cdef uint8_t kind
    cdef uint32_t next_id
    cdef bint was_there
    for kind in range(REMOVED, LEFT + 1 if gone.count else 0):
        start, count, next_id = open_section(out, new, kind), 0, 0
        for i in range(gone.count):
            if (new.ids.index(gone.ids[i]) >= 0) == (kind == LEFT):
                out.varint(gone.ids[i] - next_id)
                count, next_id = count + 1, gone.ids[i] + 1
        close_section(out, start, count)
    for kind in range(ADDED, ENTERED + 1 if come.count else 0):
        start, count, next_id = open_section(out, new, kind | mark), 0, 0
        for i in range(come.count):
            was_there = (<Ids>older).index(come.ids[i]) >= 0 if type(older) is Ids else come.ids[i] in older
            if was_there == (kind == ENTERED):
                new.pack_whole(out, come.ids[i], come.ids[i] - next_id)
                count, next_id = count + 1, come.ids[i] + 1
        close_section(out, start, count)
    return 0


cdef struct Packed:
    uint32_t start, end


@cython.final
cdef class Changes:
    """Each row's change is packed for the first client that sees it, and copied for the others."""

    cdef Records old, new
    cdef Memory index, packed

    def __init__(self, Records old, Records new):
        self.old, self.new, self.index, self.packed = old, new, new_memory(), new_memory()
        memset(self.index.grow(new.ids.count * sizeof(Packed)), 0, new.ids.count * sizeof(Packed))

    cdef bint copy(self, Memory out, uint32_t id, uint32_t skip) except -1:
        cdef Py_ssize_t row = self.new.index_of(id), head = 1
        cdef Packed* at = <Packed*>self.index.data + row
        if not at.end:
            at.start = self.packed.size
            self.new.pack_change(self.packed, id, 0, self.new.row_at(row), self.old)
            at.end = self.packed.size
        cdef uint8_t* change = self.packed.data + at.start
        if not change[0]:
            return False
        while change[head - 1] & 0x80:
            head += 1
        out.byte(change[0] | (skip != 0))
        if head > 1:
            memcpy(out.grow(head - 1), change + 1, head - 1)
        if skip:
            out.varint(skip)
        memcpy(out.grow(at.end - at.start - head), change + head, at.end - at.start - head)
        return True


cdef int pack_changed(Memory out, Records old, Records new, Ids stayed, Changes shared) except -1:
    cdef Ids altered = new.altered if new.base_rows is old.rows else stayed
    cdef Py_ssize_t i, j = 0, record, count = 0, start = open_section(out, new, CHANGED)
    cdef uint32_t id, next_id = 0
    for i in range(altered.count):
        id = altered.ids[i]
        while j < stayed.count and stayed.ids[j] < id:
            j += 1
        if j < stayed.count and stayed.ids[j] == id:
            record = out.size
            if (
                new.pack_change(out, id, id - next_id, new.row_of(id), old)
                if shared is None
                else shared.copy(out, id, id - next_id)
            ):
                count, next_id = count + 1, id + 1
            else:
                out.size = record
    return close_section(out, start, count)


cdef int split(Ids held, Ids seen, Ids gone, Ids come, Ids stayed) except -1:
    """Fills the last three."""
    gone.empty(held.count)
    come.empty(seen.count)
    stayed.empty(seen.count)
    cdef uint32_t* old = held.ids
    cdef uint32_t* new = seen.ids
    cdef uint32_t* both = stayed.ids
    cdef uint32_t* old_end = old + held.count
    cdef uint32_t* new_end = new + seen.count
    while old < old_end or new < new_end:
        while old_end - old >= 8 and new_end - new >= 8 and not memcmp(old, new, 32):
            memcpy(both, new, 32)
            old, new, both = old + 8, new + 8, both + 8
        while old < old_end and new < new_end and old[0] == new[0]:
            both[0] = new[0]
            old, new, both = old + 1, new + 1, both + 1
        if old < old_end and (new == new_end or old[0] < new[0]):
            gone.push(old[0])
            old += 1
        elif new < new_end:
            come.push(new[0])
            new += 1
    stayed.count = both - stayed.ids
    return 0


@cython.final
@cython.freelist(16)
cdef class Step:
    """What brings one key from its old records to its new, for any client."""

    cdef object key, older
    cdef Records old, new
    cdef Ids jumped, gone, come, stayed
    cdef Changes changes
    cdef uint8_t mark
    cdef bint is_used

    cdef int write(self, Memory out, some_held, some_seen) except -1:
        cdef Records old = self.old, new = self.new
        cdef Ids held = NO_IDS if old is None else old.ids if some_held is None else as_ids(some_held)
        cdef Ids seen = new.ids if some_seen is None else as_ids(some_seen), stayed = seen
        cdef Py_ssize_t i, start, count = 0
        cdef uint32_t next_id = 0
        if held is not seen and (held.count != seen.count or memcmp(held.ids, seen.ids, 4 * seen.count)):
            if self.gone is None:
                self.gone, self.come, self.stayed = new_ids(0), new_ids(0), new_ids(0)
            stayed = self.stayed
            split(held, seen, self.gone, self.come, stayed)
            pack_comings_and_goings(out, new, self.gone, self.come, NO_IDS if some_seen is None else self.older, self.mark)
        if stayed.count and old is not new:
            if self.is_used and self.changes is None:
                self.changes = Changes(old, new)
            pack_changed(out, old, new, stayed, self.changes)
            self.is_used = True
        if stayed.count and self.jumped is not None:
            start = open_section(out, new, JUMPED)
            for i in range(self.jumped.count):
                if stayed.index(self.jumped.ids[i]) >= 0:
                    out.varint(self.jumped.ids[i] - next_id)
                    count, next_id = count + 1, self.jumped.ids[i] + 1
            close_section(out, start, count)
        return 0


cdef list steps_between(dict old_records, dict records, baseline, actor_keys, jumps):
    cdef list steps = []
    cdef Step step
    for key, new in records.items():
        step = Step.__new__(Step)
        step.key, step.old, step.new = key, old_records.get(key), new
        step.older = baseline[key].rows if key in baseline else NO_IDS
        if step.old is not None and step.older is step.old.rows:
            step.older = step.old.ids
        step.jumped = as_ids(jumps[key]) if key in jumps else None
        step.mark = OF_ACTORS if key in actor_keys else 0
        steps.append(step)
    return steps


cdef int write_rows(Memory out, list steps, dict held_ids, dict seen_ids) except -1:
    cdef Step step
    for step in steps:
        step.write(out, held_ids.get(step.key), seen_ids.get(step.key))
    return 0


def pack_rows(old_records, held_ids, records, seen_ids, baseline, actor_keys, jumps):
    cdef Memory out = new_memory()
    write_rows(out, steps_between(old_records, records, baseline, actor_keys, jumps), held_ids, seen_ids)
    return out.take()


def pack_events(records, seen_ids):
    cdef Memory out = new_memory()
    write_events(out, records, seen_ids)
    return out.take()


cdef int write_events(Memory out, dict records, dict seen_ids) except -1:
    cdef Records events
    cdef Ids seen
    cdef Py_ssize_t i, start
    for key, events in records.items():
        seen = as_ids(seen_ids.get(key, events.ids))
        start = open_section(out, events, EVENTS)
        for i in range(seen.count):
            events.pack_whole(out, seen.ids[i], 0)
        close_section(out, start, seen.count)
    return 0

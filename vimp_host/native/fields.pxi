# Reads and writes attributes as the interpreter does, by remembering where an instance keeps each. Through
# `getattr`, these loops would be slower than Python's.

cdef extern from "fields.h":
    ctypedef struct Field:
        PyObject* name
    PyObject** place_of(Field* field, owner)
    PyObject** address_of(Field* field, owner)
    double float_in(Field* field, PyObject* owner)
    bint stores_plainly(PyTypeObject* type)
    bint overwrite(PyObject* held, Py_ssize_t holders, double number)
    void prefetch(const void* address)
    void prefetch_entries(table)


@cython.final
cdef class Fields:
    """Some attributes, by their number."""

    cdef tuple names
    cdef Memory memory
    cdef Field* fields

    def __init__(self, *names):
        self.names, self.memory = tuple([intern(name) for name in names]), new_memory()
        self.fields = <Field*>memset(self.memory.grow(len(names) * sizeof(Field)), 0, len(names) * sizeof(Field))
        for i in range(len(names)):
            self.fields[i].name = <PyObject*>self.names[i]


cdef inline object get(Fields of, owner, Py_ssize_t number):
    cdef PyObject** place = place_of(&of.fields[number], owner)
    return <object>place[0] if place else getattr(owner, <object>of.fields[number].name)


cdef inline int put(Fields of, owner, Py_ssize_t number, value) except -1:
    cdef PyObject** place = place_of(&of.fields[number], owner)
    cdef PyObject* old
    if place and stores_plainly(Py_TYPE(owner)):
        Py_INCREF(value)
        old, place[0] = place[0], <PyObject*>value
        Py_XDECREF(old)
    else:
        setattr(owner, <object>of.fields[number].name, value)
    return 0


cdef inline int put_float(Fields of, owner, Py_ssize_t number, double value) except -1:
    cdef PyObject** place = place_of(&of.fields[number], owner)
    if place and stores_plainly(Py_TYPE(owner)) and overwrite(place[0], 1, value):
        return 0
    return put(of, owner, number, value)


cdef inline double double_at(Fields of, owner, Py_ssize_t number) except? -1:
    cdef double value = float_in(&of.fields[number], <PyObject*>owner)
    return value if value == value else get(of, owner, number)


cdef void foresee(Fields of, list owners) noexcept:
    """Asks for the memory of all their fields at once.

    A room wakes to cold caches. A loop that does much for each owner would wait for one miss after another.
    """
    cdef Py_ssize_t i, number, count = len(of.names)
    cdef PyObject** address
    for i in range(len(owners)):
        prefetch(<char*>PyList_GET_ITEM(owners, i) - 32)
        prefetch(PyList_GET_ITEM(owners, i))
    for i in range(len(owners)):
        for number in range(count):
            prefetch(address_of(&of.fields[number], <object>PyList_GET_ITEM(owners, i)))
    for i in range(len(owners)):
        for number in range(count):
            address = address_of(&of.fields[number], <object>PyList_GET_ITEM(owners, i))
            if address:
                prefetch(address[0])


cdef int foresee_values(list tables) except -1:
    """The same for the values of some small dicts."""
    cdef Py_ssize_t at
    cdef PyObject* value
    for table in tables:
        if type(table) is dict:
            prefetch_entries(table)
    for table in tables:
        at = 0
        while type(table) is dict and PyDict_Next(table, &at, NULL, &value):
            prefetch(value)
    return 0


cdef list column(Fields of, list owners, Py_ssize_t number):
    """One field of each, after `foresee`ing them all."""
    foresee(of, owners)
    return [get(of, owner, number) for owner in owners]


cdef dict known_fields = {}


cdef Fields fields_named(tuple names):
    fields = known_fields.get(names)
    if fields is None:
        if len(known_fields) >= 1024:
            known_fields.clear()
        fields = known_fields[names] = Fields(*names)
    return <Fields>fields


cdef object new_tuple(type kind, tuple items):
    """A named one, whose own `__new__` is Python."""
    arguments = (items,)
    return (<PyTypeObject*>tuple).tp_new(kind, <PyObject*>arguments, NULL)


cdef inline object item(named, Py_ssize_t index):
    """Of a tuple, named or not."""
    if not (isinstance(named, tuple) and index < PyTuple_GET_SIZE(named)):
        raise TypeError(f"{named!r} has no item {index}")
    return <object>PyTuple_GET_ITEM(named, index)

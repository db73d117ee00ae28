# The twin of room/play/moves.py. It runs what game/movement/program.py makes of a `move`.
#
# An actor is written to only when its program has ended. So wherever Python might raise or give another
# number, the program gives up, and the function itself is called.

cdef enum:  # as `Op` in program.py
    LOAD, STORE, COPY, JUMP, JUMP_IF, JUMP_UNLESS, ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, ABSOLUTE
    LESS, LESS_OR_EQUAL, EQUAL, UNEQUAL, NOT, SINE, COSINE, CALL, END
    EMPTY, LOAD_KEY, LOAD_PRESS, ANGLE_OF, POWER

cdef extern from "Python.h":
    object PyObject_Vectorcall(function, PyObject** arguments, size_t count, PyObject* names)

cdef enum:
    UNSET, BOOL, INT, FLOAT

cdef struct Value:
    double number
    int kind
    bint is_written

cdef struct Instruction:
    int op
    int number  # Its last operand, where that names no register.
    Value* to
    Value* a
    Value* b


cdef inline bint unbox(Value* value, boxed) noexcept:
    value.number = plain_number(boxed)
    value.kind = FLOAT if type(boxed) is float else INT if type(boxed) is int else BOOL
    return isfinite(value.number)


cdef inline object box(Value* value):
    if value.kind == FLOAT:
        return value.number
    return <object>(<int64_t>value.number) if value.kind == INT else <object>(value.number != 0)


cdef inline bint hold(Value* to, double number, int kind) noexcept:
    """An integer has no negative zero, and must stay exact."""
    if kind == FLOAT:
        to.number, to.kind = number, FLOAT
        return isfinite(number)
    to.number, to.kind = number + 0.0, INT
    return fabs(number) < EXACT


@cython.final
cdef class Routine:
    """One class's `move`."""

    cdef Memory memory
    cdef Instruction* code
    cdef Value* values
    cdef Py_ssize_t checked_at
    cdef bint is_current, takes_time
    cdef Fields of_me, of_keys
    cdef tuple presses, calls, guards
    cdef object function

    def __init__(self, move, program):
        self.function, self.takes_time, self.checked_at = move.function, move.takes_time, -1
        if program is None:
            return
        self.of_me, self.of_keys = Fields(*program.fields["me"]), Fields(*program.fields["keys"])
        self.presses, self.calls, self.guards = [tuple(it) for it in (program.fields["pressed"], program.calls, program.guards)]
        self.memory = new_memory()
        cdef Py_ssize_t i, size = len(program.values) * sizeof(Value) + len(program.code) * sizeof(Instruction)
        self.values = <Value*>memset(self.memory.grow(size), 0, size)
        self.code = <Instruction*>(self.values + len(program.values))
        for i, (op, to, a, b) in enumerate(program.code):
            self.code[i] = Instruction(op, b, self.values + <int>to, self.values + <int>a, self.values + <int>b)
        for i, value in enumerate(program.values):
            if value is not None:
                unbox(&self.values[i], value)

    cdef bint holds(self) except -1:
        """Whether the constants and helpers are still those that it was made with."""
        if not self.code:
            return False
        try:
            for is_attribute, owner, key, expected in self.guards:
                if (getattr(owner, key) if is_attribute else owner[key]) is not expected:
                    return False
        except Exception:
            return False
        return True

    cdef object _call(self, int call):
        function, registers = <tuple>self.calls[call]
        cdef Py_ssize_t i, count = len(<tuple>registers)
        arguments = PyTuple_New(count)
        for i in range(count):
            value = box(&self.values[<Py_ssize_t>(<tuple>registers)[i]])
            Py_INCREF(value)
            PyTuple_SET_ITEM(arguments, i, value)
        return PyObject_Vectorcall(function, PySequence_Fast_ITEMS(arguments), count, NULL)

    cdef bint run(self, me, keys) except -1:
        """False if it gave up."""
        cdef Value* to
        cdef Value* a
        cdef Value* b
        cdef Instruction* next = self.code
        cdef Instruction* it
        cdef bint is_sound = True
        while next.op == EMPTY:
            next.to[0] = Value(0, UNSET, False)
            next += 1
        while is_sound:
            it, next = next, next + 1
            to, a, b = it.to, it.a, it.b
            if it.op == LOAD:
                is_sound = a.kind or unbox(a, get(self.of_me, me, it.number))
                to.number, to.kind = a.number, a.kind
            elif it.op == LOAD_KEY:
                is_sound = unbox(to, get(self.of_keys, keys, it.number))
            elif it.op == LOAD_PRESS:
                is_sound = unbox(to, getattr(keys.pressed, self.presses[it.number]))
            elif it.op == STORE:
                to.number, to.kind, to.is_written = a.number, a.kind, True
            elif it.op == COPY:
                to.number, to.kind, is_sound = a.number, a.kind, a.kind
            elif it.op == JUMP:
                next = self.code + it.number
            elif it.op == JUMP_IF:
                next = self.code + it.number if a.number else next
            elif it.op == JUMP_UNLESS:
                next = next if a.number else self.code + it.number
            elif it.op == ADD:
                is_sound = hold(to, a.number + b.number, max(a.kind, b.kind))
            elif it.op == SUBTRACT:
                is_sound = hold(to, a.number - b.number, max(a.kind, b.kind))
            elif it.op == MULTIPLY:
                is_sound = hold(to, a.number * b.number, max(a.kind, b.kind))
            elif it.op == DIVIDE:
                is_sound = b.number != 0 and hold(to, a.number / b.number, FLOAT)
            elif it.op == NEGATE:
                hold(to, -a.number, a.kind)
            elif it.op == ABSOLUTE:
                hold(to, fabs(a.number), a.kind)
            elif it.op == LESS:
                to.number, to.kind = a.number < b.number, BOOL
            elif it.op == LESS_OR_EQUAL:
                to.number, to.kind = a.number <= b.number, BOOL
            elif it.op == EQUAL:
                to.number, to.kind = a.number == b.number, BOOL
            elif it.op == UNEQUAL:
                to.number, to.kind = a.number != b.number, BOOL
            elif it.op == NOT:
                to.number, to.kind = a.number == 0, BOOL
            elif it.op == SINE:
                hold(to, sin(a.number), FLOAT)
            elif it.op == COSINE:
                hold(to, cos(a.number), FLOAT)
            elif it.op == ANGLE_OF:
                hold(to, atan2(a.number, b.number), FLOAT)
            elif it.op == POWER:
                if max(a.kind, b.kind) == FLOAT and a.number > 0:
                    is_sound = hold(to, pow(a.number, b.number), FLOAT)
                else:
                    is_sound = unbox(to, box(a) ** box(b))
            elif it.op == CALL:
                is_sound = unbox(to, self._call(it.number))
            else:
                # The instructions after the end name the fields that may have been assigned.
                while next.op == STORE:
                    to = next.to
                    if to.is_written and to.kind == FLOAT:
                        put_float(self.of_me, me, next.number, to.number)
                    elif to.is_written:
                        put(self.of_me, me, next.number, box(to))
                    next += 1
                return True
        return False


@cython.final
cdef class Moves:
    cdef dict routines
    cdef Py_ssize_t ticks

    def __init__(self, moves):
        self.routines = {kind: Routine(move, move.program_for(kind)) for kind, move in moves.items()}

    cdef int _foresee(self, list pairs) except -1:
        cdef Routine routine = self.routines.get(type(item(pairs[0], 0)))
        if routine is not None and routine.code:
            foresee(routine.of_me, [item(pair, 0) for pair in pairs])
            foresee(routine.of_keys, [item(pair, 1) for pair in pairs])
        return 0

    def run(self, driven, dt, time, bint has_slept=False):
        cdef Routine routine = None
        cdef tuple pair
        kind = None
        self.ticks += 1
        cdef list pairs = list(driven)
        if pairs and has_slept:
            self._foresee(pairs)
        for pair in pairs:
            me, keys = pair
            if type(me) is not kind:
                kind = type(me)
                routine = self.routines.get(kind)
            if routine is None:
                continue
            if routine.checked_at != self.ticks:
                routine.checked_at = self.ticks
                routine.is_current = routine.holds() and unbox(routine.values, dt) and unbox(routine.values + 1, time)
            try:
                if routine.is_current and routine.run(me, keys):
                    continue
            except Exception:
                pass  # The function raises it too, with the author's own line.
            if routine.takes_time:
                routine.function(me, keys, dt, time)
            else:
                routine.function(me, keys, dt)

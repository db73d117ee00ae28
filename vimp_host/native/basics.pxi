# Twins of basics.py.

cdef double[7] TENS = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6]


def rounded(double value, int digits):
    cdef double scaled, whole
    if 0 <= digits <= 6:
        scaled = value * TENS[digits]
        whole = rint(scaled)
        # Away from a tie, the product's own rounding cannot have changed which whole number is nearest.
        if fabs(scaled) < 2.0**44 and fabs(scaled - whole) < 0.49:
            return whole / TENS[digits]
    return round(<object>value, digits)


def named_tuple(type kind not None, tuple items not None):
    if not issubclass(kind, tuple):
        raise TypeError(f"{kind!r} is no tuple")
    return new_tuple(kind, items)


def having(owners, str path not None):
    cdef list everybody = list(owners), values = everybody
    cdef Py_ssize_t i
    for name in path.split("."):
        values = column(fields_named((name,)), values, 0)
    return [everybody[i] for i in range(len(values)) if values[i]]

# The twin of server/net/framing.py's `framed_inputs`. It reads what clients send, so every read is checked.

cdef enum:
    TEXT_FRAME = 0x81
    BINARY_FRAME = 0x82
    MASKED = 0x80
    SHORT = 125


cdef tuple kinds = None  # They cannot be imported until this module has been.


cdef struct Cursor:
    const uint8_t* at
    const uint8_t* end


cdef inline bint skip(Cursor* cursor, const char* text, Py_ssize_t size) noexcept:
    if cursor.end - cursor.at < size or memcmp(cursor.at, text, size):
        return False
    cursor.at += size
    return True


cdef inline bint read_digits(Cursor* cursor, int most, uint64_t* number) noexcept:
    """A number past 64 bits keeps its low ones."""
    cdef const uint8_t* start = cursor.at
    number[0] = 0
    while cursor.at < cursor.end and c"0" <= cursor.at[0] <= c"9":
        number[0] = number[0] * 10 + (cursor.at[0] - c"0")
        cursor.at += 1
    return 0 < cursor.at - start <= most


cdef double read_number(Cursor* cursor) except? -1:
    """With the colon before it. NaN if it is malformed, or more than an f32 holds."""
    cdef char text[SHORT + 1]
    cdef uint64_t whole, fraction = 0, scale = 1
    if not skip(cursor, ":", 1):
        return NAN
    cdef const uint8_t* start = cursor.at
    cdef bint is_negative = skip(cursor, "-", 1)
    if not read_digits(cursor, 40, &whole):
        return NAN
    cdef const uint8_t* point = cursor.at
    if skip(cursor, ".", 1) and not read_digits(cursor, 40, &fraction):
        return NAN
    if skip(cursor, "e", 1) or skip(cursor, "E", 1):
        skip(cursor, "-", 1) or skip(cursor, "+", 1)
        if not read_digits(cursor, 3, &whole):
            return NAN
    elif cursor.at - start <= 15:
        # A double holds both numbers exactly, so dividing them rounds as `float` does.
        for _ in range(cursor.at - point - 1):
            scale *= 10
        return (-1.0 if is_negative else 1.0) * (<double>(whole * scale + fraction) / <double>scale)
    memcpy(text, start, cursor.at - start)  # The digits' limits keep it under 90 bytes.
    text[cursor.at - start] = 0
    cdef double number = PyOS_string_to_double(text, NULL, NULL)
    return number if fabs(number) <= FLT_MAX else NAN


cdef object read_input(Cursor cursor, conn):
    """The grammar of wire/inputs.py. None if it does not hold."""
    cdef uint64_t seq, flags = 0
    cdef const uint8_t* name = NULL
    cdef Py_ssize_t length = 0
    cdef double x = 0, y = 0
    if not read_digits(&cursor, 20, &seq):
        return None
    cdef bint is_down = skip(&cursor, ":down:", 6), is_stick
    if is_down or skip(&cursor, ":up:", 4):
        name = cursor.at
        while cursor.at < cursor.end and cursor.at[0] != c":":
            cursor.at += 1
        length = cursor.at - name
        if not length:
            return None
    else:
        is_stick = skip(&cursor, ":stick", 6)
        if not (is_stick or skip(&cursor, ":aim", 4)):
            return None
        x = read_number(&cursor)
        y = read_number(&cursor)
        if x != x or y != y:
            return None
        if is_stick:
            return new_tuple(kinds[2], (conn, <uint32_t>seq, x, y)) if cursor.at == cursor.end else None
        if not (skip(&cursor, ":", 1) and read_digits(&cursor, 10, &flags)):
            return None
    view = None if cursor.at == cursor.end else <object>read_number(&cursor)
    if view != view or cursor.at != cursor.end:
        return None
    if name:
        return new_tuple(kinds[0], (conn, <uint32_t>seq, is_down, PyUnicode_DecodeASCII(<char*>name, length, NULL), view))
    return new_tuple(kinds[1], (conn, <uint32_t>seq, x, y, <uint32_t>flags, view))


cdef bint is_plain_text(Cursor text) noexcept:
    """Whether it is ASCII that JSON would not escape."""
    while text.at < text.end and 0x20 <= text.at[0] < 0x7F and text.at[0] != c'"' and text.at[0] != c"\\":
        text.at += 1
    return text.at == text.end


cdef bint open_json(Cursor message, Cursor* text, int64_t* sent_at) noexcept:
    """Takes `[5,"TEXT"]` or `[5,"TEXT",SENT_AT]`."""
    cdef uint64_t time
    cdef const uint8_t* digits
    if not skip(&message, '[5,"', 4):
        return False
    text.at, text.end = message.at, <const uint8_t*>memchr(message.at, c'"', message.end - message.at)
    if not text.end:
        return False
    message.at = text.end + 1
    if skip(&message, ",", 1):
        digits = message.at
        if not read_digits(&message, 15, &time) or (digits[0] == c"0" and message.at - digits > 1):
            return False
        sent_at[0] = time
    return skip(&message, "]", 1) and message.at == message.end


cdef bint open_msgpack(Cursor message, Cursor* text, int64_t* sent_at) noexcept:
    """Takes the same two shapes, with a time of up to 32 bits."""
    cdef bint is_dated = skip(&message, b"\x93\x05", 2)
    cdef Py_ssize_t size
    if not (is_dated or skip(&message, b"\x92\x05", 2)):
        return False
    if skip(&message, b"\xd9", 1) and message.at < message.end:
        size = message.at[0]
    elif message.at < message.end and message.at[0] & 0xE0 == 0xA0:
        size = message.at[0] & 0x1F
    else:
        return False
    if message.end - message.at - 1 < size:
        return False
    text.at, text.end = message.at + 1, message.at + 1 + size
    size = message.end - text.end
    if not (is_dated and size):
        return not (is_dated or size)
    if size == 1:
        sent_at[0] = text.end[0]
        return text.end[0] < 0x80
    if not (0xCC <= text.end[0] <= 0xCE and size == 1 + (1 << (text.end[0] - 0xCC))):
        return False
    sent_at[0], message.at = 0, text.end + 1
    while message.at < message.end:
        sent_at[0] = sent_at[0] << 8 | message.at[0]
        message.at += 1
    return True


def framed_inputs(bytes data not None, conn):
    global kinds
    if kinds is None:
        from vimp_host.wire.inputs import AimInput, KeyInput, StickInput

        kinds = KeyInput, AimInput, StickInput
    cdef Cursor read = Cursor(<const uint8_t*>data, <const uint8_t*>data + len(data)), text
    cdef uint8_t payload[SHORT]
    cdef list inputs = []
    cdef int64_t sent_at
    cdef int size, i
    cdef bint is_open
    while read.at < read.end:
        if read.end - read.at < 6 or not TEXT_FRAME <= read.at[0] <= BINARY_FRAME:
            return None
        size = read.at[1] - MASKED
        if not 0 <= size <= SHORT or read.end - read.at - 6 < size:
            return None
        for i in range(size):
            payload[i] = read.at[6 + i] ^ read.at[2 + (i & 3)]
        sent_at = -1
        if read.at[0] == TEXT_FRAME:
            is_open = open_json(Cursor(&payload[0], &payload[0] + size), &text, &sent_at)
        else:
            is_open = open_msgpack(Cursor(&payload[0], &payload[0] + size), &text, &sent_at)
        input = read_input(text, conn) if is_open and is_plain_text(text) else None
        if input is None:
            return None
        inputs.append((input, None if sent_at < 0 else <object>sent_at))
        read.at += 6 + size
    return inputs

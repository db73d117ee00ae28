# The twin of room/play/inputs.py's `heard_from`.

cdef enum:
    SENDERS_CHANNEL, ACTIVE_AT
cdef enum:
    PHASE, VIEW_LAG
cdef enum:
    LAST_FRAME, FRAME_TIME, NEXT_FRAME

cdef Fields SENDER = Fields("channel", "active_at")
cdef Fields OF_SENDER = Fields("phase", "view_lag")
cdef Fields TICKS = Fields("frame", "frame_time", "next_frame")
cdef object READY = None  # It cannot be imported until this module has been.


def heard_from(seat, view, bint is_active, now, ticks):
    global READY
    if READY is None:
        from vimp_host.room.members.channel import READY
    channel = get(SENDER, seat, SENDERS_CHANNEL)
    if get(OF_SENDER, channel, PHASE) != READY:
        return False
    if is_active:
        put(SENDER, seat, ACTIVE_AT, now)
    cdef double frames, wait
    if view is not None:
        frames, wait = double_at(TICKS, ticks, LAST_FRAME) + 1 - <double>view, double_at(TICKS, ticks, NEXT_FRAME) - <double>now
        put_float(OF_SENDER, channel, VIEW_LAG, frames * double_at(TICKS, ticks, FRAME_TIME) - wait)
    return True

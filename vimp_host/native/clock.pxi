# The twin of clock.py's `fire_due`.

from heapq import heappop, heapreplace

cdef enum:
    TIMER_CALL, TIMER_START, PERIOD, REPEATS, FIRED
cdef enum:
    TIME, QUEUE, ORDER

cdef Fields TIMER = Fields("call", "start", "period", "repeats", "fired")
cdef Fields CLOCK = Fields("time", "_queue", "_order")


def fire_due(clock, double target):
    cdef list queue = get(CLOCK, clock, QUEUE)
    cdef double moment
    while queue and <double>item(queue[0], 0) <= target:
        due, last, _, timer = <tuple>queue[0]
        call = get(TIMER, timer, TIMER_CALL)
        if call and get(TIMER, timer, REPEATS):
            fired = get(TIMER, timer, FIRED) + 1
            put(TIMER, timer, FIRED, fired)
            moment = double_at(TIMER, timer, TIMER_START) + double_at(TIMER, timer, PERIOD) * (<double>fired + 1)
            heapreplace(queue, (floor(moment * 1e6 + 0.5) / 1e6, last, next(get(CLOCK, clock, ORDER)), timer))
        else:
            heappop(queue)
            put(TIMER, timer, TIMER_CALL, None)
        if call:
            put(CLOCK, clock, TIME, due)
            call()

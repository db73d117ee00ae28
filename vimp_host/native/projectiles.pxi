# The twin of room/play/projectiles/targets.py's `close_pairs`. It tries every pair, where Python sorts first.

cdef struct Point:
    double x, y

cdef struct Extent:
    double left, top, right, bottom


cdef const void* copy_of(array, Py_ssize_t size, list copies) except NULL:
    """The array's `size` bytes, row by row. They last as long as `copies`."""
    cdef bytes data = array.tobytes()
    if len(data) != size:
        raise ValueError(f"expected an array of {size} bytes, and not {len(data)}")
    copies.append(data)
    return <const char*>data


cdef inline double dot_of(Point a, Point b) noexcept:
    return a.x * b.x + a.y * b.y


cdef inline Point offset_of(Point a, Point b) noexcept:
    return Point(a.x - b.x, a.y - b.y)


cdef inline Point scaled_by(Point a, double factor) noexcept:
    """As a product of complex numbers, whose zeros may have other signs."""
    return Point(a.x * factor - a.y * 0.0, a.x * 0.0 + a.y * factor)


def close_pairs(sweeps, trails, double now):
    cdef list copies = []
    cdef Py_ssize_t shots = len(sweeps.ids), frames = len(trails.place), columns = len(trails.reach)
    cdef Py_ssize_t numbers = shots * sizeof(double), cells = frames * columns
    cdef const Point* starts = <const Point*>copy_of(sweeps.start, shots * sizeof(Point), copies)
    cdef const Point* ends = <const Point*>copy_of(sweeps.end, shots * sizeof(Point), copies)
    cdef const double* since = <const double*>copy_of(sweeps.since, numbers, copies)
    cdef const double* until = <const double*>copy_of(sweeps.until, numbers, copies)
    cdef const double* radius = <const double*>copy_of(sweeps.radius, numbers, copies)
    cdef const double* lag = <const double*>copy_of(sweeps.lag, numbers, copies)
    cdef const Point* places = <const Point*>copy_of(trails.place, cells * sizeof(Point), copies)
    cdef const Point* velocities = <const Point*>copy_of(trails.velocity, cells * sizeof(Point), copies)
    cdef const double* angles = <const double*>copy_of(trails.angle, cells * sizeof(double), copies)
    cdef const double* reach = <const double*>copy_of(trails.reach, columns * sizeof(double), copies)
    cdef Memory memory = new_memory()
    cdef Point* middles = <Point*>memory.grow(shots * sizeof(Point))
    cdef double seconds = trails.frame_seconds, longest = -INFINITY, most_lag = 0
    cdef double fastest, margin, past_frame, share
    cdef Py_ssize_t shot, column, row, cell
    cdef Point start, way, gap, middle
    cdef Extent near
    for shot in range(shots):
        way = offset_of(ends[shot], starts[shot])
        middles[shot] = Point((starts[shot].x + ends[shot].x) / 2, (starts[shot].y + ends[shot].y) / 2)
        longest, most_lag = max(longest, sqrt(dot_of(way, way)) / 2 + radius[shot]), max(most_lag, lag[shot])
    for column in range(columns if frames else 0):
        near, fastest = Extent(INFINITY, INFINITY, -INFINITY, -INFINITY), 0
        for row in range(row_of_lag(most_lag, seconds, frames) + 1):
            cell = row * columns + column
            near.left, near.right = fmin(near.left, places[cell].x), fmax(near.right, places[cell].x)
            near.top, near.bottom = fmin(near.top, places[cell].y), fmax(near.bottom, places[cell].y)
            fastest = max(fastest, sqrt(dot_of(velocities[cell], velocities[cell])))
        margin = reach[column] + longest + 1.5 * seconds * fastest
        near = Extent(near.left - margin, near.top - margin, near.right + margin, near.bottom + margin)
        for shot in range(shots):
            middle = middles[shot]
            if not (near.left <= middle.x) & (middle.x <= near.right) & (near.top <= middle.y) & (middle.y <= near.bottom):
                continue
            row = row_of_lag(lag[shot], seconds, frames)
            cell, past_frame = row * columns + column, since[shot] - lag[shot] - (now - row * seconds)
            start = offset_of(offset_of(starts[shot], places[cell]), scaled_by(velocities[cell], past_frame))
            way = offset_of(offset_of(ends[shot], starts[shot]), scaled_by(velocities[cell], until[shot] - since[shot]))
            share = -dot_of(start, way) / max(dot_of(way, way), 1e-18)
            share = 0 if share < 0 else 1 if share > 1 else share
            gap = Point(start.x + way.x * share, start.y + way.y * share)
            if sqrt(dot_of(gap, gap)) <= reach[column] + radius[shot]:
                yield (
                    sweeps.ids.item(shot), column, complex(start.x, start.y), complex(way.x, way.y),
                    angles[cell], since[shot], until[shot],
                )


cdef inline Py_ssize_t row_of_lag(double lag, double seconds, Py_ssize_t frames) noexcept:
    cdef double row = rint(lag / seconds)
    return 0 if not row > 0 else frames - 1 if row >= frames else <Py_ssize_t>row

# Twins of what is done for each client in each frame: its eye, its view, and putting its frame together.

cdef enum:  # as `Flag`
    CAMERA = 1, RESET = 2, SHAKE = 4, PLAYER = 8, ZOOM = 16, FOG = 32, KEY = 64, BLIND = 128


cdef int pack_float(Memory out, value) except -1:
    cdef double number = plain_number(value)
    cdef uint32_t bits
    if number != number:
        try:
            number = max(-FLT_MAX, min(value, FLT_MAX)) if value == value else 0
        except TypeError:
            number = 0
    cdef float single = -FLT_MAX if number < -FLT_MAX else FLT_MAX if number > FLT_MAX else number
    memcpy(&bits, &single, 4)
    return out.big_endian(bits, 4)


def pack_view(camera, double zoom, bint fog, bint reset, shake, player, bint blind=False):
    cdef Memory out = new_memory()
    cdef uint8_t flags = FOG * fog | BLIND * blind | RESET * reset
    out.byte(0)
    if camera:
        flags |= CAMERA
        for value in camera:
            pack_float(out, value)
    if zoom != 1:
        flags |= ZOOM
        pack_float(out, zoom)
    if shake is not None:
        flags |= SHAKE
        out.text(shake)
    if player:
        flags |= PLAYER
        game_id, input_seq, state = player
        out.varint(game_id)
        out.varint(input_seq & 0xFFFFFFFF)
        out.varint(len(state))
        for value in state:
            pack_float(out, value)
    out.data[0] = flags
    return out.take()


cdef enum:
    ID, ALIVE, ACTOR, CHANNEL, OWN_CAMERA
cdef enum:
    CONN, SYNC, CAMERA_RESET, OWN_SHAKE, INPUT_SEQ
cdef enum:
    TARGET, OWN_ZOOM
cdef enum:
    SIGHT, RECORDS, HELD_IDS, SECRETS, MISSED_JUMPS

cdef Fields SEAT = Fields("id", "alive", "actor", "channel", "camera")
cdef Fields OF_CHANNEL = Fields("conn", "sync", "camera_reset", "shake", "input_seq")
cdef Fields OF_CAMERA = Fields("_target", "_zoom")
cdef Fields VIEWER = Fields("sight", "_records", "_ids", "_secrets", "_missed_jumps")


cdef object followed_actor(seat):
    """Their actor, if they are alive and their camera is on it. Otherwise None."""
    actor, camera = get(SEAT, seat, ACTOR), get(SEAT, seat, OWN_CAMERA)
    return actor if get(SEAT, seat, ALIVE) and get(OF_CAMERA, camera, TARGET) is None else None


cdef object zoom_of(seat):
    return get(OF_CAMERA, get(SEAT, seat, OWN_CAMERA), OWN_ZOOM)


cdef object Eye = None, SyncViewer = None  # They cannot be imported until this module has been.


def eyes_of(seats, eye_of):
    global Eye
    if Eye is None:
        from vimp_host.room.play.watching import Eye
    cdef list eyes = []
    foresee(PLACE, column(SEAT, list(seats), ACTOR))
    for seat in seats:
        actor = followed_actor(seat)
        if actor is None:
            eyes.append(eye_of(seat))
        else:
            eyes.append(new_tuple(Eye, (seat, get(PLACE, actor, X), get(PLACE, actor, Y), zoom_of(seat))))
    return eyes


@cython.final
cdef class ViewLister:
    cdef dict state_fields
    cdef object pack, timed

    def __init__(self, packer):
        self.state_fields = {kind: Fields(*names) for kind, names in packer.state_fields.items()}
        self.pack, self.timed = packer.pack, packer.timed

    def views(self, dict sights, viewers, time):
        cdef Memory out = new_memory()
        cdef list views = [], seats = list(sights)
        foresee(OF_CHANNEL, column(SEAT, seats, CHANNEL))
        foresee(OF_CAMERA, [get(SEAT, seat, OWN_CAMERA) for seat in seats])
        foresee(VIEWER, list(viewers.values()))
        for seat, sight in sights.items():
            viewer, channel, actor = viewers[seat], get(SEAT, seat, CHANNEL), followed_actor(seat)
            put(VIEWER, viewer, SIGHT, sight)
            is_steady = not get(OF_CHANNEL, channel, CAMERA_RESET) and get(OF_CHANNEL, channel, OWN_SHAKE) is None
            if actor is not None and is_steady and get(OF_CHANNEL, channel, SYNC):
                view = self._pack_steady(out, seat, channel, actor, item(sight, 2), time)
            else:
                view = self.pack(seat, sight, time)
            views.append((get(OF_CHANNEL, channel, CONN), viewer, view))
        return views

    cdef bytes _pack_steady(self, Memory out, seat, channel, actor, bint fog, time):
        cdef Fields state = self.state_fields[type(actor)]
        cdef bint is_timed = type(actor) in self.timed
        cdef Py_ssize_t i
        zoom = zoom_of(seat)
        cdef bint is_zoomed = plain_number(zoom) != 1
        out.size = 0
        out.byte(PLAYER | FOG * fog | ZOOM * is_zoomed)
        if is_zoomed:
            pack_float(out, zoom)
        out.varint(get(SEAT, seat, ID))
        out.varint(<uint32_t><uint64_t>get(OF_CHANNEL, channel, INPUT_SEQ))
        out.varint(len(state.names) + is_timed)
        for i in range(len(state.names)):
            pack_float(out, get(state, actor, i))
        if is_timed:
            pack_float(out, time)
        return out.take()


@cython.final
cdef class Bodies:
    """`SyncViewer.write` for a client that holds a frame, keeps up, and is owed nothing private."""

    cdef object snapshot, earlier, records, events
    cdef list steps
    cdef bytes shared

    def __init__(self, snapshot):
        global SyncViewer
        if SyncViewer is None:
            from vimp_host.room.sync.sync_viewer import SyncViewer
        self.snapshot, self.earlier = snapshot, snapshot.earlier_records

    cdef bytes write(self, Memory out, viewer):
        """A body of its own goes to `out`, and one that others share is returned. None for any other client."""
        if type(viewer) is not SyncViewer or not self.earlier:
            return None
        held, held_ids, sight = get(VIEWER, viewer, RECORDS), get(VIEWER, viewer, HELD_IDS), get(VIEWER, viewer, SIGHT)
        ids = item(sight, 0)
        if held is not self.earlier or item(sight, 1) or item(sight, 3):
            return None
        if get(VIEWER, viewer, SECRETS) or get(VIEWER, viewer, MISSED_JUMPS):
            return None
        snapshot = self.snapshot
        if self.records is None:
            self.records, self.events = snapshot.records, snapshot.event_records if snapshot.events else None
            self.steps = steps_between(held, self.records, snapshot.baseline, snapshot.actor_keys, snapshot.jumps)
            self.shared = snapshot.shared_body
        cdef bint is_shared = not (ids or held_ids)
        cdef Py_ssize_t start = out.size
        if not is_shared or self.shared is None:
            write_rows(out, self.steps, held_ids, ids)
            if self.events is not None:
                write_events(out, self.events, ids)
            if is_shared:
                self.shared = snapshot.shared_body = out.take(start)
                out.size = start
        put(VIEWER, viewer, RECORDS, self.records)
        put(VIEWER, viewer, HELD_IDS, ids)
        return self.shared if is_shared else b""


cdef enum:
    LONGEST_HEADER = 10


cdef bytes with_header(Memory out, Py_ssize_t more):
    """The start of a message, which `out` has after the room for its header. `more` bytes will follow."""
    cdef Py_ssize_t end = out.size, size = end - LONGEST_HEADER + more
    cdef int digits = 0 if size <= SHORT else 2 if size < 1 << 16 else 8
    cdef Py_ssize_t start = LONGEST_HEADER - 2 - digits
    out.size = start
    out.byte(BINARY_FRAME)
    out.byte(size if size <= SHORT else 126 if size < 1 << 16 else 127)
    out.big_endian(size, digits)
    out.size = end
    return out.take(start)


def queue_frames(dict clients, snapshot, list views):
    cdef Bodies bodies = Bodies(snapshot)
    cdef Memory out = new_memory()
    cdef bytes stamp = snapshot.sync_stamp, start, body
    cdef Py_ssize_t dropped = 0
    foresee(OF_LINK, column(CLIENT, list(clients.values()), OWN_LINK))
    foresee_values([get(VIEWER, item(each, 1), HELD_IDS) for each in views if type(item(each, 1)) is SyncViewer])
    out.grow(LONGEST_HEADER)
    for conn, viewer, view in views:
        client = clients.get(conn)
        if client is None:
            continue
        behind = get(OF_LINK, get(CLIENT, client, OWN_LINK), BEHIND)
        out.size = LONGEST_HEADER
        out.extend(stamp)
        out.extend(<bytes?>view)
        body = None if behind else bodies.write(out, viewer)
        if body is None:
            dropped += bool(behind)
            parts = viewer.write(snapshot, view, client.compact, behind)
            if not parts:
                continue
            start, body = parts
            out.size = LONGEST_HEADER
            out.extend(start)
        outbox = <list?>get(CLIENT, client, OUTBOX)
        outbox.append(with_header(out, len(body)))
        outbox.append(body)
    return dropped

# Twins of server/net/intake.py and server/rooms/outlet.py. Only on Linux are they given a socket.

cdef extern from *:
    """
    #ifdef __linux__
    #include <sys/epoll.h>
    #include <sys/socket.h>
    #define send_now(fd, data, size) send(fd, data, size, MSG_DONTWAIT | MSG_NOSIGNAL)
    #define wait_for_none(epoll, events, most) epoll_wait(epoll, events, most, 0)
    #define descriptor_at(events, index) (events)[index].data.fd
    typedef struct epoll_event ready_event;

    static Py_ssize_t receive_dated(int fd, void *data, size_t size, double *time) {
        union { struct cmsghdr aligned; char bytes[64]; } notes;
        struct iovec part = {data, size};
        struct msghdr message = {NULL, 0, &part, 1, &notes, sizeof notes, 0};
        Py_ssize_t got = recvmsg(fd, &message, MSG_DONTWAIT);
        struct cmsghdr *note = got < 0 ? NULL : CMSG_FIRSTHDR(&message);
        struct timespec at = {0, 0};
        if (note && note->cmsg_len == CMSG_LEN(sizeof at)) memcpy(&at, CMSG_DATA(note), sizeof at);
        *time = at.tv_sec + at.tv_nsec / 1e9;
        return got < 0 ? 0 : got;
    }
    #else
    #define send_now(fd, data, size) (-1)
    #define wait_for_none(epoll, events, most) 0
    #define descriptor_at(events, index) (-1)
    #define receive_dated(fd, data, size, time) 0
    typedef struct { int unused; } ready_event;
    #endif
    """
    ctypedef struct ready_event:
        pass
    Py_ssize_t send_now(int fd, const void* data, size_t size)
    int wait_for_none(int epoll, ready_event* events, int most)
    int descriptor_at(ready_event* events, int index)
    Py_ssize_t receive_dated(int fd, void* data, size_t size, double* time)

cdef enum:
    OWN_LINK, OUTBOX
cdef enum:
    BEHIND, FREE_DESCRIPTOR

cdef Fields CLIENT = Fields("link", "outbox")
cdef Fields OF_LINK = Fields("behind", "free_descriptor")


def receive_ready(epoll, dict taken, size_t most_bytes):
    cdef Memory events = new_memory(), buffer = new_memory()
    cdef ready_event* ready = <ready_event*>events.grow(len(taken) * sizeof(ready_event))
    cdef char* data = <char*>buffer.grow(most_bytes)
    cdef list received = []
    cdef double time = 0
    cdef Py_ssize_t size
    cdef int index, fd
    for index in range(wait_for_none(epoll.fileno(), ready, len(taken))):
        fd = descriptor_at(ready, index)
        size = receive_dated(fd, data, most_bytes, &time)
        received.append((taken[fd], data[:size], time))
    return received


def flush_all(list clients):
    cdef Memory data = new_memory()
    cdef Py_ssize_t sent, total = 0
    cdef list outbox
    cdef int fd
    for client in clients:
        outbox = get(CLIENT, client, OUTBOX)
        if not outbox:
            continue
        fd = get(OF_LINK, get(CLIENT, client, OWN_LINK), FREE_DESCRIPTOR)
        if fd >= 0:
            data.size = 0
            for part in outbox:
                data.extend(<bytes?>part)
            sent = max(0, send_now(fd, data.data, data.size))
            total += sent
            del outbox[:]
            if sent == data.size:
                continue
            outbox.append((<char*>data.data)[sent:data.size])
        total += <Py_ssize_t>client.flush()
    return total

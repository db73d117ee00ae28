"""A TCP relay on loopback whose connections can be cut. While it is `swallowing`, nothing gets through."""

import contextlib
import socket
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread


class Relay(ThreadingTCPServer):
    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Forward)
        self.target = ("127.0.0.1", port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.sockets = []
        self.swallowing = False
        Thread(target=self.serve_forever, args=[0.02]).start()

    def cut(self):
        """Only the links that are open now. A page may be back before the last of them is cut."""
        for link in self.sockets[::-1]:
            self.sockets.remove(link)
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)

    def server_close(self):
        self.shutdown()
        self.cut()
        super().server_close()


class Forward(BaseRequestHandler):
    def handle(self):
        with socket.create_connection(self.server.target) as onward:
            self.server.sockets += [self.request, onward]
            back = Thread(target=self.pump, args=[onward, self.request])
            back.start()
            self.pump(self.request, onward)
            back.join()

    def pump(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if not self.server.swallowing:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

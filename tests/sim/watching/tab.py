"""A client's decoder in place of the replay's page."""

from vimp_host.client.session import Session
from vimp_host.sim.records import Recording
from vimp_host.sim.watching import Watcher, open_film
from vimp_host.wire.codes import ServerPort


class Tab:
    def __init__(self, file, game=None, *, run_again=False):
        recording = Recording(file)
        if run_again:
            recording.scenery = None
        self.watcher = Watcher(open_film(recording, game))
        self.session, self.wall = Session("Onlooker"), 0
        self.told = {}
        """The latest message on each port."""
        self.chat, self.camera = [], None

    def watch(self, milliseconds, **request):
        for name, value in request.items():
            self.watcher.obey({name: value})
        for _ in range(milliseconds // 20):
            self.wall += 20
            for item in self.watcher.play(self.wall):
                if isinstance(item, bytes):
                    self.camera = self.session.receive(item).camera
                elif item.port == ServerPort.MISC:
                    self.chat = item.payload.get("chat", self.chat)
                else:
                    self.told[item.port] = item.payload
                    self.session.receive(item.msgpack)
        return self.session.observe(), self.watcher.status()

    def seek(self, time, **request):
        seen, status = self.watch(20, seek=time, paused=True, **request)
        while status["seeking"]:
            seen, status = self.watch(20)
        return seen, status

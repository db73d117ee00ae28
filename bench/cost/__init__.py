"""What a room costs on this host, on Colyseus and on bare sockets. Run with `python -m bench.cost`."""

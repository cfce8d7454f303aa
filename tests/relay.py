"""A connection to the site that stalls and drops where a test says, whatever the machine's pace."""

import math
import socket
import threading
from contextlib import suppress

METHODS = (b"GET /", b"HEAD /", b"POST /", b"PATCH /", b"DELETE /")


class Relay:
    """Passes everything on to `port`, but of uploads only `allowance` more bytes."""

    def __init__(self, port):
        self.port, self.allowance, self.is_cut = port, math.inf, False
        self.sockets = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.cut()
        _close(self.listener)

    def cut(self):
        """Drops every connection, and each new one until `allow` is called."""
        self.is_cut = True
        while self.sockets:
            _close(self.sockets.pop())

    def allow(self, upload_bytes):
        self.allowance, self.is_cut = upload_bytes, False

    def is_stalled(self):
        return self.allowance == 0

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                server = socket.create_connection(("127.0.0.1", self.port))
                self.sockets += [client, server]
                if self.is_cut:
                    _close(client)
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._forward, args=ends, daemon=True).start()

    def _forward(self, source, target):
        is_upload = False
        with suppress(OSError):
            while block := source.recv(1 << 16):
                if block.startswith(METHODS):
                    is_upload = block.startswith(b"PATCH /api/v1/uploads")
                if is_upload and len(block) >= self.allowance:
                    target.sendall(block[: self.allowance])
                    self.allowance = 0
                    return  # with both ends left open, and waiting
                if is_upload:
                    self.allowance -= len(block)
                target.sendall(block)
        _close(source)
        _close(target)


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)  # wakes a thread that waits on it
    connection.close()

"""`rag`, with two aids for the tests, which work through files in the folder `WATCH`.

Every connection or name look-up, other than of the app's own port, is refused and written to
`attempts`. While `hold` exists, answers pause after their evidence and imports before embedding.
"""

import os
import sys
import time
from contextlib import closing
from pathlib import Path

from rag.api import Workspace
from rag.cli.main import main
from rag.inference.embedder import Embedder


def watch(folder, port):
    def hook(event, arguments):
        if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            allowed = arguments[1] in (None, ("127.0.0.1", port))
        elif event.startswith(("socket.getaddrinfo", "socket.gethostby", "socket.getnameinfo")):
            allowed = event == "socket.getaddrinfo" and arguments[0] == "127.0.0.1"
        else:
            return
        if not allowed:
            with (folder / "attempts").open("a") as attempts:
                print(event, arguments, file=attempts)
            raise OSError("refused by the test")

    sys.addaudithook(hook)


def allow_holding(folder):
    ask, embed = Workspace.ask, Embedder.embed_passages

    def pause():
        while (folder / "hold").exists():
            time.sleep(0.02)

    def held_ask(*arguments, **options):
        with closing(ask(*arguments, **options)) as events:
            yield next(events)
            pause()
            yield from events

    def held_embed(embedder, texts):
        if len(texts) > 200:
            pause()
        return embed(embedder, texts)

    Workspace.ask, Embedder.embed_passages = held_ask, held_embed


if __name__ == "__main__":
    watch(Path(os.environ["WATCH"]), int(sys.argv[-1]))
    allow_holding(Path(os.environ["WATCH"]))
    sys.exit(main())

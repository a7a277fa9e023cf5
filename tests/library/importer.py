"""An import in a process of its own: FOLDER COUNT SEED [MISHAP NUMBER].

The mishap `kill` is SIGKILL that many seconds in. `kill-indexing` is SIGKILL once Chroma has
taken that many writes. `disk` lets no file grow past that many bytes.
"""

import os
import resource
import signal
import sys
import threading
from pathlib import Path

from scripted import WordEmbedder, made_up

from rag.errors import RagError
from rag.library import chroma
from rag.library.importing import add
from rag.library.store import Store


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def main(folder, count, seed, mishap=None, number="0"):
    records = made_up(int(count), int(seed))
    indexed = []

    def on_progress(progress):
        if mishap == "kill-indexing" and progress.step == "Indexing":
            if len(indexed) == int(number):
                die()
            indexed.append(progress)

    if mishap == "kill":
        threading.Timer(float(number), die).start()
    elif mishap == "kill-indexing":
        chroma._WRITE_ROWS = 200
    elif mishap == "disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(number), int(number)))
    try:
        add(Store.open(Path(folder), WordEmbedder(), create=True), records, on_progress=on_progress)
    except RagError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])

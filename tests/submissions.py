"""Makes the files that students hand in, and watches what their code leaves running."""

import json
import time
import zipfile

import psutil

from tests.gallery.wrong import MISTAKES, PLAIN, changed

SUIT_OF = "def suit_of(number):\n    return 'CDHS'[(number - 1) // 13]\n"


def mistake(name):
    return changed(PLAIN, *MISTAKES[name][2:])


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    )


def is_running(pid):
    for _ in range(600):  # A killed process takes a moment to go.
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            return False
        time.sleep(0.05)
    return True

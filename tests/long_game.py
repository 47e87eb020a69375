"""An exported game of any length, made without playing it."""

import gzip
import json

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.storage import game_files


def game_of_steps(steps):
    (game := rw.Game(seed=1)).act(a.Note("A note."))
    cover, start, step = gzip.decompress(game_files.pack(game.save)).split(b"\n")
    cover = json.dumps(json.loads(cover) | {"steps": steps, "at": steps - 1}).encode()
    later = (step.replace(b'"base":0', b'"base":%d' % n, 1) for n in range(steps - 1))
    return gzip.compress(b"\n".join([cover, start, *later]), 1)

"""Runs lit, with two changes to how its pool of workers runs a test.

Each test takes a slot of the machine's budget, as `launcher/slots.rs` does. Each result
is added to a file at once, since lit writes its report last and a kill would lose it.
"""

import contextlib
import functools
import json
import multiprocessing.pool
import os
import sys
import time
from typing import Any, BinaryIO


def open_lock(directory: str, name: str) -> BinaryIO:
    os.makedirs(directory, exist_ok=True)
    descriptor = os.open(os.path.join(directory, name), os.O_WRONLY | os.O_CREAT, 0o666)
    return os.fdopen(descriptor, "wb", buffering=0)


def lock(file: BinaryIO, wait: bool) -> bool:
    if sys.platform == "win32":
        import msvcrt

        # Its own way to wait looks only once a second.
        with contextlib.suppress(OSError):
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            return True
    else:
        import fcntl

        with contextlib.suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            return True
    return False


def first_free(files: "list[BinaryIO]") -> BinaryIO:
    while True:
        for file in files:
            if lock(file, wait=len(files) == 1):
                return file
        time.sleep(0.004)


def take_slot(directory: str, count: int, tree: str) -> BinaryIO:
    with contextlib.ExitStack() as files:
        turns = [(os.path.join(tree, "hd-cache"), "slot.turn"), (directory, f"{count}-slot.turn")]
        for place, name in turns:
            first_free([files.enter_context(open_lock(place, name))])
        slots = [open_lock(directory, f"slot-{it}") for it in range(count)]
        taken = first_free(slots)
        for slot in slots:
            if slot is not taken:
                files.enter_context(slot)
        holder = files.enter_context(open_lock(directory, f"slot-{slots.index(taken)}.holder"))
        holder.write(os.fsencode(tree) + b"\n")
        return taken


def in_slot(budget: Any, run: Any, *arguments: Any) -> Any:
    with contextlib.ExitStack() as held:
        # Where there is no slot to be had, the test runs without.
        with contextlib.suppress(OSError):
            held.enter_context(take_slot(*budget))
        return run(*arguments)


def write_result(journal: str, test: Any) -> None:
    # A GoogleTest shard is no test; its cases are in the report alone.
    if getattr(test, "gtest_json_file", None):
        return
    result = test.result
    entry = {
        "name": test.getFullName(),
        "code": result.code.name,
        "elapsed": result.elapsed,
        "output": "" if result.code.name == "PASS" else result.output,
    }
    with open(journal, "a", encoding="ascii") as file:
        file.write(json.dumps(entry) + "\n")


def change_pool(journal: str, budget: Any) -> None:
    pool: Any = multiprocessing.pool.Pool
    submit = pool.apply_async

    def apply_async(self: Any, run: Any, *rest: Any, callback: Any = None, **options: Any) -> Any:
        def on_result(test: Any) -> None:
            # lit would hang on an error here, and its own report may still come.
            with contextlib.suppress(OSError, AttributeError, TypeError):
                if journal:
                    write_result(journal, test)
            if callback:
                callback(test)

        if budget:
            run = functools.partial(in_slot, budget, run)
        return submit(self, run, *rest, callback=on_result, **options)

    pool.apply_async = apply_async


def main() -> None:
    tree = os.path.dirname(os.path.realpath(sys.argv.pop(0)))
    slots, count = os.environ.pop("HD_SLOTS", ""), os.environ.pop("HD_SLOT_COUNT", "")
    change_pool(os.environ.pop("HD_LIT_JOURNAL", ""), slots and (slots, int(count), tree))
    lit = sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.realpath(lit))
    with open(lit, "rb") as source:
        code = compile(source.read(), lit, "exec")
    # Not runpy, which would hide this module from the workers that must unpickle `in_slot`.
    exec(code, {"__name__": "__main__", "__file__": lit})  # noqa: S102


if __name__ == "__main__":
    main()

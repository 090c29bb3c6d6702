"""Waits at a gate on Windows."""

import msvcrt
import os
import sys
import time

assert sys.platform == "win32"

with open(sys.argv[0] + ".arrivals", "a", encoding="utf-8") as arrivals:
    arrivals.write(f"{os.getpid()} {os.getcwd()}\n")
while True:
    try:
        with open(sys.argv[0] + ".lock", "rb") as lock:
            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        break
    except OSError:
        time.sleep(0.05)

"""Usage: console.py CUE PROGRAM...

Runs the program in a console of its own, and presses Ctrl-C there once the file CUE exists.
"""

import os
import signal
import subprocess
import sys
import time

assert sys.platform == "win32"

if sys.argv[1] != "--inside":
    inside = [sys.executable, sys.argv[0], "--inside", *sys.argv[1:]]
    hidden = subprocess.CREATE_NO_WINDOW
    sys.exit(subprocess.call(inside, stdout=sys.stdout, stderr=sys.stderr, creationflags=hidden))

signal.signal(signal.SIGINT, lambda *_: None)
program = subprocess.Popen(sys.argv[3:], stdout=sys.stdout, stderr=sys.stderr)
while not os.path.exists(sys.argv[2]) and program.poll() is None:
    time.sleep(0.05)
os.kill(0, signal.CTRL_C_EVENT)
sys.exit(program.wait())

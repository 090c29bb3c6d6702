"""Writes the checkout's commit into a C file, unless it is there already."""

import os
import subprocess
import sys

command: list[str] = ["git", "-C", os.path.dirname(__file__), "rev-parse", "--short=8", "HEAD"]
commit: str = subprocess.run(command, capture_output=True, text=True, check=False).stdout
text: str = f'const char kGitCommitHash[] = "{commit.strip() or "<unknown>"}";\n'
with open(sys.argv[1], "a+", encoding="utf-8") as file:
    file.seek(0)
    if file.read() != text:
        file.truncate(0)
        file.write(text)

"""Runs lit, and adds each test's result to a file as soon as the test ends.

lit writes its report last, so a kill would lose every result.
"""

import json
import multiprocessing.pool
import os
import sys
from typing import Any


def keep_results(journal: int) -> None:
    pool: Any = multiprocessing.pool.Pool
    submit = pool.apply_async

    def note(test: Any) -> None:
        # A GoogleTest shard is no test; its cases are in the report alone.
        if not hasattr(test, "result") or getattr(test, "gtest_json_file", None):
            return
        result = test.result
        entry = {
            "name": test.getFullName(),
            "code": result.code.name,
            "elapsed": result.elapsed,
            "output": "" if result.code.name == "PASS" else result.output,
        }
        os.write(journal, json.dumps(entry).encode() + b"\n")

    def apply_async(*arguments: Any, callback: Any = None, **options: Any) -> Any:
        def on_result(test: Any) -> None:
            try:
                note(test)
            except (OSError, AttributeError, TypeError):
                # lit would hang on an error here, and its own report may still come.
                pass
            if callback:
                callback(test)

        return submit(*arguments, callback=on_result, **options)

    pool.apply_async = apply_async


def main() -> None:
    try:
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        keep_results(os.open(os.environ.pop("HD_LIT_JOURNAL"), flags, 0o666))
    except OSError:
        pass
    del sys.argv[0]
    lit = sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.realpath(lit))
    with open(lit, "rb") as source:
        code = compile(source.read(), lit, "exec")
    exec(code, {"__name__": "__main__", "__file__": lit})


if __name__ == "__main__":
    main()

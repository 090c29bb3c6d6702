"""Has a tree's own lit say what one test would run, or run other lines in its place.

Arguments: the lines as a JSON list, or `null` to describe; then lit's command.
"""

import importlib
import json
import os
import re
import runpy
import sys
from typing import Any, NoReturn

LINES: Any = json.loads(sys.argv[1])
LIT, *ARGUMENTS = sys.argv[2:]


def answer(**facts: Any) -> NoReturn:
    print("\nhd-script: " + json.dumps(facts))
    sys.exit(0)


def start_lit(arguments: list[str]) -> None:
    sys.argv = [LIT, *arguments]
    try:
        runpy.run_path(LIT, run_name="__main__")
    except SystemExit:
        pass


def commands_of(node: Any, then: str) -> list[dict[str, Any]]:
    """Flattens what lit's shell has parsed. `then` is the operator after it."""
    if hasattr(node, "lhs"):
        return commands_of(node.lhs, node.op) + commands_of(node.rhs, then)
    if hasattr(node, "commands"):
        *first, last = node.commands
        piped = [command for it in first for command in commands_of(it, "|")]
        return piped + commands_of(last, then)
    redirects = [
        ["".join(map(str, operator[::-1])), str(target)]
        for operator, target in node.redirects
    ]
    return [{"argv": list(map(str, node.args)), "redirects": redirects, "then": then}]


def describe(text: str, lit_config: Any) -> dict[str, Any]:
    text = re.sub(r"^%dbg\(.*?\)", "", text).strip()
    parser = importlib.import_module("lit.ShUtil").ShParser
    try:
        commands = commands_of(parser(text, lit_config.isWindows).parse(), "")
    except ValueError:
        # Only an outside shell can read this line.
        commands = []
    return {"text": text, "commands": commands}


def instead_of(execute: Any) -> Any:
    def hook(test: Any, lit_config: Any, base: str, lines: list[str], cwd: str) -> Any:
        if LINES is not None:
            out, err, status = execute(test, lit_config, base, LINES, cwd)[:3]
            answer(**({"problem": out + err} if status else {}))
        described = [describe(line, lit_config) for line in lines]
        answer(
            source=test.getSourcePath(),
            temporary=base + ".tmp",
            cwd=cwd,
            variables=test.config.environment,
            lines=[line for line in described if line["text"]],
        )

    return hook


def main() -> None:
    sys.path[0] = os.path.dirname(os.path.realpath(LIT))
    # Only lit's own script knows where its modules are.
    start_lit(["--version"])
    discovery: Any = importlib.import_module("lit.discovery")
    runner: Any = importlib.import_module("lit.TestRunner")
    find_tests = discovery.find_tests_for_inputs

    def execute_first(lit_config: Any, *rest: Any) -> NoReturn:
        tests = find_tests(lit_config, *rest)
        if len(tests) != 1:
            answer(problem=f"lit finds {len(tests)} tests there")
        test = tests[0]
        # A shader can be compiled though this machine could not run it.
        test.config.unsupported = False
        test.getMissingRequiredFeatures = test.getUnsupportedFeatures = list
        for name in ["executeScript", "executeScriptInternal"]:
            if hasattr(runner, name):
                setattr(runner, name, instead_of(getattr(runner, name)))
        result = test.config.test_format.execute(test, lit_config)
        answer(problem=result[1] if isinstance(result, tuple) else result.output)

    discovery.find_tests_for_inputs = execute_first
    start_lit(ARGUMENTS)


main()

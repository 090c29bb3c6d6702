"""Prints what the real lit makes of each file that stdin describes."""

import json
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

from lit import Test, TestRunner
from lit.BooleanExpression import BooleanExpression


def read(path: Path, features: list[str]) -> list[object]:
    """Returns the expectation, then the three lists of conditions."""
    config = SimpleNamespace(available_features=set(features), limit_to_features=[])
    test = Test.Test(Test.TestSuite("s", str(path.parent), "", config), [path.name], config)
    result = TestRunner.parseIntegratedTestScript(test)
    if isinstance(result, Test.Result) and result.code is Test.UNRESOLVED:
        raise ValueError(result.output)
    # lit may stop before a bad item here, and meet it on another machine.
    for item in [x for x in test.xfails if x != "*"] + test.unsupported:
        BooleanExpression.evaluate(item, [])
    if isinstance(result, Test.Result):
        expectation = "unsupported"
    else:
        expectation = "fail" if test.isExpectedToFail() else "pass"
    return [expectation, test.xfails, test.unsupported, test.requires]


def main() -> None:
    warnings.simplefilter("ignore")
    path = Path(sys.argv[1])
    answers: list[object] = []
    for contents, features in json.load(sys.stdin):
        path.write_bytes(bytes(contents))
        try:
            answers.append(read(path, features))
        except Exception:  # noqa: BLE001 - lit reports any of them as unresolved.
            answers.append(["unresolved"])
        path.unlink()
    json.dump(answers, sys.stdout)


main()

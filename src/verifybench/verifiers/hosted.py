"""The worker's side of isolation: loading somebody's function, and reading what it returns."""

import asyncio
import faulthandler
import inspect
import sys
from collections.abc import Callable
from typing import Any

from verifybench.core.case import Case, alternatives
from verifybench.core.errors import ConfigError
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.verdict import Verdict
from verifybench.verifiers.importing import check_parameters, code_digest, import_function

Function = Callable[[str, str, str], object]
"""Called as `f(question, reference, completion)`."""

_MESSAGE_LENGTH = 1000
_function: Function


def load(target: str | Function) -> str:
    """Make `target` this worker's function. Returns a hash of the user's code behind it."""
    global _function
    # Cached bytecode is trusted by size and whole seconds, so it can hide a quick edit.
    sys.dont_write_bytecode = True
    before = set(sys.modules)
    try:
        _function = import_function(target) if isinstance(target, str) else target
    except BaseException as error:
        raise ConfigError(f"Can't load {target}: {_describe(error)}") from None
    check_parameters(_function, target)
    return code_digest(set(sys.modules) - before, getattr(_function, "__module__", ""))


def call(case: Case, timeout: float) -> Verdict | Failure:
    """Ask about each accepted answer in turn, so the function only ever sees strings."""
    # The parent enforces the limit. This ends a stuck worker whose parent was killed first.
    faulthandler.dump_traceback_later(2 * timeout + 5, exit=True)
    try:
        rejections = []
        for reference in alternatives(case.reference):
            if verdict := _as_verdict(_function(case.question, reference, case.completion)):
                return verdict
            rejections.append(verdict)
        return min(rejections, key=lambda verdict: verdict.certain)
    except FailureError as error:
        return error.failure
    except BaseException as error:
        return Failure(Cause.EXCEPTION, _describe(error))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _as_verdict(value: Any) -> Verdict:
    if inspect.iscoroutine(value):
        value = asyncio.run(value)
    if isinstance(value, Verdict):
        return value
    if hasattr(value, "__float__") and not isinstance(value, str) and float(value) in (0, 1):
        return Verdict(bool(value))
    message = f"returned {value!r:.100}, which is not a bool, a 0/1 reward or a Verdict"
    raise FailureError(Failure(Cause.BAD_RESULT, message))


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:_MESSAGE_LENGTH]

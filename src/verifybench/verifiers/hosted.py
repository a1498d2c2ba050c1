"""The worker's side of isolation: loading somebody's function, and reading what it returns."""

import asyncio
import faulthandler
import inspect
import os
import pkgutil
import sys
import sysconfig
from collections.abc import Callable
from functools import reduce
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from verifybench.core.case import Case, alternatives
from verifybench.core.digest import digest_of, digest_of_file
from verifybench.core.errors import ConfigError
from verifybench.core.failure import Cause, Failure, FailureError
from verifybench.core.verdict import Verdict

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
        _function = _import(target) if isinstance(target, str) else target
    except BaseException as error:
        raise ConfigError(f"Can't load {target}: {_describe(error)}") from None
    try:
        inspect.signature(_function).bind("question", "reference", "completion")
    except TypeError:
        raise ConfigError(
            f"{target} can't be called as f(question, reference, completion)."
        ) from None
    except ValueError:
        pass  # Compiled functions may have no signature to check.
    return _code_digest(set(sys.modules) - before, getattr(_function, "__module__", ""))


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


def _import(target: str) -> Any:
    module_name, _, name = target.rpartition(":")
    if not module_name.endswith(".py"):
        sys.path.append(os.curdir)
        return pkgutil.resolve_name(target)
    path = Path(module_name)
    sys.path.append(str(path.parent))
    # Under its own name, a file called `math.py` or `json.py` would hide the real module.
    spec = spec_from_file_location(f"verifier_{path.stem}", path)
    assert spec and spec.loader
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return reduce(getattr, name.split("."), module)


def _code_digest(imported: set[str], home: str) -> str:
    """Hash the function's own package, and what it imported from outside installed libraries."""
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    package = (home or "").partition(".")[0]
    digests = []
    for name in sorted(imported | {home} - {None, "__main__"}):
        file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or ""
        is_own = name.partition(".")[0] == package or not file.startswith(libraries)
        if is_own and Path(file).is_file():
            digests.append(digest_of_file(Path(file)))
    return digest_of(digests)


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

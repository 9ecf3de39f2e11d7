"""The library's notes, warnings and errors, in Python's terms. The native module calls these."""

import functools
import inspect
import logging
import re
import sys
import warnings

from . import _native

_log = logging.getLogger("aqlers")

# Text in quotes is the user's, and stays as it is.
_QUOTED_OR_FLAG = re.compile(
    r"(?<!\w)'.*?'(?!\w)|(?<![\w-])--(?P<flag>[a-z]+(?:-[a-z]+)*)"
    r"(?P<words> \w+(?:(?:, | or )\w+)*)?"
)


class AqlersWarning(UserWarning):
    """A reason why a result may not be what you expect."""


@functools.cache
def _parameters() -> dict[str, tuple[str, list[str]]]:
    """For each flag, the parameter that stands for it and the parameter's choices."""
    known = {
        option.flag: (option.flag.replace("-", "_"), option.choices)
        for task in ("induce", "cluster", "wilson")
        for option in _native.options(task)
    }
    arguments = {"row-weights": "sample_weight", "decision": "y"}
    arguments |= {name: name for name in ("table", "dialect", "reasons")}
    return known | {flag: (name, []) for flag, name in arguments.items()}


def _as_parameter(match: re.Match[str]) -> str:
    if match["flag"] not in _parameters():
        return match[0]
    name, choices = _parameters()[match["flag"]]
    words = match["words"] or ""
    if not words or re.split(r"\W", words)[1] not in choices:
        return f"`{name}`{words}"
    quoted = re.sub(r"\w+", lambda word: repr(word[0]) if word[0] in choices else word[0], words)
    return f"{name}={quoted.lstrip()}"


def reworded(text: str) -> str:
    """`text` with parameters in place of the command line's flags."""
    return _QUOTED_OR_FLAG.sub(_as_parameter, text)


def note(text: str) -> None:
    if _log.isEnabledFor(logging.INFO):
        _log.info("%s", reworded(text))


def warn(text: str) -> None:
    """Warns at the first caller outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(reworded(text), AqlersWarning, stacklevel=level)


def trace(text: str) -> None:
    print(text, file=sys.stderr)

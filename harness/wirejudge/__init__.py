"""wirejudge starts a server, plays it with several clients, and says which rules of its protocol it keeps.

These names are the public API, which docs/authors.md describes. Each is imported when it is first used, since the
reference servers and every pytest run import this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wirejudge.adapter.fuzzing import corpus_checks
    from wirejudge.adapter.trial import Trial
    from wirejudge.errors import Untestable, UsageError
    from wirejudge.results import Finding
    from wirejudge.source import Comment, Offence, SourceReport
    from wirejudge.spec.event import Event, Kind
    from wirejudge.spec.form import Field, Form, Message, OneOf
    from wirejudge.spec.framing import Duplex, Framing, FramingError, JavaStrings, JsonStream, LengthPrefix, Lines
    from wirejudge.spec.fuzzer import Fuzzer
    from wirejudge.spec.model import Action, Model, Outcome
    from wirejudge.spec.pattern import literal
    from wirejudge.spec.plan import Plan
    from wirejudge.spec.referee import Expectation, Referee
    from wirejudge.spec.resp import Resp
    from wirejudge.spec.rule import Objection, Rule, rules_in
    from wirejudge.spec.suite import Check, Setting, Suite, python_module
    from wirejudge.text import clip, decode_saved, printable, suggestion
    from wirejudge.wire.breach import Breach, Symptom
    from wirejudge.wire.client import Client
    from wirejudge.wire.dialogue import Dialogue
    from wirejudge.wire.moves import move
    from wirejudge.wire.play import Play
    from wirejudge.wire.request import Request
    from wirejudge.wire.session import Session
    from wirejudge.wire.terminal import Terminal

__all__ = [
    "Action",
    "Breach",
    "Check",
    "Client",
    "Comment",
    "Dialogue",
    "Duplex",
    "Event",
    "Expectation",
    "Field",
    "Finding",
    "Form",
    "Framing",
    "FramingError",
    "Fuzzer",
    "JavaStrings",
    "JsonStream",
    "Kind",
    "LengthPrefix",
    "Lines",
    "Message",
    "Model",
    "Objection",
    "Offence",
    "OneOf",
    "Outcome",
    "Plan",
    "Play",
    "Referee",
    "Request",
    "Resp",
    "Rule",
    "Session",
    "Setting",
    "SourceReport",
    "Suite",
    "Symptom",
    "Terminal",
    "Trial",
    "Untestable",
    "UsageError",
    "clip",
    "corpus_checks",
    "decode_saved",
    "literal",
    "move",
    "printable",
    "python_module",
    "rules_in",
    "suggestion",
]
_HOMES = {
    "errors": "Untestable UsageError",
    "results": "Finding",
    "source": "Comment Offence SourceReport",
    "spec.event": "Event Kind",
    "spec.form": "Field Form Message OneOf",
    "spec.framing": "Duplex Framing FramingError JavaStrings JsonStream LengthPrefix Lines",
    "spec.fuzzer": "Fuzzer",
    "spec.model": "Action Model Outcome",
    "spec.pattern": "literal",
    "spec.plan": "Plan",
    "spec.referee": "Expectation Referee",
    "spec.resp": "Resp",
    "spec.rule": "Objection Rule rules_in",
    "spec.suite": "Check Setting Suite python_module",
    "text": "clip decode_saved printable suggestion",
    "wire.breach": "Breach Symptom",
    "wire.dialogue": "Dialogue",
    "wire.moves": "move",
    "wire.play": "Play",
    "wire.request": "Request",
    "wire.client": "Client",
    "wire.session": "Session",
    "wire.terminal": "Terminal",
    "adapter.fuzzing": "corpus_checks",
    "adapter.trial": "Trial",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"wirejudge.{module}"), name)
    raise AttributeError(f"module 'wirejudge' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__

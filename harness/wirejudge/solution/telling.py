"""From several launches of one game to its transcript."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wirejudge.errors import UsageError
from wirejudge.solution import loosening
from wirejudge.solution.observing import Observation, Observer
from wirejudge.spec import transcript
from wirejudge.spec.quoting import quote
from wirejudge.spec.suite import Suite
from wirejudge.spec.transcript import Step, Verb
from wirejudge.text import clip, count, listed, printable, to_wire
from wirejudge.wire.breach import Breach
from wirejudge.wire.session import Session
from wirejudge.wire.sessions import Sessions

LAUNCHES = 3
_HEARD = (Verb.EXPECT, Verb.READ, Verb.CLOSED)


class Unfit(UsageError):
    """The solution crashes or does not repeat itself, so nothing can be learnt from it."""


def _lead_up(steps: Sequence[Step]) -> str:
    sent = [clip(str(step), 100) for step in steps if step.verb not in _HEARD]
    return "".join(f"\n  {printable(line)}" for line in sent[-5:])


def observe(
    sessions: Sessions, args: Sequence[str], play: Callable[[Observer], None], recorded: Sequence[Step] = ()
) -> Observation:
    """One launch of the solution."""
    observer = None
    try:
        with sessions.open(args) as session:
            observer = Observer(session, recorded)
            play(observer)
            observer.listen(patiently=True)
            _require_survival(session)
            return observer.seen
    except Breach as breach:
        said = "".join(f"\n  | {line}" for line in breach.evidence.output[-10:])
        steps = f"\nThe last steps were:{_lead_up(observer.seen.steps)}" if observer else ""
        problem = "crashes" if breach.symptom.name == "DIED" else "does not repeat itself, or sends no whole message"
        raise Unfit(f"The solution {problem if observer else 'does not start'}: {breach}{steps}{said}") from None


def _require_survival(session: Session) -> None:
    if session.server.status:
        session.expect_exit()


def again(sessions: Sessions, args: Sequence[str], first: Observation) -> list[Observation]:
    """The first launch, and further ones of the same steps."""
    return [
        first,
        *(observe(sessions, args, lambda o: o.follow(first), _expected(sessions, first)) for _ in range(LAUNCHES - 1)),
    ]


def _expected(sessions: Sessions, run: Observation) -> list[Step]:
    return [replace(s, text=sessions.suite.patterns.literal(s.text)) for s in run.steps if s.verb is Verb.EXPECT]


@dataclass(frozen=True)
class Telling:
    steps: tuple[Step, ...]
    doubt: str = ""
    """Where the launches differ in a way that no id or date explains, so that the next may differ in another."""


def tell(suite: Suite[Any], runs: Sequence[Observation]) -> Telling:
    first, free = runs[0].steps, suite.vocabulary.free if suite.vocabulary else ()
    for run in runs[1:]:
        kinds = ([(step.verb, step.clients) for step in each] for each in (first, run.steps))
        if (ours := next(kinds)) != (theirs := next(kinds)):
            same = next((at for at, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), None)
            steps = _lead_up(first[:same])
            raise Unfit(
                f"The solution does not repeat itself: it sends more on one launch than on another, after:{steps}"
            )
    heard = {at: [run.steps[at].text for run in runs] for at, step in enumerate(first) if step.verb is Verb.EXPECT}
    freed = {
        at: pattern
        for at, messages in heard.items()
        for pattern in reversed(free)
        if not any(suite.patterns.compare(pattern, message, {}) for message in messages)
    }
    literals = {
        at: [_literal(suite, message, run) for message, run in zip(messages, runs, strict=True)]
        for at, messages in heard.items()
        if at not in freed
    }
    names, told, doubt = _names(first, literals), list[Step](), ""
    sent_back = {column[0]: name for column, name in names.items()}
    for at, step in enumerate(first):
        texts = [run.steps[at].text for run in runs]
        if at in literals:
            text = loosening.loosest_needed(suite.patterns, texts, literals[at], names)
            if not doubt and _is_erratic(literals[at]):
                came = listed([f"'{printable(clip(each, 80))}'" for each in dict.fromkeys(texts)])
                doubt = f"on fresh launches it sent {came}, after:{_lead_up(first[:at])}"
        elif step.verb is Verb.READ:
            text = quote(step.text) if len(set(texts)) == 1 else count(len(to_wire(step.text)), "byte").replace(",", "")
        else:
            text = freed.get(at) or loosening.renamed(step.text, sent_back)
        told.append(replace(step, text=text))
    return Telling(tuple(told), doubt)


def _literal(suite: Suite[Any], message: str, run: Observation) -> str:
    now = datetime.datetime.now(datetime.UTC)
    text = "".join(c if c.isprintable() else "*" for c in suite.patterns.literal(message))
    for name, value in run.chosen.items():
        text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", f"{{{name}}}" if suite.format > 1 else "*", text)
    return loosening.undated(text, now.year, now.timestamp())


def _varying(literals: Sequence[str]) -> list[loosening.Column]:
    return [column for column in loosening.columns(literals) or () if len(set(column)) > 1]


def _names(steps: Sequence[Step], literals: dict[int, list[str]]) -> dict[loosening.Column, str]:
    """A capture for each word that varies, and that comes again or is sent back."""
    varying = Counter(column for each in literals.values() for column in _varying(each))
    sent = {word for step in steps if step.verb not in _HEARD for word in re.findall(r"\w[\w-]*", step.text)}
    ids = [each for each, times in varying.items() if len(each[0]) > 3 and (times > 1 or each[0] in sent)]
    return {column: f"{{id{number}}}" for number, column in enumerate(ids, 1)}


def _is_erratic(literals: Sequence[str]) -> bool:
    """An id is new on each launch. A word that only some launches change is a matter of chance."""
    return loosening.columns(literals) is None or any(len(set(each)) < len(each) for each in _varying(literals))


def written(suite: Suite[Any], args: Sequence[str], steps: Sequence[Step], *, ends_quiet: bool = False) -> str:
    """With `ends_quiet`, nothing more may come to those who are still connected."""
    last = {name: step.verb for step in steps for name in step.clients}
    present = tuple(name for name, verb in last.items() if verb not in (Verb.CLOSED, Verb.LEAVE, Verb.RESET))
    usual = tuple(args) == tuple(suite.parameters.values())
    return transcript.write(
        () if usual else args, [*steps, *[Step(Verb.SILENT, present)] * bool(ends_quiet and present)]
    )

"""The monitor's opinion of a game that is played by hand, while others may play from terminals that we cannot see.

Each connection has a monitor of its own, to which every other client is a stranger. Before a message is judged, the
model's `unseen` says what strangers may have done to bring it about. A new connection starts from the state that an
earlier one has seen last, as the server has got at least that far.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from wirejudge.errors import UsageError
from wirejudge.oracle import symptoms
from wirejudge.oracle.checked_model import CheckedModel
from wirejudge.oracle.knowledge import Knowledge
from wirejudge.oracle.monitor import Monitor
from wirejudge.oracle.naming import matching
from wirejudge.oracle.worlds import Input, TooManyWorlds, World
from wirejudge.spec.event import Event, Kind
from wirejudge.spec.rule import Objection
from wirejudge.spec.suite import Suite


class _Witness(Monitor):
    """The game as one connection sees it."""

    def __init__(self, model: CheckedModel, args: Sequence[str], earlier: "_Witness | None") -> None:
        super().__init__(model, args, Knowledge())
        if earlier:
            self._worlds = [each._replace(state=earlier.context.state) for each in self._worlds]

    def hear(self, event: Event, place: int) -> Objection | None:
        """After an objection the game goes on from what the server showed, so that one fault hides no later one."""
        self._explain.event, client = place, event.client
        starts = [start for world in self._worlds for start in self._suppositions(world, client, event.text)]
        self._keep(
            each._replace(inputs=tuple(entry for entry in each.inputs if entry.action.client == client))
            for start in starts
            for each in self._receive([start], client, event.text)
        )
        objection = next(iter(self.objections), None)
        if objection:
            fewest = len(self.objections)
            likeliest = [each for each in self._worlds if len(each.objections) == fewest]
            earlier = (found for each in likeliest for found in each.objections if found.event not in (None, place))
            objection = next(earlier, objection)
            self._keep([each._replace(objections=()) for each in likeliest])
        else:  # a line that has been let pass may yet be shown up by the next
            self._keep([each for each in self._worlds if all(found.event == place for found in each.objections)])
        return objection

    def _suppositions(self, world: World, client: str, text: str) -> Iterator[World]:
        """Only the features of the latest action are kept, as no other game can show which of them matter."""
        if client in world.owed:
            yield world
            return
        for state, actions in self._model.unseen(world.state, client, text, [each.action for each in world.inputs]):
            inputs = (*(Input(action, frozenset({action.verb})) for action in actions), *world.inputs)
            yield world._replace(state=state, inputs=inputs, features=frozenset())


class LiveMonitor:
    def __init__(self, suite: Suite[Any], args: Sequence[str]) -> None:
        """Arguments that the model cannot start from are taken as unknown."""
        self._model, self._args = CheckedModel(suite), args
        try:
            self._model.start(args)
        except UsageError:
            self._args = ()
        self._witnesses: dict[str, _Witness] = {}
        self._latest: _Witness | None = None
        self.has_stopped = False
        """Our own input has left the server free to do anything, or the game has too many explanations."""

    @staticmethod
    def suits(suite: Suite[Any]) -> bool:
        """A model that cannot say what strangers may do would hold their doings against the server."""
        return hasattr(suite.model, "unseen")

    def take(self, event: Event, place: int) -> Objection | None:
        """What is wrong with the event at this place in the log. What has yet to come is not missed."""
        if self.has_stopped or event.kind not in (Kind.CONNECT, Kind.SEND, Kind.WRITE, Kind.RECEIVE):
            return None
        if event.kind is Kind.CONNECT:
            self._witnesses[event.client] = _Witness(self._model, self._args, self._latest)
        witness, found = self._witnesses[event.client], None
        try:
            if event.kind is Kind.RECEIVE:
                self._latest, found = witness, witness.hear(event, place)
            else:
                witness.take(event)
        except TooManyWorlds:
            self.has_stopped = True
        self.has_stopped |= event.client in witness.context.free
        if not found:
            return None
        tags = found.tags - {symptoms.OTHER}  # nothing shows that a stranger was told anything else
        rule = next((rule for _, rule in matching(self._model.suite.features, tags)), found.rule)
        return replace(found, rule=rule, event=place if found.event is None else found.event)

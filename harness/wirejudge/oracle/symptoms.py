"""The tags that say what went wrong. A symptom also has the names of the form and the field that it is about."""

WRONG = "wrong"  # a message came with a wrong value
ALTERED = "altered"  # with WRONG: the right text, but in another case, cut short or added to
MISSING = "missing"
UNASKED = "unasked"  # a message of the protocol came that was not due
UNTIDY = "untidy"  # with UNASKED: its layout is odd as well
INCOMPLETE = "incomplete"  # a message lacks a field
FORM = "form"  # an odd layout, or text that is no message
UNFINISHED = "unfinished"  # a message has no end
GARBAGE = "garbage"  # bytes that cannot become a message
OTHER = "other"  # it concerns another client than the one that acted

REFUSED = "refused"
CLOSED = "closed"  # too soon
DIED = "died"
OPEN = "open"  # a connection that should have been closed
GOES_ON = "goes-on"  # with OPEN: the server still answers on it
EXIT = "exit"  # comes with one of the next three
STAYS, EXIT_STATUS, CHILD = "stays", "exit-status", "child"

STUCK = "stuck"  # a referee cannot follow the game any further
DOUBTFUL = "doubtful"  # a referee says that our own slowness may be the cause
CHANCE = "chance"  # the fault does not show every time

FATAL = frozenset({GARBAGE, REFUSED, CLOSED, DIED, STUCK})
"""After these a game cannot go on."""
SILENCES = frozenset({MISSING, UNFINISHED, OPEN, STAYS, CHILD})
"""It takes a whole wait to be sure of these."""
LATE = frozenset({UNASKED, FORM, CLOSED, DIED})
"""These may be noticed only during the action after the one that caused them."""
CONFUSING = frozenset({WRONG, MISSING, UNASKED, UNFINISHED})
"""These make it hard to tell in which order the server took the actions."""
_BY_WEIGHT = (GARBAGE, DIED, CLOSED, REFUSED, MISSING, WRONG, INCOMPLETE, UNASKED, UNFINISHED, FORM, OPEN, EXIT)


def rank(symptom: frozenset[str]) -> tuple[int, bool]:
    """Of several symptoms of one action, the lowest is reported: other text in place of a reply is a missing reply."""
    return next(place for place, tag in enumerate(_BY_WEIGHT) if tag in symptom), OTHER in symptom

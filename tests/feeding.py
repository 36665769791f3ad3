"""Feeding a framing its bytes in pieces."""

import itertools


def parse(framing, data, cuts=()):
    messages = []
    for start, end in itertools.pairwise([0, *cuts, len(data)]):
        framing.feed(data[start:end])
        messages.extend(iter(framing.pop, None))
    return messages

"""An earlier home of these names. New code imports them from `wirejudge`."""

from wirejudge.wire.client import Client
from wirejudge.wire.session import Session

__all__ = ["Client", "Session"]

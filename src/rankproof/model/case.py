"""The named inputs of one trial of a claim."""

from types import SimpleNamespace
from typing import Any


class Case(SimpleNamespace):
    """Inputs by name: ``Case(a=1, b=2).a``. Values are numbers, arrays or containers of them."""

    def replace(self, **changes: Any) -> "Case":
        """A copy with some inputs changed or added."""
        return Case(**(vars(self) | changes))

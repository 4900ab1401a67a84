"""What the commands share."""

from pathlib import Path

from rich.console import Console

DEFAULT_OUT = Path("rankproof-out")

# Markup is off because users' ids, headers and paths pass through these: style with `style=` or `Text`.
stdout = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

"""The choices of a claim's keywords as tuples. They are enumerations now."""

from ..claims import Kind, Origin

KINDS = tuple(kind.value for kind in Kind)
ORIGINS = tuple(origin.value for origin in Origin)

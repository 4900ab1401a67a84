"""Judges each step of a manuscript that has no marks, in the context that the manuscript gives it."""

from .findings import Audit as Audit
from .findings import Case as Case
from .findings import Fact as Fact
from .findings import Source as Source
from .findings import Status as Status
from .findings import Step as Step
from .running import audit as audit

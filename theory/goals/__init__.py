"""Propositions as goals for Coq, and which of the classical theorems Coq has proved against theirs."""

from .propositions import Goal, goal, identifier
from .record import proved_in_coq
from .rules import Untranslatable

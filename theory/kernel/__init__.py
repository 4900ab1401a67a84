"""All that a proof trusts. Only `Proof` makes theorems, and only `replay` accepts a certificate."""

from .certificates import Proved, certificate, replay
from .polynomials import Refused
from .proof import Proof, Theorem

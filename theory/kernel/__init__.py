"""All that a proof trusts. Only `Proof` makes theorems, and only `replay` accepts a certificate."""

from .certificates import certificate as certificate
from .certificates import replay as replay
from .polynomials import Refused as Refused
from .proof import Proof as Proof
from .proof import Theorem as Theorem

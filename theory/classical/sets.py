"""Sets and subgradients, and values that exist, such as the point at which a bound is attained."""

_C = r"; C \subseteq \mathbb{R}^n"
_F = r"; f : \mathbb{R}^n \to \mathbb{R}"
_SUBGRADIENT = r"; g \in \partial f(x)" + _F
_MN = r"; A \in \mathbb{R}^{m \times n}"
_SOME_B = r"\exists B \in \mathbb{R}^{m \times n} : "
_SOME_U = r"\exists u \in \mathbb{R}^n : "

PROJECTIONS = {
    "A projection lies in its set": r"\Pi_C(x) \in C" + _C,
    "A projection is a nearest point": r"\|x - \Pi_C(x)\|^2 \le \|x - y\|^2; y \in C" + _C,
    "The obtuse angle at a projection": (
        r"\langle x - \Pi_C(x), y - \Pi_C(x) \rangle \le 0; y \in C; C \text{ convex}" + _C
    ),
}
SETS = {
    "A set that is not empty": r"\exists u \in \mathbb{R}^n : u \in C; C \text{ nonempty}" + _C,
    "The definition of a convex set": (
        r"s x + t y \in C; x, y \in C; s, t \ge 0; s + t = 1; C \text{ convex}" + _C
    ),
}
SUBGRADIENTS = {
    "The definition of a subgradient": r"f(y) \ge f(x) + \langle g, y - x \rangle" + _SUBGRADIENT,
    "A plane below the function gives a subgradient": (
        r"g \in \partial f(x); f(u) \ge f(x) + \langle g, u - x \rangle \quad \forall u \in \mathbb{R}^n" + _F
    ),
    "A subgradient of a strongly convex function": (
        r"f(y) \ge f(x) + \langle g, y - x \rangle + \frac{\mu}{2} \|y - x\|^2;"
        r"f \text{ is } \mu\text{-strongly convex}" + _SUBGRADIENT
    ),
    "A subgradient of a Lipschitz function": r"\|g\|^2 \le G^2; f \text{ is } G\text{-Lipschitz}"
    + _SUBGRADIENT,
    "A convex function has a subgradient": (
        r"\exists g \in \mathbb{R}^n : g \in \partial f(x); f \text{ convex}" + _F
    ),
}
EXTREMAL = {
    "The Frobenius norm is attained": _SOME_B
    + r"\|B\|_F = 1 \text{ and } \langle A, B \rangle = \|A\|_F"
    + _MN,
    "The nuclear norm is attained": _SOME_B
    + r"\|B\|_2 = 1 \text{ and } \langle A, B \rangle = \|A\|_*"
    + _MN,
    "The spectral norm is attained": _SOME_B
    + r"\|B\|_* = 1 \text{ and } \langle A, B \rangle = \|A\|_2"
    + _MN,
    "The 1-norm is attained": _SOME_U + r"\|u\|_\infty = 1 \text{ and } x^\top u = \|x\|_1",
    "The ∞-norm is attained": _SOME_U + r"\|u\|_1 = 1 \text{ and } x^\top u = \|x\|_\infty",
    "An eigenvalue has an eigenvector": (
        _SOME_U + r"\|u\| = 1 \text{ and } u^\top A u = \lambda_k(A) \text{ and } A u = \lambda_k(A) \cdot u;"
        r"A = A^\top"
    ),
    "A singular value has a singular vector": _SOME_U + r"\|u\| = 1 \text{ and } \|A u\| = \sigma_k(A)" + _MN,
    "The polar decomposition": (
        r"\exists Q \in \mathbb{R}^{n \times n} : Q^\top Q = I \text{ and } Q Q^\top = I"
        r"\text{ and } \langle A, Q \rangle = \|A\|_*"
    ),
    "The truncated SVD": (
        _SOME_B
        + r"\operatorname{rank}(B) \le k \text{ and } "
        + r"\|A - B\|_F^2 = \sum_{i=k+1}^{\min(m, n)} \sigma_i(A)^2;"
        r"k \in \mathbb{N}_0" + _MN
    ),
    "The truncated SVD, in the spectral norm": (
        _SOME_B
        + r"\operatorname{rank}(B) \le k \text{ and } \|A - B\|_2 = \sigma_{k+1}(A); k \in \mathbb{N}_0"
        + _MN
    ),
}
THEOREMS = PROJECTIONS | SETS | SUBGRADIENTS | EXTREMAL

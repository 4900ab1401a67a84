"""Definition 1 and Eq. 1 for the three self-paced schemes."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from rankproof.theory.symbolic.derivation import Derivation

r, s, x = sp.symbols("r s x", nonnegative=True)
c = sp.Symbol("c", real=True)
lam, later, gamma = sp.symbols("lambda Lambda gamma", positive=True)


@dataclass(frozen=True)
class Piece:
    """The weight c and the penalty f, as functions of r, from the end of the last piece up to `end`."""

    end: sp.Expr
    weight: sp.Expr
    latent: sp.Expr


@dataclass(frozen=True)
class Scheme:
    """A regularizer g(c, λ), with the closed forms that the derivations below hold to it."""

    name: str
    regularizer: sp.Expr
    pieces: tuple[Piece, ...]

    @property
    def weight(self) -> sp.Expr:
        return sp.Piecewise(*((piece.weight, r < piece.end) for piece in self.pieces))

    @property
    def latent(self) -> sp.Expr:
        return sp.Piecewise(*((piece.latent, r < piece.end) for piece in self.pieces))


def schemes(reach: Any = 1) -> tuple[Scheme, ...]:
    """Mixture, linear and hard pacing. A `reach` other than 1 scales λ in the closed forms but not in g."""
    one, zero, edge = sp.S.One, sp.S.Zero, reach * lam
    knee = gamma * edge / (gamma + edge)
    mixture = (
        Piece(knee**2, one, r),
        Piece(edge**2, gamma * (1 / sp.sqrt(r) - 1 / edge), gamma * (2 * sp.sqrt(r) - r / edge - knee)),
        Piece(sp.oo, zero, gamma * (edge - knee)),
    )
    linear = (Piece(edge, 1 - r / edge, r - r**2 / (2 * edge)), Piece(sp.oo, zero, edge / 2))
    hard = (Piece(edge, one, r), Piece(sp.oo, zero, edge))
    return (
        Scheme("Mixture", gamma**2 / (c + gamma / lam), mixture),
        Scheme("Linear", lam * (c**2 / 2 - c), linear),
        Scheme("Hard", -lam * c, hard),
    )


def definition(reach: Any = 1) -> Derivation:
    """Each scheme meets the three conditions of Definition 1, and its weight solves Eq. 1."""
    proof = Derivation(r"all $r \ge 0$, $\lambda > 0$ and $\gamma > 0$, for each of the three schemes")
    proof.trust("A function with a nonnegative second derivative is convex.")
    for scheme in reversed(schemes(reach)):
        g, weight = scheme.regularizer, scheme.weight
        curvature = proof.equal(sp.Derivative(g, c, 2), g.diff(c, 2), f"{scheme.name} pacing: $g$ is convex.")
        if curvature != 0:
            proof.holds(sp.Ge(curvature, 0, evaluate=False), "This is not negative.", when=[c >= 0])
        proof.holds(
            sp.And(c >= 0, c <= 1, c * r + g <= x * r + g.subs(c, x)),
            "Eq. 1: the weight lies in $[0, 1]$, and no other $x$ there does better.",
            when=[sp.Eq(c, weight, evaluate=False), x <= 1],
        )
        proof.holds(weight.subs(r, s) <= weight, "It does not rise with $r$.", when=[r <= s])
        proof.holds(
            weight <= weight.subs(lam, later), r"It does not fall with $\lambda$.", when=[lam <= later]
        )
        proof.holds(
            1 - weight <= r / scheme.pieces[0].end,
            r"It tends to 1 as $r \to 0$. As $\lambda \to \infty$ it stays at most 1.",
        )
        proof.equal(
            weight,
            0,
            r"It is 0 once $r$ is large, or $\lambda$ is small beside $r > 0$. These are the other limits.",
            when=[r >= scheme.pieces[-2].end],
        )
    clipped = sp.Min(1, sp.Max(0, gamma * (1 / sp.sqrt(r) - 1 / lam)))
    proof.equal(
        weight, clipped, "The three pieces of the mixture weight are one clipped curve.", when=[r > 0]
    )
    return proof

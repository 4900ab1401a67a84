"""Read a gradient off a differential, by the adjoint of each operation."""

from ..theory.language.calculus import NoDerivative, differential
from ..theory.language.sizes import ONE
from ..theory.language.terms import Term, eye, make, number, total
from .forms import negated, product, transposed


def gradient_of(gradient: Term) -> tuple[Term, list[Term]]:
    """A guess at the gradient, and the conditions of the chain rule."""
    direction, change, needs = differential(gradient)

    def back(term: Term, seed: Term) -> list[Term]:
        """Terms whose sum G has ⟨G, D⟩ = ⟨seed, term⟩, for a term that is linear in D."""
        if direction not in term.free:
            return []
        if term is direction:
            return [seed]
        op, (x, *rest) = term.op, term.args
        if op == "add":
            return [part for arg in term.args for part in back(arg, seed)]
        if op in ("mul", "inner", "hadamard"):
            varying, fixed = (x, rest[0]) if direction in x.free else (rest[0], x)
            if op != "mul" or fixed.scalar:
                return back(varying, make(op, fixed, seed) if op == "hadamard" else product([fixed, seed]))
            if varying.scalar:
                return back(varying, make("inner", seed, fixed))
            return back(varying, product([seed, transposed(fixed)][:: 1 if varying is x else -1]))
        if op == "sum":
            return [make("sum", x, *rest[:2], total(back(rest[2], seed), direction.shape))]
        if op == "entry":
            row, column = (
                make("column", eye(n), i) if n != ONE else number(1)
                for n, i in zip(x.shape, rest, strict=True)
            )
            return back(x, product([seed, row, transposed(column)]))
        adjoints = {
            "neg": lambda: negated(seed),
            "transpose": lambda: transposed(seed),
            "div": lambda: seed / rest[0],
            "trace": lambda: product([seed, eye(x.shape[0])]),
            "diag": lambda: make("diagonal", seed),
            "diagonal": lambda: make("diag", seed),
        }
        if op not in adjoints:
            raise NoDerivative(f"no adjoint is known for {op}")
        return back(x, adjoints[op]())

    return total(back(change, number(1)), gradient.shape), needs

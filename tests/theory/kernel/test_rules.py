"""Each rule accepts a right use, and refuses the wrong uses that are nearest to it."""

import pytest

from rankproof.theory.classical import LIBRARY
from rankproof.theory.kernel import Proof, Refused, Theorem
from rankproof.theory.notation import Statement
from rankproof.theory.operators import (
    Abs,
    All,
    AtMost,
    Below,
    Bernoulli,
    Equal,
    Exp,
    Gradient,
    Hadamard,
    Largest,
    Max,
    Mean,
    Or,
    Prec,
    Prod,
    Rank,
    Sum,
    Trace,
    Unequal,
    eye,
)
from rankproof.theory.terms import ONE, Size, integer, number, symbol

M, N = Size.of("m"), Size.of("n")
A, B, H = (symbol(name, (N, N)) for name in "ABH")
a, b, h, t = map(symbol, "abht")
i, j, k, n = map(integer, "ijkn")
ZERO, UNIT = number(0), number(1)
DECLARED = [r"A, B \in \mathbb{R}^{n \times n}", r"x, y \in \mathbb{R}^n", r"a, b, t \in \mathbb{R}"]


class World:
    """A proof whose statement assumes nothing but `given`, so that no term is defined for free."""

    def __init__(self, *given, lemmas=LIBRARY):
        self.given = [*DECLARED, r"j, k \in \mathbb{Z}", *given]
        self.proof = Proof(Statement(r"x^\top A B y = a + b + t + j + k", self.given), lemmas)

    def __call__(self, formula):
        return Statement(formula, self.given).conclusions[0]

    def side(self, term):
        return self(f"{term} = {term}").args[0]

    def knows(self, formula):
        try:
            self.proof.algebra(self(formula))
        except Refused:
            return False
        return True

    def for_all(self, first, last, body, premises=lambda index: []):
        inner = self.proof.inner(first, last)
        index = inner.range[0]
        inner.arithmetic(body(index), premises(index))
        return self.proof.generalize(inner, body(index)).formula


def le(low, high):
    return AtMost(low, high)


def eq(left, right):
    return Equal(left, right)


def refused(match=None):
    return pytest.raises(Refused, match=match)


@pytest.mark.parametrize(
    ("formula", "needed"),
    [
        (r"\frac{a}{a} = 1", r"a \ne 0"),
        (r"0 \cdot \log(a) = 0", "a > 0"),
        (r"(\sqrt{a})^2 = a", r"a \ge 0"),
        (r"A^{-1} - A^{-1} = 0", r"\det(A) \ne 0"),
        (r"A^{1/2} A^{0} = A^{1/2}", r"A \succeq 0"),
        (r"e_k^\top x = x_k", r"1 \le k \le n"),
        (r"\lambda_1(A) = \lambda_1(A^\top)", r"A = A^\top"),
        (r"a^k = a^k", r"k \ge 0"),
        (r"\max_{1 \le i \le k} i = \max_{1 \le l \le k} l", r"k \ge 1"),
    ],
)
def test_algebra_takes_only_what_is_known_to_be_defined(formula, needed):
    world = World(needed)
    if "a^k" in formula:
        world.proof.arithmetic(Or(le(ZERO, k), Unequal(a, ZERO)), [le(ZERO, k)])
    assert world.knows(formula)
    with refused("not known"):
        World().proof.algebra(world(formula))


def test_a_step_has_only_the_symbols_and_sizes_of_its_statement():
    proof = World().proof
    for term in (h, eye(M), eye(N - ONE), symbol("A", (N, ONE))):
        with refused("foreign"):
            proof.algebra(eq(term, term))
    bound_size = Sum.over(n, UNIT, k, Trace(eye(N)))
    with refused("bound"):
        proof.algebra(eq(bound_size, bound_size))


def test_a_random_symbol_stands_only_in_a_mean():
    proof = Proof(Statement(r"\mathbb{E}[b] = t", [r"b \sim \operatorname{Bernoulli}(t)"]), LIBRARY)
    proof.algebra(eq(Mean.over(b, Bernoulli(t), b * b), t))
    with refused("foreign"):
        proof.algebra(eq(b, b))


def test_a_copy_of_a_theorem_proves_nothing():
    world = World()
    world.proof.theorems.append(Theorem(world("a = b"), "hypothesis", (), {}, world.proof))
    assert not world.knows("a = b")


@pytest.mark.parametrize(
    ("given", "follows", "does_not"),
    [
        ("a < b", r"b \ne a", r"b \le a"),
        ("a = b", r"b \le a", "b < a"),
        (r"a \le b", r"a - b \le 0", r"a \ne b"),
        (r"A \prec B", r"A \preceq B", r"B \preceq A"),
        (r"A \preceq B", r"A = A^\top", r"A \prec B"),
        (r"A B = B A", r"B A - A B = 0", r"A = A^\top"),
    ],
)
def test_a_known_relation_gives_only_weaker_ones(given, follows, does_not):
    world = World(given)
    assert world.knows(follows)
    assert not world.knows(does_not)


def test_rewrite():
    world = World("AB = I")
    equations = [(H, world("AB = I"))]
    with refused("do not give"):
        world.proof.rewrite(world("BAA = A"), H * A, equations)
    with refused("not known"):
        world.proof.rewrite(world("BAA = A"), H * A, [(H, world("BA = I"))])
    with refused("does not fit"):
        world.proof.rewrite(world("ABA = A"), h * A, [(h, world("AB = I"))])
    with refused():
        world.proof.rewrite(world(r"ABA \preceq A"), H * A, equations)
    world.proof.rewrite(world("ABA = A"), H * A, equations)
    assert world.knows("ABA = A")


def test_rewrite_does_not_divide_by_what_may_be_zero():
    for given in ([], [r"t \ne 0"]):
        world = World("tA = 0", *given)
        arguments = world("A = 0"), H / t, [(H, world("tA = 0"))]
        if given:
            assert world.proof.rewrite(*arguments)
        else:
            with refused("not known"):
                world.proof.rewrite(*arguments)


def test_replace():
    world = World("a = b", r"\exp(b) < t")
    with refused("not known"):
        world.proof.replace(Below(t, Exp(h)), [(h, eq(a, b))])
    with refused("does not fit"):
        world.proof.replace(Below(Exp(h), t), [(h, le(a, b))])
    world.proof.replace(Below(Exp(h), t), [(h, eq(a, b))])
    assert world.knows(r"\exp(a) < t")


def test_replace_lets_no_binder_capture_a_symbol():
    world = World("a = 0", "k = 0")
    constant = Gradient.of(a, ZERO, a)
    world.proof.differentiate(constant, ZERO)
    world.proof.replace(eq(Gradient.of(a, h, a), ZERO), [(h, eq(a, ZERO))])
    assert not world.knows(r"\frac{\partial}{\partial a} a = 0")
    world.proof.replace(eq(Sum.over(k, UNIT, n, h), ZERO), [(h, eq(k, ZERO))])
    with refused():
        world.proof.algebra(eq(Sum.over(k, UNIT, n, k), ZERO))


def test_squares():
    world = World()
    goal = world(r"A^\top B + B^\top A \preceq A^\top A + B^\top B")
    for wrong in ([(UNIT, A + B, eye(N))], [(number(2), A - B, eye(N))], []):
        with refused("not known"):
            world.proof.squares(goal, wrong)
    with refused("only"):
        world.proof.squares(Prec(*goal.args), [(UNIT, A - B, eye(N))])
    assert world.proof.squares(goal, [(UNIT, A - B, eye(N))]).formula is goal


@pytest.mark.parametrize(
    ("goal", "part", "needed"),
    [
        (r"t A^\top A \succeq 0", (t, A, eye(N)), r"t \ge 0"),
        (r"A^\top B A \succeq 0", (UNIT, A, B), r"B \succeq 0"),
        (r"\operatorname{tr}(A^\top B A) \ge 0", (UNIT, A, B), r"B \succeq 0"),
        (r"B \preceq B + A^\top A", (UNIT, A, eye(N)), r"B = B^\top"),
    ],
)
def test_squares_need_signs_and_symmetry(goal, part, needed):
    world = World(needed)
    assert world.proof.squares(world(goal), [part])
    with refused("not known"):
        World().proof.squares(world(goal), [part])


@pytest.mark.parametrize(
    ("premises", "follows", "does_not"),
    [
        (["j < k"], r"j + 1 \le k", r"j + 2 \le k"),
        (["a < b"], r"a \le b", r"a + 1 \le b"),
        ([r"j < \frac{k}{2}"], r"2 j < k", r"j + 1 \le \frac{k}{2}"),
        ([r"a^2 = b^2"], "|a| = |b|", "a = b"),
        ([r"ta = 0"], r"t^2 a = 0", "a = 0"),
        ([r"\frac{1}{a} < 1"], r"a \ne 0", "a > 1"),
        ([r"\sqrt{a} = b"], r"b \ge 0", "b > 0"),
        ([], r"\min(a, b) \le a", r"\max(a, b) \le a"),
        ([], r"|-2a| = 2 |a|", r"|-2a| = -2 |a|"),
        ([], r"\|x\| \ge 0", r"\|x\| > 0"),
    ],
)
def test_arithmetic(premises, follows, does_not):
    world = World(*premises)
    with refused("z3"):
        world.proof.arithmetic(world(does_not), list(map(world, premises)))
    assert world.proof.arithmetic(world(follows), list(map(world, premises)))


def test_arithmetic_assumes_nothing():
    world = World(r"A \succeq 0")
    with refused("not known"):
        world.proof.arithmetic(world("a > 0"), [world("a > 0")])
    with refused("not known"):
        world.proof.arithmetic(world(r"a \ne 0"), [world(r"\frac{1}{a} = \frac{1}{a}")])
    with refused("scalars"):
        world.proof.arithmetic(world("a > 0"), [world(r"A \succeq 0")])


LEMMAS = {
    "trace": Statement(r"\operatorname{tr}(A) \ge 0", [r"A \succeq 0"]),
    "inverse": Statement(r"A A^{-1} = I"),
    "size": Statement(r"\operatorname{tr}(I_n) \ge 1"),
    "whole": Statement(r"k^2 \ge k", [r"k \in \mathbb{Z}"]),
    "sum": Statement(r"\sum_{k=1}^j a = j a"),
    "law": Statement(r"\mathbb{E}[b] \le 1", [r"b \sim \operatorname{Bernoulli}(t)"]),
}


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("trace", ({"A": A}, {"n": N}), ({"A": B}, {"n": N})),
        ("trace", ({"A": A}, {"n": N}), ({"A": A}, {"n": ONE})),
        ("trace", ({"A": UNIT}, {"n": ONE}), ({"A": a}, {"n": ONE})),
        ("trace", ({"A": A}, {"n": N}), ({}, {"n": N})),
        ("inverse", ({"A": B}, {"n": N}), ({"A": A}, {"n": N})),
        ("size", ({}, {"n": N}), ({}, {"n": N - ONE})),
        ("size", ({}, {"n": Size.of(2)}), ({}, {"n": Size.of(0)})),
        ("size", ({}, {"n": ONE}), ({}, {"n": Size.of("k")})),
        ("whole", ({"k": j - k}, {}), ({"k": k / 2}, {})),
        ("whole", ({"k": Rank(A)}, {}), ({"k": a}, {})),
        ("sum", ({"j": n, "a": a}, {}), ({"j": k, "a": a}, {})),
        ("sum", ({"j": n, "a": a}, {}), ({"j": n, "a": UNIT / a}, {})),
    ],
)
def test_cite(name, right, wrong):
    proof = World(r"A \succeq 0", r"\det(B) \ne 0", lemmas=LEMMAS).proof
    with refused():
        proof.cite(name, 0, *wrong)
    assert proof.cite(name, 0, *right)


def test_cite_lets_no_binder_capture_a_symbol():
    proof = World(lemmas=LEMMAS).proof
    proof.cite("sum", 0, {"j": n, "a": k}, {})
    with refused():
        proof.algebra(eq(Sum.over(k, UNIT, n, k), n * k))


def test_only_a_listed_lemma_is_cited():
    with refused("cannot be cited"):
        World(lemmas=LEMMAS).proof.cite("unknown", 0, {"t": t}, {})


def test_a_lemma_on_a_mean_needs_the_parameters_of_a_law():
    with refused("not known"):
        World(lemmas=LEMMAS).proof.cite("law", 0, {"t": t}, {})
    assert World(r"0 \le t \le 1", lemmas=LEMMAS).proof.cite("law", 0, {"t": t}, {})


@pytest.mark.parametrize(
    ("gradient", "given", "right", "wrong"),
    [
        (r"\nabla_x x^\top A x", [], r"(A + A^\top) x", "2 A x"),
        (r"\nabla_A \operatorname{tr}(AB)", [r"A = A^\top"], r"B^\top", r"\frac{B + B^\top}{2}"),
        (r"\nabla_A x^\top A y", [r"A \succeq 0"], r"x y^\top", r"y x^\top"),
        (r"\nabla_A \log \det(A)", [r"\log \det(A) = a"], r"(A^{-1})^\top", "A^{-1}"),
        (r"\nabla_a a^3", ["a = 0"], "3 a^2", "a^2"),
        (r"\nabla_x x^\top y", ["x = 0"], "y", "x"),
    ],
)
def test_differentiate(gradient, given, right, wrong):
    world = World(*given)
    term = world.side(f"({gradient})")
    if "det" in gradient:
        assert world.knows(r"\det(A) \ne 0")
    with refused("not the derivative"):
        world.proof.differentiate(term, world.side(wrong))
    assert world.proof.differentiate(term, world.side(right))


def test_differentiate_stops_at_a_kink():
    gradient = Gradient.of(a, Abs(a), ZERO)
    with refused():
        World().proof.differentiate(gradient, ZERO)
    with refused("not known"):
        World().proof.differentiate(Gradient.of(a, Max(a, ZERO), a), UNIT)
    assert World().proof.differentiate(Gradient.of(a, Abs(a), UNIT), UNIT)


def test_differentiate_follows_a_law_that_varies():
    statement = Statement(r"\nabla_t \mathbb{E}[b^2] = 1", [r"b \sim \operatorname{Bernoulli}(t)"])
    proof, gradient = Proof(statement, LIBRARY), statement.conclusions[0].args[0]
    with refused():
        proof.differentiate(gradient, ZERO)
    with refused():
        proof.differentiate(Gradient.of(t, Mean.over(b, Bernoulli(t), Exp(b)), t), ZERO)
    assert proof.differentiate(gradient, UNIT)


def test_generalize_and_specialize():
    world = World(r"k \ge 2")
    each = world.for_all(UNIT, k, lambda index: le(index, k + 1), lambda index: [le(index, k)])
    for outside in (k + 2, ZERO, k / 2, j):
        with refused():
            world.proof.specialize(each, outside)
    with refused("not known"):
        world.proof.specialize(All.over(i, UNIT, k, le(i, ZERO)), number(2))
    assert world.proof.specialize(each, number(2)).formula is le(number(2), k + 1)


def test_what_holds_over_an_empty_range_stays_there():
    world = World()
    false = le(UNIT, ZERO)
    each = world.for_all(UNIT, ZERO, lambda _: false, lambda index: [le(UNIT, index), le(index, ZERO)])
    with refused():
        world.proof.algebra(false)
    for value in (ZERO, UNIT):
        with refused():
            world.proof.specialize(each, value)
    with refused():
        world.proof.inner(UNIT, n).algebra(false)


def test_an_inner_proof_has_a_new_index_and_one_outer_proof():
    proof = World("k = 1").proof
    inner = proof.inner(UNIT, n, "k")
    with refused("not known"):
        proof.generalize(inner, eq(inner.range[0], UNIT))
    with refused("not an inner proof"):
        World().proof.generalize(inner, eq(k, UNIT))
    with refused("not an inner proof"):
        proof.generalize(inner.inner(UNIT, n), eq(k, UNIT))
    assert proof.generalize(inner, eq(k, UNIT))


@pytest.mark.parametrize(
    ("step", "first", "start", "bound", "enough", "too_little", "conclusion"),
    [
        (Equal, 1, 1, i, r"k \ge 0", r"k \ge -1", r"\sum_{l=1}^k 1 = k"),
        (Below, 1, 1, number(2) * i, r"k \ge 1", r"k \ge 0", r"\sum_{l=1}^k 1 < 2k"),
        (Equal, 2, 1, i, r"k \ge 1", r"k \ge 0", r"\sum_{l=1}^k 1 = k"),
    ],
)
def test_induct_needs_a_range_that_is_long_enough(step, first, start, bound, enough, too_little, conclusion):
    def inducted(given):
        world = World(given)
        each = world.for_all(number(first), k, lambda _: step(UNIT, number(1 + (step is Below))))
        world.proof.induct(each, [(UNIT, Sum.over(j, number(start), k, UNIT))], bound)
        return world

    assert inducted(enough).knows(conclusion)
    with refused("not known"):
        inducted(too_little)


def test_induct_needs_the_step_of_these_sums():
    world = World(r"k \ge 0")
    each, fold = world.for_all(UNIT, k, lambda _: eq(UNIT, UNIT)), Sum.over(j, UNIT, k, UNIT)
    for sums, bound in [
        ([(UNIT, fold)], i * i),
        ([(number(2), fold)], i),
        ([(UNIT, Sum.over(j, UNIT, n, UNIT))], i),
        ([(UNIT, Sum.over(j, number(-1), k, UNIT))], i),
        ([(UNIT, Prod.over(j, UNIT, k, UNIT))], i),
        ([(i, fold)], i * (i + 1) / 2),
    ]:
        with refused():
            world.proof.induct(each, sums, bound)
    assert world.proof.induct(each, [(UNIT, fold)], i)


def test_peel():
    product = Prod.over(i, UNIT, k, A + i * B)
    for given, empty in ((r"k \ge 0", False), (r"k \le 1", True)):
        with refused("not known"):
            World(given).proof.peel(product, empty)
    assert World("k < 1").proof.peel(product, True).formula is eq(product, eye(N))
    world = World(r"k \ge 1")
    world.proof.peel(product, False)
    assert world.knows(r"\prod_{i=1}^k (A + iB) = (\prod_{i=1}^{k-1} (A + iB)) (A + kB)")
    assert not world.knows(r"\prod_{i=1}^k (A + iB) = (A + kB) \prod_{i=1}^{k-1} (A + iB)")
    with refused():
        world.proof.peel(Largest.over(i, UNIT, k, i), False)


def test_extreme():
    world = World(r"x_i \le t")
    largest, least = world.side(r"(\max_i x_i)"), world.side(r"(\min_i x_i)")
    for fold, bound in ((least, t), (largest, a), (world.side(r"(\sum_i x_i)"), t)):
        with refused():
            world.proof.extreme(fold, bound)
    assert world.proof.extreme(largest, t).formula is le(largest, t)
    world.proof.specialize(world.proof.extreme(least, None).formula, UNIT)
    assert world.knows(r"\min_i x_i \le x_1")
    assert not world.knows(r"x_1 \le \min_i x_i")


def test_no_values_have_no_largest():
    world = World("k = 0")
    world.for_all(
        UNIT, k, lambda _: le(UNIT, ZERO), lambda index: [le(UNIT, index), le(index, k), eq(k, ZERO)]
    )
    with refused("not known"):
        world.proof.extreme(Largest.over(i, UNIT, k, UNIT), ZERO)


def test_diagonalize():
    with refused("not known"):
        World().proof.diagonalize(A, H, H * H, "norm")
    world = World(r"A = A^\top")
    for function in (H * B, Hadamard(H, H), Trace(H) * H, H + A, H**-1):
        with refused():
            world.proof.diagonalize(A, H, function, "sum")
    with refused("no such measure"):
        world.proof.diagonalize(A, H, H, "second")
    world.proof.diagonalize(A, H, eye(N) - t * H, "norm")
    assert world.knows(r"\|I - tA\|_2 = \max_{1 \le i \le n} |1 - t \cdot \lambda_i(A)|")


def test_two_draws_are_not_taken_at_one_outcome():
    statement = Statement(r"\mathbb{E}[a^2] \le 0", [r"a, b \text{ i.i.d.}", "(a - b)^2 > 0"])
    (surely,) = (each for each in statement.hypotheses if each.binds)
    inner = Proof(statement, {}).supposing(surely)
    outcome = inner.about.variable
    of_the_other = inner.specialize(surely, outcome).formula
    with pytest.raises(Refused, match="two draws"):
        inner.specialize(of_the_other, outcome)

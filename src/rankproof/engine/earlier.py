"""Hold the results of another version to today's claims.

Anyone can write another version into a file, so it excuses other wording, and never another statement or an
unearned verdict. Only the package's own claims may have been restated, and each release recorded those.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..migrations.released import was_released
from ..model.claims import HOLDING, About, Claim, Verdict
from ..model.evidence import Evidence, Method, Outcome
from ..results import ClaimResult

if TYPE_CHECKING:
    from ..checks.base import Check
    from ..theory.notation import Statement

_DECIDED = (*HOLDING, Verdict.REFUTED, Verdict.NOT_REPRODUCED)
_TEXTS = (
    "title", "statement", "hypotheses", "explanation", "source", "origin", "expected", "kind", "repair",
    "uses",
)  # fmt: skip


def is_released(stored: ClaimResult) -> bool:
    about = stored.about
    return was_released(about.id, stored.verdict, about.statement, about.hypotheses)


def restated(stored: ClaimResult, claim: Claim) -> Iterator[str]:
    """Why the stored verdict is not on this claim. Another typesetting of one formula is the same claim."""
    old, new = stored.about, claim.about
    if (old.statement, old.hypotheses) == (new.statement, new.hypotheses) or stored.verdict not in _DECIDED:
        return
    if not (old.formal and claim.statement):
        yield "its stored statement or hypotheses are not the claim's"
        return
    try:
        if _statement_of(old, claim.statement) != claim.statement:
            yield f"its verdict is on {old.statement}, and today it is read as {claim.statement.in_full}"
    except ValueError as error:
        yield f"today's reader refuses its stored formula: {error}"


def replay(stored: Evidence, checks: Sequence["Check"], cited: Mapping[str, About]) -> None:
    """Raise unless the kernel accepts the stored certificate as a proof of the formula stored beside it."""
    from ..checks.base import Mismatch
    from ..checks.statements import Formal
    from ..deciding.question import Question
    from ..theory.kernel import Refused
    from ..theory.notation import Statement
    from ..theory.terms import Unreadable

    if stored.certificate is None:
        raise Mismatch("it is missing")
    try:
        same = [c.question for c in checks if isinstance(c, Formal)]
        question = next((q for q in same if q.statement.in_full == stored.decided), None)
        if question is None:
            formula, _, given = stored.decided.partition(r" \quad \text{for } ")
            statement = Statement(formula, given.split(r";\ ") if given else [])
            lemmas = {id: _statement_of(about) for id, about in cited.items()}
            question = next((q for q in same if q.statement == statement), Question(statement, lemmas=lemmas))
        fresh = question.proved(stored.certificate)
    except Unreadable as error:
        raise Mismatch(f"today's reader refuses its formula: {error}") from error
    except Refused as error:
        raise Mismatch(f"the kernel refuses it: {error}") from error
    if stored.theorem and not fresh.theorem:
        raise Mismatch("it takes premises on trust")


def has_kernel_proof(evidence: Evidence) -> bool:
    """Of a formula that is stored beside it. A step in sympy is not, and is closed anew."""
    is_certified = evidence.certificate is not None and evidence.method is not Method.SYMBOLIC
    claimed = is_certified or (evidence.theorem and evidence.method is not Method.COQ)
    return claimed and evidence.outcome is Outcome.PASSED


def unearned(stored: ClaimResult) -> Iterator[str]:
    """That the verdict does not follow from its own evidence, by the rules of any version."""
    outcomes = {item.outcome for item in stored.evidence if not item.lapsed}
    needed = {
        Verdict.PROVED: any(item.theorem for item in stored.evidence),
        Verdict.DERIVED: any(item.proof or item.theorem for item in stored.evidence),
        Verdict.REFUTED: Outcome.VIOLATED in outcomes,
        Verdict.NOT_REPRODUCED: Outcome.NOT_SHOWN in outcomes,
        Verdict.UNDECIDED: Outcome.VIOLATED not in outcomes,
    }
    if not needed.get(stored.verdict, True) or (stored.verdict in HOLDING and outcomes != {Outcome.PASSED}):
        yield f"it is stored as {stored.verdict}, which its own evidence does not give"


def fallen(stored: ClaimResult, fresh: ClaimResult) -> Iterator[str]:
    """That today's run contradicts the verdict. The package's experiments may since have been run anew."""
    holds = stored.verdict in HOLDING
    if stored.verdict is fresh.verdict or (is_released(stored) and (fresh.about.empirical or not holds)):
        return
    failing = fresh.verdict is Verdict.REFUTED or Verdict.NOT_REPRODUCED in (stored.verdict, fresh.verdict)
    if failing or (holds and not _upheld(stored.verdict, fresh)):
        cause = next((f": {item.detail}" for item in fresh.evidence if item.outcome is Outcome.ERROR), "")
        yield f"it is stored as {stored.verdict}, and is {fresh.verdict} today{cause}"


def changed(stored: ClaimResult, fresh: ClaimResult) -> Iterator[str]:
    """The verdict and the texts that are not as another version had them."""
    if stored.verdict is not fresh.verdict:
        yield f"it was {stored.verdict}, and is {fresh.verdict} today"
    texts = [name for name in _TEXTS if getattr(stored.about, name) != getattr(fresh.about, name)]
    if "source" in texts and not stored.about.source:
        texts.remove("source")
    derivations = [item.steps for item in fresh.evidence]
    if any(item.steps not in derivations for item in stored.evidence if item.steps):
        texts.append("derivation")
    if {mutant.name for mutant in stored.mutants} != {mutant.name for mutant in fresh.mutants}:
        texts.append("mutants")
    if texts:
        yield f"not as stored: its {', '.join(texts)}"


def _upheld(verdict: Verdict, fresh: ClaimResult) -> bool:
    """A derivation that still closes is upheld, even if today's rules let it count for less."""
    if verdict is Verdict.PROVED or fresh.verdict is not Verdict.SUPPORTED:
        return fresh.verdict in HOLDING[: HOLDING.index(verdict) + 1]
    return verdict is Verdict.SUPPORTED or any(item.closed for item in fresh.evidence)


def _statement_of(about: About, like: "Statement | None" = None) -> "Statement":
    """The stored text of a formal claim, as today's reader takes it."""
    from ..theory.notation import Statement

    given, _ = about.split_hypotheses()
    return Statement(about.statement, given, functions=like.functions if like else None)

"""The checks that compare two values at each of many cases: how cases are found, and what is reported."""

import copy
import hashlib
import json
import textwrap
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import Any, TypedDict

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..model.evidence import ArithmeticKind, Evidence, Method, Outcome, RelationSign, Witness
from .base import Check, Context, Mismatch, OtherSides
from .reach import FarSearch
from .search import CaseTrial, TrialTally, search, try_each
from .sides import EXACT, FLOATING, INTERVAL, as_floats, flatten
from .storage import decode, encode, show, show_inputs

MIN_VALID_SHARE = 0.25  # of the cases asked for
MAX_UNCLEAR_SHARE = 0.1  # of the cases that passed
STORED_SIDE_RTOL = 1e-6  # floating-point sides may differ this much between machines


class CaseOptions(TypedDict, total=False):
    """Keywords of every check that runs on cases. Give either `over` or `at`."""

    over: SearchStrategy[Any]  # draw the cases
    at: Iterable[Any] | Callable[[np.random.Generator], Iterable[Any]]  # list them, or make them from a seed
    given: Callable[[Any], bool]  # the hypotheses: cases that fail them are skipped
    examples: int  # how many cases `over` draws
    name: str
    sides: tuple[str, str]  # what the two values are called in the report
    scope: str  # what the cases cover, in words
    method: str  # the label of floating-point evidence: "numeric", "fuzz", "convex" or "training"


class CasewiseCheck(Check):
    relation = "="
    default_examples = 500
    default_sides = ("left side", "right side")
    default_method: Method | None = None
    _reaches_far = True  # small random cases are followed by large and structured ones

    def __init__(self, name: str, options: CaseOptions) -> None:
        super().__init__(options.get("name", name))
        if unknown := sorted(set(options) - set(CaseOptions.__annotations__)):
            raise TypeError(f"unknown keywords {unknown}; a check takes {list(CaseOptions.__annotations__)}")
        if ("over" in options) == ("at" in options):
            raise TypeError("give the cases either as over=strategy or as at=[case, ...]")
        if "over" in options and not isinstance(options["over"], SearchStrategy):
            raise TypeError(
                f"over= needs a Hypothesis strategy, not {options['over']!r}; list cases with at="
            )
        if "at" in options and not (callable(options["at"]) or isinstance(options["at"], Iterable)):
            raise TypeError(f"at= needs a list of cases, not {options['at']!r}")
        if options.get("method", "numeric") not in ("numeric", "fuzz", "convex", "training"):
            raise ValueError(f"method={options['method']!r} is not numeric, fuzz, convex or training")
        self.options = options
        self.searches = "over" in options
        self.method = Method(
            options.get("method") or self.default_method or ("fuzz" if self.searches else "numeric")
        )

    @abstractmethod
    def trial(self, case: Any) -> CaseTrial | None:
        """The claim at a case that meets the hypotheses."""

    def retrial(self, stored_case: Any) -> CaseTrial | None:
        """The claim at the case of a stored `CaseTrial`, without any search."""
        return self.attempt(stored_case)

    def admits(self, case: Any) -> bool:
        return "given" not in self.options or bool(self.options["given"](copy.deepcopy(case)))

    def attempt(self, case: Any) -> CaseTrial | None:
        return self.trial(case) if self.admits(case) else None

    def examples(self, context: Context) -> int:
        return max(1, round(self.options.get("examples", self.default_examples) * context.effort))

    def explore(self, context: Context) -> TrialTally:
        tally = self._near(context)
        if self.searches and self._reaches_far and tally.passed and not (tally.violation or tally.cause):
            tally.drawn, tally.reach = len(tally.passed), self.search_far(tally, context).notes
        return tally

    def search_far(self, tally: TrialTally, context: Context, *, beyond: bool = True) -> FarSearch:
        reach = FarSearch(self, tally, context, beyond=beyond)
        reach.grow(self.examples(context) // 3)
        return reach

    def _near(self, context: Context) -> TrialTally:
        if self.searches:
            return search(self.options["over"], self.attempt, self.examples(context), context)
        if not callable(cases := self.options["at"]):
            cases = self.options["at"] = list(cases)
        return try_each(cases(context.rng()) if callable(cases) else cases, self.attempt)

    def run(self, context: Context) -> Evidence:
        return self.report(self.explore(context), context)

    def report(self, tally: TrialTally, context: Context) -> Evidence:
        trials = [tally.violation] if tally.violation else tally.passed
        evidence = Evidence(
            self._method_of(trials),
            Outcome.PASSED,
            self._scope(tally),
            sides=self.options.get("sides", self.default_sides),
            random=self.searches or callable(self.options["at"]),
        )
        valid = tally.drawn or len(tally.passed)
        if tally.violation:
            evidence.outcome = Outcome.VIOLATED
            evidence.detail = _describe_violation(tally.violation)
            evidence.witnesses = [] if context.mutant else [witness_of(tally.violation, self.relation)]
        elif tally.cause:
            evidence.outcome = Outcome.UNDECIDED
            evidence.detail = f"It cannot be told{at_case(tally.doubted)}: {tally.cause}."
        elif tally.unclear > MAX_UNCLEAR_SHARE * valid:
            evidence.outcome = Outcome.UNDECIDED
            evidence.detail = (
                f"In {tally.unclear} cases the numerical error was too large to tell the sides apart."
            )
        elif valid == 0 or (not tally.complete and valid < MIN_VALID_SHARE * self.examples(context)):
            evidence.outcome = Outcome.UNDECIDED
            evidence.detail = f"Too few cases met the hypotheses: {valid}."
        else:
            evidence.detail = describe_margin(tally.passed, self.relation)
            if self.certificate and not context.mutant:
                evidence.witnesses = [witness_of(trial, self.relation) for trial in tally.passed]
        return evidence

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        confirm(witness, self.retrial(stored_case(witness)), violated=violated)

    def passes_at(self, witness: Witness) -> bool:
        trial = self.retrial(stored_case(witness))
        return trial is not None and trial.violated is False

    def _method_of(self, trials: list[CaseTrial]) -> Method:
        kinds = {trial.gap.arithmetic for trial in trials}
        if not kinds or FLOATING in kinds or (self.searches and trials[0].tolerance):
            return self.method
        return Method.INTERVAL if INTERVAL in kinds else Method.EXACT

    def _scope(self, tally: TrialTally) -> str:
        count = len(tally.passed) + (tally.violation is not None)
        cases = f"{count} {'drawn' if self.searches else 'listed'} case{'' if count == 1 else 's'}"
        if tally.reach:
            cases += f" ({', '.join(tally.reach)})"
        if tally.outside:
            cases += f", and {tally.outside} outside the hypotheses"
        return f"{self.options['scope']}; {cases}" if "scope" in self.options else cases


def witness_of(trial: CaseTrial, relation: str) -> Witness:
    close = trial.gap.excess != 0 and (
        abs(trial.gap.relative) < 1e-6 or show(trial.left, 6) == show(trial.right, 6)
    )
    witness = Witness(
        case=encode(trial.case),
        left=_stored_side(trial.left, trial.gap.arithmetic),
        right=_stored_side(trial.right, trial.gap.arithmetic),
        relation=RelationSign(relation),
        shown=show_inputs(trial.case),
        shown_left=show(trial.left, 16 if close else 8),
        shown_right=show(trial.right, 16 if close else 8),
        arithmetic=ArithmeticKind(trial.gap.arithmetic),
    )
    return replace(witness, digest=digest_of(witness))


def digest_of(witness: Witness) -> str:
    return hashlib.sha256(json.dumps(asdict(witness) | {"digest": ""}, sort_keys=True).encode()).hexdigest()[
        :16
    ]


def stored_case(witness: Witness) -> Any:
    try:
        return decode(witness.case)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Mismatch(f"its inputs cannot be read ({type(error).__name__}: {error})") from error


def confirm(witness: Witness, trial: CaseTrial | None, *, violated: bool) -> None:
    """Raise `Mismatch` unless the recomputed `trial` has the stored outcome and the stored sides."""
    if trial is None:
        raise Mismatch("its inputs do not meet the hypotheses")
    if trial.violated is not violated:
        raise Mismatch("its inputs do not break the claim" if violated else "the certificate does not hold")
    if trial.gap.arithmetic != witness.arithmetic:
        raise Mismatch(f"it is stored as {witness.arithmetic}, and recomputes as {trial.gap.arithmetic}")
    for name, stored, side in (("left", witness.left, trial.left), ("right", witness.right, trial.right)):
        if not _agrees(stored, side, trial):
            fault = OtherSides if digest_of(witness) == witness.digest else Mismatch
            raise fault(f"its {name} side recomputes to {show(side)}, which is not the stored value")
    if digest_of(witness) != witness.digest:
        raise Mismatch("it was edited after the run")


def _stored_side(side: Any, arithmetic: str) -> list[Any]:
    if arithmetic == EXACT:
        return [str(entry) for entry in flatten(side)[0].tolist()]
    return list(encode(as_floats(side).tolist()))


def _agrees(stored: Any, side: Any, trial: CaseTrial) -> bool:
    if trial.gap.arithmetic == EXACT:
        return bool(stored == _stored_side(side, EXACT))
    values, fresh = np.array(decode(stored)), as_floats(side)
    largest = np.abs(fresh[np.isfinite(fresh)]).max(initial=trial.gap.scale)
    room = max(STORED_SIDE_RTOL * largest, trial.tolerance)
    return values.shape == fresh.shape and np.allclose(values, fresh, rtol=0, atol=room)


def _describe_violation(trial: CaseTrial) -> str:
    gap = trial.gap
    if gap.excess == 0:
        return f"The sides are equal, in {gap.arithmetic} arithmetic."
    room = f"; the tolerance is {trial.tolerance:.1e}" if gap.arithmetic == FLOATING else ""
    return f"It fails by {gap.excess:.3g}, in {gap.arithmetic} arithmetic{room}."


def describe_margin(trials: list[CaseTrial], relation: str) -> str:
    informative = [trial for trial in trials if trial.gap.scale] or trials
    worst = max(informative, key=lambda trial: trial.gap.relative)
    nearest = max(informative, key=lambda trial: trial.gap.excess / (trial.tolerance or 1))
    if relation != "=" and worst.gap.excess < 0:
        margin = f"The tightest case leaves {-worst.gap.relative:.2g} of the larger side to spare"
    elif worst.gap.arithmetic != FLOATING:
        how = "exactly" if worst.gap.arithmetic == EXACT else "within their enclosures"
        margin = f"The sides agree {how}{'' if relation == '=' else ' in the tightest case'}"
    else:
        worst, gap = nearest, nearest.gap
        margin = (
            f"Nearest to failing: a difference of {gap.excess:.1e} "
            f"on values of size {gap.scale:.2g}, against a tolerance of {nearest.tolerance:.1e}"
        )
    return f"{margin}." if relation == "=" else f"{margin}{at_case(worst.case)}."


def at_case(case: Any) -> str:
    shown = textwrap.shorten(show(case, 4), 160, placeholder=" …").replace("$", r"\$")
    return "" if shown == "()" else f", at {shown}"

"""The audit of a whole outline: pose the steps, answer them, and keep suspect steps out of all facts."""

import gc
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

from ..manuscripts.blocks import Outline
from .cache import Cache
from .context import Posed, posed
from .findings import Audit, Fact, Source, Status, Step
from .questions import Answer, Marked, Question
from .trees import latex

_FEW = 24  # questions, which take less time than workers need to start
_ALARMS = (Status.SUSPECT, Status.REFUTED)


def audit(
    outline: Outline,
    *,
    only: str | Collection[int] | None = None,
    jobs: int = 1,
    cache: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Audit:
    """Judge every step. The result does not depend on the jobs, the cache or the machine.

    Args:
        only: One of the outline's files, or the positions of some steps. These alone are reported, with
            the context of all.
        jobs: How many processes judge steps. They stay alive for the next audit.
        cache: A file that keeps answers from one audit to the next.
        progress: It is called with the number of steps that are judged, and the number of all.
    """
    if only is None or isinstance(only, str):
        only = [position for position, step in enumerate(outline.steps) if only in (None, step.place.file)]
    with _seldom_collecting():
        steps = posed(outline)
        kept = Cache(cache, room=2 * len(steps))
        try:
            run = _Run(steps, kept, jobs)
            run.ask(sorted(only), progress or (lambda done, total: None))
            return Audit([run.reported(position) for position in sorted(only)])
        finally:
            kept.save()


def _answer(question: Question | Marked) -> Answer:
    from .judging import judge  # the searches are slow to load, and a cached audit needs none

    with _seldom_collecting():
        return judge(question)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Terms are many and form few cycles, so looking for garbage would be time lost."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class _Run:
    def __init__(self, steps: list[Posed], cache: Cache, jobs: int) -> None:
        self.steps, self.cache, self.jobs = steps, cache, jobs
        self.settled: dict[int, tuple[Posed, Answer]] = {}

    def ask(self, positions: Sequence[int], progress: Callable[[int, int], None]) -> None:
        """Fill the cache with the answers to these steps."""
        questions = [question for position in positions if (question := self.steps[position].question)]
        new = list(dict.fromkeys(question for question in questions if self.cache.get(question) is None))
        progress(len(positions) - len(new), len(positions))
        for done, (question, answer) in enumerate(zip(new, self._answers(new), strict=True), 1):
            self.cache.put(question, answer)
            progress(len(positions) - len(new) + done, len(positions))

    def _answers(self, questions: list[Question | Marked]) -> Iterator[Answer]:
        if self.jobs == 1 or len(questions) <= _FEW:
            yield from map(_answer, questions)
            return
        from joblib import Parallel, delayed

        # Without this, a worker would import a random.py that lies beside the manuscript.
        with mock.patch.dict(os.environ, PYTHONSAFEPATH="1"):
            yield from Parallel(self.jobs, return_as="generator", batch_size=4)(
                map(delayed(_answer), questions)
            )

    def answer(self, question: Question | Marked) -> Answer:
        if (answer := self.cache.get(question)) is None:
            self.cache.put(question, answer := _answer(question))
        return answer

    def settle(self, position: int) -> tuple[Posed, Answer]:
        """A step with the facts that are left to it, and its last answer. Earlier steps are settled first."""
        pending = [position]
        while pending:
            if pending[-1] in self.settled:
                pending.pop()
            elif waiting := self._settled_or_waiting(pending[-1]):
                pending += waiting
        return self.settled[position]

    def _settled_or_waiting(self, position: int) -> list[int]:
        step, note = self.steps[position], ""
        answer = step.answer or self.answer(step.question)  # type: ignore[arg-type]
        carries_slip = answer.status is Status.FOLLOWS  # from a suspect step, if it does not stay so
        while isinstance(step.question, Question):
            earlier = {each for at in answer.used for each in step.facts[at].rests_on}
            earlier |= (
                {position - 1} if answer.status is Status.SUSPECT and step.question.follows_on else set()
            )
            if waiting := sorted(earlier - self.settled.keys()):
                return waiting
            wrong = {each for each in earlier if self.settled[each][1].status in _ALARMS}
            if not (barred := [step.facts[at] for at in answer.used if step.facts[at].rests_on & wrong]):
                break
            note = f"It leans on the suspect step at {self.steps[min(wrong)].step.place}."
            step = step.without(barred)
            answer = self.answer(step.question)  # type: ignore[arg-type]
        if note and answer.status is not Status.FOLLOWS and (carries_slip or answer.status is Status.OPEN):
            answer = Answer(Status.OPEN, note)
        if (
            answer.status is Status.SUSPECT
            and isinstance(step.question, Question)
            and step.question.follows_on
        ):
            answer = self._after_suspect(position, step, answer)
        self.settled[position] = step, answer
        return []

    def _after_suspect(self, position: int, step: Posed, answer: Answer) -> Answer:
        """A slip in the middle of a chain breaks two steps. It is reported once, with what mends both."""
        before, earlier = self.settled[position - 1]
        start = f"{before.step.left} {before.step.sign} "
        if earlier.status is not Status.SUSPECT or not isinstance(step.question, Question):
            return answer
        for repair in (each for each in earlier.repairs if each.startswith(start)):
            if self.answer(replace(step.question, left=repair.removeprefix(start))).status is Status.FOLLOWS:
                self._prefer(position - 1, repair.removeprefix(start))
                return Answer(Status.OPEN, "It follows once the suspect step before it is repaired.")
        return answer

    def _prefer(self, position: int, right: str) -> None:
        """Put the repair with this right side first, with its own facts and proof."""
        step, answer = self.settled[position]
        assert isinstance(step.question, Question)
        repair = f"{step.step.left} {step.step.sign} {right}"
        if repair != answer.repairs[0]:
            mended = self.answer(replace(step.question, right=right))
            repairs = list(dict.fromkeys([repair, *answer.repairs]))
            self.settled[position] = (
                step,
                replace(answer, repairs=repairs, used=mended.used, proof=mended.proof),
            )

    def reported(self, position: int) -> Step:
        if position + 1 < len(self.steps) and self.settle(position)[1].status is Status.SUSPECT:
            self.settle(position + 1)  # it may change the order of the repairs
        step, answer = self.settle(position)
        if step.mark and answer.status in (Status.FOLLOWS, Status.REFUTED):
            facts = [Fact(*step.mark.place, each, Source.ASSUMPTION) for each in step.mark.given]
        else:
            used = (step.facts[at] for at in answer.used)
            facts = [Fact(*known.place, latex(known.formula), known.source) for known in used]
        return Step(
            *step.step.place,
            answer.status,
            step.step.formula,
            answer.reason,
            facts,
            answer.repairs,
            answer.proof,
            answer.counterexample,
            position,
        )

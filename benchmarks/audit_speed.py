"""The time of `rankproof audit`, as a multiple of that of `python -c "import sympy, numpy"`.

    python benchmarks/audit_speed.py [STEPS [JOBS]]

It writes a manuscript of about STEPS steps, 2,000 unless told, of which no two are the same. It audits that
from nothing, again after one edit, and then a tenth of it. Times are given by the clock and by the processor.
`benchmarks/audit.py steps` gives the time of real manuscripts, whose steps are longer.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Ten steps. Most follow, two are open, and one is a definition. @ stands for the section's number.
SECTION = r"""
\section{Method @}
Let $f$ be convex and $L$-smooth, let $\eta > 0$, and let $A \in \mathbb{R}^{m \times n}$. Define
\[ x_{t+1} = x_t - @ \eta \nabla f(x_t). \]
\begin{lemma} The iterates satisfy \[ f(x_T) - f(x^*) \le \frac{@ R^2}{\eta T}. \] \end{lemma}
\begin{proof}
\begin{align*}
  \|x_{t+1} - z\|^2 &= \|x_t - z - @ \eta \nabla f(x_t)\|^2 \\
    &= \|x_t - z\|^2 - 2 \cdot @ \eta \langle \nabla f(x_t), x_t - z \rangle + \|@ \eta \nabla f(x_t)\|^2 \\
    &\le \|x_t - z\|^2 - 2 \cdot @ \eta (f(x_t) - f(z)) + @^2 \eta^2 \|\nabla f(x_t)\|^2.
\end{align*}
Rearranging,
\[ 2 \cdot @ \eta (f(x_t) - f(z)) \le \|x_t - z\|^2 - \|x_{t+1} - z\|^2 + @^2 \eta^2 \|\nabla f(x_t)\|^2. \]
For the residual,
\begin{align*}
  \|A u - @ v\|^2 &= u^\top A^\top A u - 2 \cdot @ v^\top A u + @^2 \|v\|^2 \\
    &\le \kappa \|u\|^2 + @^2 \|v\|^2.
\end{align*}
Moreover, \[ \sum_{i=1}^n (a_i - @ b)^2 = \sum_{i=1}^n a_i^2 - 2 \cdot @ b \sum_{i=1}^n a_i + n @^2 b^2 \]
and \[ \langle u, @ w \rangle \le @ \|u\| \|w\|. \]
\end{proof}
"""


def manuscript(steps: int) -> str:
    body = "".join(SECTION.replace("@", str(number)) for number in range(2, steps // 10 + 2))
    return rf"\documentclass{{article}}\newtheorem{{lemma}}{{Lemma}}\begin{{document}}{body}\end{{document}}"


def timed(*arguments: str, cache: Path) -> tuple[float, float]:
    """Seconds by the clock, and of the processor."""
    before, start = os.times(), time.perf_counter()
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def main(steps: int = 2000, jobs: int = 2) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def audited(file: str, text: str) -> tuple[float, float]:
            (folder / file).write_text(text)
            options = "--out", str(folder / "out"), "--jobs", str(jobs)
            return timed("-m", "rankproof", "audit", str(folder / file), *options, cache=folder)

        unit = sorted(timed("-c", "import sympy, numpy", cache=folder) for _ in range(5))[2]
        whole = audited("whole.tex", manuscript(steps))
        edited = audited("whole.tex", manuscript(steps).replace(r"\|u\| \|w\|", r"\|w\| \|u\|", 1))
        tenth = audited("tenth.tex", manuscript(steps // 10))
    print(f"{steps} steps with {jobs} jobs; the imports take {unit[0]:.2f} s and {unit[1]:.2f} s")
    for what, ours, theirs in (
        ("the audit, against the imports", whole, unit),
        ("after one edit, against the imports", edited, unit),
        ("the audit, against that of a tenth", whole, tenth),
    ):
        print(f"{what}: {ours[0] / theirs[0]:.1f} by the clock, {ours[1] / theirs[1]:.1f} by the processor")
    print(f"the largest process took {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

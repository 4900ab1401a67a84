"""What each class of functions gives. The search for a proof tries them at the points that a goal has.

Those that interpolate a class are from Taylor, Hendrickx and Glineur (2017).
"""

_F = r"; f : \mathbb{R}^n \to \mathbb{R}"
_CONVEX = r"; f \text{ convex}" + _F
_STRONG = r"; f \text{ is } \mu\text{-strongly convex}" + _F
_SMOOTH = r"; f \text{ is } L\text{-smooth}"
_LIPSCHITZ = r"; f \text{ is } G\text{-Lipschitz}" + _F
_TANGENT = r"f(x) + \langle \nabla f(x), y - x \rangle"
_PARABOLA = r"\frac{\mu}{2} \|y - x\|^2"
_GAP = r"\|\nabla f(x) - \nabla f(y)\|^2"

CONVEX = {
    "A convex function lies above its tangents": rf"f(y) \ge {_TANGENT}" + _CONVEX,
    "A convex function lies below its chords": r"f(s x + t y) \le s f(x) + t f(y); t, s \ge 0; t + s = 1"
    + _CONVEX,
    "Jensen's inequality": (
        r"f(\frac{1}{m} \sum_{i=1}^m x_i) \le \frac{1}{m} \sum_{i=1}^m f(x_i);"
        r"x_i \in \mathbb{R}^n \forall i \in [m]" + _CONVEX
    ),
    "The Hessian of a convex function": r"\nabla^2 f(x) \succeq 0" + _CONVEX,
    "A stationary point of a convex function": r"f(x) \le f(y); \nabla f(x) = 0" + _CONVEX,
}
STRONGLY_CONVEX = {
    "A strongly convex function lies above a parabola": rf"f(y) \ge {_TANGENT} + {_PARABOLA}" + _STRONG,
    "A strongly convex function lies well below its chords": (
        r"f(s x + t y) \le s f(x) + t f(y) - \frac{\mu}{2} t s \|x - y\|^2; t, s \ge 0; t + s = 1" + _STRONG
    ),
    "A strongly convex function grows from its minimum": (
        r"f(y) \ge f(x) + \frac{\mu}{2} \|y - x\|^2; x \in \operatorname{argmin} f" + _STRONG
    ),
    "The Hessian of a strongly convex function": r"\nabla^2 f(x) \succeq \mu I" + _STRONG,
}
SMOOTH = {
    "The definition of smoothness": rf"{_GAP} \le L^2 \|x - y\|^2" + _SMOOTH + _F,
    "The descent lemma": rf"f(y) \le {_TANGENT} + \frac{{L}}{{2}} \|y - x\|^2" + _SMOOTH + _F,
    "The descent lemma, from below": rf"f(y) \ge {_TANGENT} - \frac{{L}}{{2}} \|y - x\|^2" + _SMOOTH + _F,
    "The Hessian of a smooth function": r"-L I \preceq \nabla^2 f(x) \preceq L I" + _SMOOTH + _F,
    "The interpolation of smooth convex functions": rf"f(y) \ge {_TANGENT} + \frac{{1}}{{2L}} {_GAP}"
    + _SMOOTH
    + _CONVEX,
    "The interpolation of smooth functions": (
        r"f(y) \ge f(x) + \frac12 \langle \nabla f(x) + \nabla f(y), y - x \rangle"
        rf"+ \frac{{1}}{{4L}} {_GAP} - \frac{{L}}{{4}} \|x - y\|^2" + _SMOOTH + _F
    ),
    "The interpolation of smooth strongly convex functions": (
        r"2 (L - \mu) (f(y) - f(x) - \langle \nabla f(x), y - x \rangle - \frac{\mu}{2} \|y - x\|^2)"
        r"\ge \|\nabla f(y) - \nabla f(x) - \mu (y - x)\|^2" + _SMOOTH + _STRONG
    ),
    "Strong convexity is at most smoothness": r"\mu \le L" + _SMOOTH + _STRONG,
}
LIPSCHITZ = {
    "The definition of a Lipschitz function": r"|f(x) - f(y)| \le G \|x - y\|" + _LIPSCHITZ,
    "The gradient of a Lipschitz function": r"\|\nabla f(x)\|^2 \le G^2" + _LIPSCHITZ,
}
MINIMA = {
    "The definition of a minimizer": r"f(x) \le f(y); x \in \operatorname{argmin} f" + _F,
    "Fermat's rule": r"\nabla f(x) = 0; x \in \operatorname{argmin} f" + _F,
}
TIGHT = ("The interpolation of smooth functions", "The interpolation of smooth strongly convex functions")
THEOREMS = CONVEX | STRONGLY_CONVEX | SMOOTH | LIPSCHITZ | MINIMA

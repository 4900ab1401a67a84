"""Functions of real numbers, means, and integrals of a function that does not rise."""

_X = r"; x \in \mathbb{R}^n"
_C = r"; c \text{ non-increasing}"

THEOREMS = {
    "The exponential is positive": r"\exp(a) > 0",
    "The exponential of zero": r"\exp(a) = 1; a = 0",
    "The exponential of a sum": r"\exp(a + b) = \exp(a) \exp(b)",
    "The exponential of a negative": r"\exp(a) \exp(b) = 1; b = -a",
    "The exponential is above its tangent": r"\exp(a) \ge 1 + a, \exp(a) (1 - a) \le 1",
    "The exponential is convex": r"\exp(b) \ge \exp(a) (1 + b - a)",
    "The logarithm inverts the exponential": r"\log(\exp(a)) = a",
    "The exponential inverts the logarithm": r"\exp(\log(a)) = a",
    "The logarithm is below its tangent": r"1 - \frac{1}{a} \le \log(a) \le a - 1; a > 0",
    "The logarithm is concave": r"\log(b) \le \log(a) + \frac{b - a}{a}",
    "The logarithm of a product": r"\log(ab) = \log(a) + \log(b)",
    "The logarithm of a factored number": r"\log(c) = \log(a) + \log(b); c = ab",
    "The logarithm of a quotient": r"\log(a / b) = \log(a) - \log(b)",
    "The logarithm of a power": r"\log(a^p) = p \log(a)",
    "The logarithm is increasing": r"a \le \log(b); \exp(a) \le b",
    "A power of a positive number": r"a^p > 0; a > 0",
    "A power of a non-negative number": r"a^p \ge 0; a \ge 0",
    "The next power": r"a^j = a^k a; j = k + 1; j, k \in \mathbb{N}_0",
    "The product of two powers": r"a^r = a^p a^q; r = p + q; a > 0",
    "Two powers that differ by one": r"a^p = a^q a; p = q + 1; a > 0",
    "The power of a product": r"(ab)^p = a^p b^p",
    "The power of a power": r"(a^p)^q = a^{pq}; a > 0",
    "A power is increasing in its base": r"a^p \le b^p; 0 \le a \le b; p \ge 0",
    "A power of a number below one": r"a^p \le 1; 0 \le a \le 1; p \ge 0",
    "A power as an exponential": r"a^p = \exp(p \log(a))",
    "Bernoulli's inequality": r"a^p \ge 1 + p (a - 1); a \ge 0; p \ge 1",
    "Bernoulli's inequality for a root": r"a^p \le 1 + p (a - 1); a \ge 0; 0 \le p \le 1",
    "The gamma function is positive": r"\Gamma(a) > 0",
    "The recurrence of the gamma function": r"\Gamma(b) = a \Gamma(a); b = a + 1",
    "The Pythagorean identity": r"\sin(a)^2 + \cos(a)^2 = 1",
    "The sine is below its argument": r"|\sin(a)| \le |a|",
    "The cosine is above its parabola": r"\cos(a) \ge 1 - \frac{a^2}{2}",
    "The sine of a sum": r"\sin(a + b) = \sin(a) \cos(b) + \cos(a) \sin(b)",
    "The cosine of a sum": r"\cos(a + b) = \cos(a) \cos(b) - \sin(a) \sin(b)",
    "The definition of the tangent": r"\tan(a) = \frac{\sin(a)}{\cos(a)}",
    "The definition of the hyperbolic tangent": r"\tanh(a) = \frac{\exp(2a) - 1}{\exp(2a) + 1}",
    "The definition of the sign": r"\operatorname{sign}(a) a = |a|, |\operatorname{sign}(a)| \le 1",
    "The sign of a positive number": r"\operatorname{sign}(a) = 1; a > 0",
    "The sign is monotone": r"\operatorname{sign}(a) \le \operatorname{sign}(b); a \le b",
    "A power is strictly increasing in its base": r"a^p < b^p; 0 \le a < b; p > 0",
    "A power is increasing in its exponent": r"a^p \le a^q; a \ge 1; p \le q",
    "A power is strictly increasing in its exponent": r"a^p < a^q; a > 1; p < q",
    "A power of a number above one": r"a^p > 1; a > 1; p > 0",
    "A negative power": r"a^p a^q = 1; q = -p; a > 0",
    "The power of a quotient": r"(a / b)^p b^p = a^p",
    "Jensen's inequality for the exponential": (
        r"\exp(\frac{1}{n} \sum_{i=1}^n x_i) \le \frac{1}{n} \sum_{i=1}^n \exp(x_i)" + _X
    ),
    "Jensen's inequality for the logarithm": (
        r"\frac{1}{n} \sum_{i=1}^n \log(x_i) \le \log(\frac{1}{n} \sum_{i=1}^n x_i)" + _X
    ),
    "The log-sum-exp is near the largest entry": (
        r"\max_{1 \le i \le n} x_i \le \log(\sum_{i=1}^n \exp(x_i)) \le \max_{1 \le i \le n} x_i + \log(n)"
        + _X
    ),
    "The arithmetic and geometric means": (
        r"(\prod_{i=1}^n x_i)^{1/n} \le \frac{1}{n} \sum_{i=1}^n x_i; x_i \ge 0" + _X
    ),
    "The arithmetic and harmonic means": r"n^2 \le (\sum_{i=1}^n x_i) (\sum_{i=1}^n \frac{1}{x_i}); x_i > 0"
    + _X,
    "A function that does not rise": r"c(b) \le c(a); a \le b" + _C,
    "An integral is additive": r"\int_t^b c(s)\,ds = \int_t^a c(s)\,ds + \int_a^b c(s)\,ds" + _C,
    "An integral between its rectangles": r"(b - a) c(b) \le \int_a^b c(s)\,ds \le (b - a) c(a)" + _C,
}

"""One class for each operator, with its spellings, sort, domain, exact value, float value and derivative."""

from .arithmetic import Add, Div, Mul, Neg, Pow, total
from .calculus import degree
from .constants import Eye, Ones, Pi, Zero, eye, ones, zero
from .derivatives import Derivative, Gradient, Hessian
from .elementary import (
    Abs,
    Binomial,
    Cos,
    Exp,
    Extremum,
    Factorial,
    Log,
    Max,
    Min,
    Sign,
    Sin,
    Tan,
    Tanh,
    smallest,
)
from .entries import Column, Entry, Row, unit
from .folds import All, Binder, Extreme, Fold, Largest, Least, Prod, Ranged, Sum
from .functions import Applied, Call, Function, Integral, NonIncreasing
from .laws import AnyLaw, Bernoulli, Law, Normal
from .matrices import (
    Block,
    Det,
    Diagonal,
    DiagonalMatrix,
    Hadamard,
    InnerProduct,
    Kronecker,
    PseudoInverse,
    Trace,
    Transpose,
    Vec,
)
from .means import HasMean, Mean
from .norms import (
    FrobeniusNorm,
    InfinityNorm,
    Norm,
    NuclearNorm,
    OneNorm,
    SpectralNorm,
    is_euclidean,
    is_length,
)
from .notions import Cosh, Named, Notion, Relu, Sinh, written_out
from .optima import Infimum, Optimum, Supremum
from .relations import (
    And,
    AtMost,
    Below,
    Connective,
    Equal,
    Loewner,
    Or,
    Order,
    Prec,
    Preceq,
    Relation,
    Unequal,
    nonzero,
    positive,
)
from .spectra import Eigenvalue, Rank, RealSpectrum, SingularValue, Spectral

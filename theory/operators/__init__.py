"""One class for each operator, with its spellings, sort, domain, exact value, float value and derivative."""

from .arithmetic import Add, Div, Mul, Neg, Pow, total
from .calculus import degree
from .calls import Call, Function
from .classes import (
    Convex,
    Differentiable,
    FunctionClass,
    Lipschitz,
    Minimizes,
    NonIncreasing,
    Smooth,
    StronglyConvex,
    TwiceDifferentiable,
)
from .constants import Eye, Ones, Pi, Zero, eye, ones, zero
from .derivatives import Derivative, Gradient, Hessian, Rate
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
from .families import Every, Member, Onward, Unbounded
from .folds import All, Binder, Extreme, Fold, Largest, Layers, Least, Prod, Ranged, Sum
from .functions import Applied, AtPoint, Curvature, Integral, Slope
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

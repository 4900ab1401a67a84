"""One class for each operator, with its spellings, sort, domain, exact value, float value and derivative."""

from .any_laws import Arbitrary, Columns, Marginal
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
    Subgradient,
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
    Gamma,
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
from .families import Member, Onward, Swapped, WidthAt
from .folds import All, Binder, Extreme, Fold, Largest, Layers, Least, Prod, Sum
from .functions import Applied, AtPoint, Curvature, Integral, Slope
from .indicators import (
    Among,
    Belongs,
    Cases,
    Complement,
    Count,
    Difference,
    Indicator,
    Intersection,
    OverSubsets,
    Restricted,
    Slice,
    Support,
    Union,
    Within,
    ZeroNorm,
)
from .integrals import Area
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
from .named_laws import BetaLaw, GammaLaw, Poisson, Rademacher, Uniform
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
from .notions import (
    Cosh,
    Expected,
    ForSome,
    HasValue,
    InMember,
    Named,
    Notion,
    Optimal,
    Relu,
    Sinh,
    written_out,
)
from .optima import Infimum, Maximum, Minimum, Optimum, Supremum
from .quantifiers import Chosen, Every, Exists, OverReals, Provided, Quantifier, unquantified
from .regions import Bounded, Closed, ConvexSet, Finite, In, Nonempty, Projection, SetClass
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

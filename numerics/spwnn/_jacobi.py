"""The SVDs of a stack of small matrices that change little from call to call, in one CUDA kernel.

cuSOLVER takes matrices of this size one after another, and cannot start from the last call's vectors.
"""

from importlib.util import find_spec

import torch

_LARGEST = 104  # half of the columns of M·V and of V must fit in 48 KB of shared memory

# One-sided Jacobi: plane rotations make the columns of M·V orthogonal, and V follows. A block takes one
# matrix, and eight threads take a pair of columns. Neighbours are rotated and swapped, starting at even and
# at odd places in turn, so every pair meets once in N rounds. Odd places stay in registers.
_KERNEL = r"""
#define EACH(k) _Pragma("unroll") for (int k = 0; k < PARTS; k++)
constexpr int PARTS = (N + 7) / 8, MOST_SWEEPS = 30;
constexpr float ORTHOGONAL = 1e-3f;  // a sweep that meets no larger cosine leaves about its square

__device__ float summed(float part) {
    for (int step = 1; step < 8; step *= 2) part += __shfl_xor_sync(~0u, part, step);
    return part;
}

extern "C" __global__ void __launch_bounds__(THREADS) rotate(float *images, float *vectors, float *values) {
    __shared__ float2 even[PARTS][THREADS + 8];  // x from M·V, y from V
    float2 odd[PARTS], other[PARTS];
    const int pair = threadIdx.x / 8, lane = threadIdx.x % 8;
    const long column = (long)blockIdx.x * N + 2 * pair;
    const auto inside = [&](int k) { return pair < N / 2 && lane + 8 * k < N; };
    EACH(k) {
        const long at = column * N + lane + 8 * k;
        even[k][threadIdx.x] = inside(k) ? make_float2(images[at], vectors[at]) : make_float2(0, 0);
        odd[k] = inside(k) ? make_float2(images[at + N], vectors[at + N]) : make_float2(0, 0);
    }
    for (int sweep = 0, askew = 1; sweep < MOST_SWEEPS && __syncthreads_or(askew); sweep++) {
        askew = 0;
        for (int round = 0; round < N; round++) {
            const int slot = threadIdx.x + 8 * (round % 2);
            const bool paired = pair + round % 2 < N / 2;
            float a = 0, b = 0, c = 0;
            EACH(k) {
                other[k] = paired ? even[k][slot] : make_float2(0, 0);
                a += other[k].x * other[k].x, b += odd[k].x * odd[k].x, c += other[k].x * odd[k].x;
            }
            a = summed(a), b = summed(b), c = summed(c);
            askew |= fabsf(c) > ORTHOGONAL * sqrtf(a) * sqrtf(b);
            const float zeta = (b - a) / (2 * c);
            const float tangent = c == 0 ? 0 : copysignf(1, zeta) / (fabsf(zeta) + sqrtf(1 + zeta * zeta));
            const float cosine = rsqrtf(1 + tangent * tangent), sine = cosine * tangent;
            if (paired) EACH(k) {
                const float2 u = other[k], v = odd[k];
                even[k][slot] = make_float2(sine * u.x + cosine * v.x, sine * u.y + cosine * v.y);
                odd[k] = make_float2(cosine * u.x - sine * v.x, cosine * u.y - sine * v.y);
            }
            __syncthreads();
        }
    }
    for (int side = 0; side < 2; side++) {
        float image = 0, vector = 0;
        EACH(k) {
            other[k] = side ? odd[k] : even[k][threadIdx.x];
            image += other[k].x * other[k].x, vector += other[k].y * other[k].y;
        }
        image = sqrtf(summed(image)), vector = sqrtf(summed(vector));
        EACH(k) if (inside(k)) {
            const long at = (column + side) * N + lane + 8 * k;
            images[at] = image > 0 ? other[k].x / image : 0;
            vectors[at] = other[k].y / vector;
        }
        if (inside(0) && lane == 0) values[column + side] = image / vector;
    }
}
"""


def is_available(shape: tuple[int, ...], device: str) -> bool:
    """Whether `WarmSvd` takes matrices of this shape on this device. CuPy compiles its kernel."""
    fits = shape[0] == shape[1] <= _LARGEST and shape[0] % 2 == 0
    return fits and device.startswith("cuda") and find_spec("cupy") is not None


class WarmSvd:
    """Called with a stack of M in single precision, gives U, σ and Vᵀ, with the values in no order."""

    def __init__(self, first: torch.Tensor) -> None:
        import cupy

        count, size, _ = first.shape
        threads = -(-size // 8) * 32
        self._launch = (count,), (threads,)
        self._kernel = cupy.RawKernel(_source(size, threads), "rotate", options=("--use_fast_math",))
        self._device = cupy.cuda.Device(first.device.index)
        self._right = torch.eye(size, device=first.device).repeat(count, 1, 1)

    def __call__(self, matrices: torch.Tensor) -> tuple[torch.Tensor, ...]:
        # A Newton–Schulz step keeps rounding errors from piling up in V.
        right = self._right
        self._right = right = torch.baddbmm(right, right @ right.mT, right, beta=1.5, alpha=-0.5)
        left, values = right @ matrices.mT, right.new_empty(right.shape[:2])
        with self._device:
            self._kernel(*self._launch, (left.data_ptr(), right.data_ptr(), values.data_ptr()))
        return left.mT, values, right


def _source(size: int, threads: int) -> str:
    return f"constexpr int N = {size}, THREADS = {threads};{_KERNEL}"

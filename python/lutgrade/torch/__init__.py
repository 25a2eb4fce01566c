"""lutgrade's differentiable operators for PyTorch, on the CPU and on CUDA.

They run on the current stream, and work under torch.compile. They have no second derivatives.
"""

from lutgrade.torch._attention import Pairs, attention_scores, attention_softmax, attention_values
from lutgrade.torch._conv1d import causal_conv1d, causal_conv1d_update
from lutgrade.torch._lookup import identity_table, quadrilinear, trilinear
from lutgrade.torch._softmax import softmax
from lutgrade.torch._swiglu import swiglu

__all__ = [
    "Pairs",
    "attention_scores",
    "attention_softmax",
    "attention_values",
    "causal_conv1d",
    "causal_conv1d_update",
    "identity_table",
    "quadrilinear",
    "softmax",
    "swiglu",
    "trilinear",
]

"""liblutgrade's structs and functions, as its headers declare them."""

import ctypes
import os
from ctypes import (
    POINTER,
    c_bool,
    c_char,
    c_char_p,
    c_float,
    c_int,
    c_int64,
    c_size_t,
    c_ssize_t,
    c_void_p,
)
from pathlib import Path
from typing import Any

MAX_RANK = 8
MAX_IMAGE_SIDE = 131072

lib = ctypes.CDLL(
    os.environ.get("LUTGRADE_LIBRARY") or str(Path(__file__).with_name("liblutgrade.so"))
)

WarnFunction = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
WriteFunction = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)


def _struct(name: str, /, **fields: Any) -> Any:
    return type(name, (ctypes.Structure,), {"_fields_": list(fields.items())})


def _sized(name: str, /, **fields: Any) -> Any:
    return _struct(name, struct_size=c_size_t, **fields)


def sized(struct: Any, *values: Any, **named: Any) -> Any:
    """Makes a struct that begins with its own size."""
    return struct(ctypes.sizeof(struct), *values, **named)


Error = _struct("lg_error", status=c_int, message=c_char * 1020)
Image = _struct("lg_image", width=c_int, height=c_int, planes=c_void_p * 4, strides=c_ssize_t * 4)
Format = _sized(
    "lg_format",
    layout=c_int,
    sample=c_int,
    depth=c_int,
    shift=c_int,
    chroma=c_int,
    matrix=c_int,
    range=c_int,
    premultiplied=c_int,
    interlaced=c_int,
)
Table = _sized(
    "lg_table",
    dimensions=c_int,
    size=c_int * 3,
    values=POINTER(c_float),
    domain_min=c_float * 3,
    domain_max=c_float * 3,
    positions=POINTER(c_float),
)
ColorSpace = _sized(
    "lg_color_space",
    kind=c_int,
    transfer=c_int,
    curve=c_float * 7,
    primaries=c_float * 6,
    white=c_float * 2,
    peak_nits=c_float,
)
ReadOptions = _sized("lg_read_options", warn=WarnFunction, opaque=c_void_p, bits=c_int)
BakeOptions = _sized(
    "lg_bake_options", cpu_level=c_int, interpolation=c_int, size=c_int, linear_input=c_int
)
PlanOptions = _sized(
    "lg_plan_options",
    device=c_int,
    cpu_level=c_int,
    interpolation=c_int,
    dither=c_int,
    fixed_strengths=c_int,
)
ApplyOptions = _sized(
    "lg_apply_options",
    window=c_void_p,
    stream=c_void_p,
    predictor=c_void_p,
    frame=c_void_p,
    prediction=c_void_p,
)
PredictOptions = _sized("lg_predict_options", stream=c_void_p, reader=c_void_p)

Tensor = _struct(
    "lg_tensor",
    data=c_void_p,
    dtype=c_int,
    rank=c_int,
    shape=c_int64 * MAX_RANK,
    strides=c_int64 * MAX_RANK,
)
TensorPointer = _TENSOR = POINTER(Tensor)
OpOptions = _sized(
    "lg_op_options", device=c_int, cpu_level=c_int, accumulate=c_bool, stream=c_void_p
)
Conv1dInputs = _sized(
    "lg_conv1d_inputs",
    x=_TENSOR,
    weight=_TENSOR,
    bias=_TENSOR,
    silu=c_bool,
    initial_states=_TENSOR,
    seq_idx=_TENSOR,
)
Conv1dGradients = _sized(
    "lg_conv1d_gradients", dx=_TENSOR, dweight=_TENSOR, dbias=_TENSOR, dinitial_states=_TENSOR
)
Conv1dCache = _sized(
    "lg_conv1d_cache", state=_TENSOR, seqlens=_TENSOR, indices=_TENSOR, fault=c_void_p
)

_HANDLE, _MADE = c_void_p, POINTER(c_void_p)
_IMAGE, _FORMAT, _SPACE = POINTER(Image), POINTER(Format), POINTER(ColorSpace)
_OP, _CONV = POINTER(OpOptions), POINTER(Conv1dInputs)

# The calls that can fail, without their last argument.
_FALLIBLE: dict[str, list[Any]] = {
    "lg_lut_create": [POINTER(Table), POINTER(Table), _MADE],
    "lg_lut_write": [_HANDLE, c_int, WriteFunction, c_void_p],
    "lg_color_space_from_name": [c_char_p, _SPACE],
    "lg_look_create": [_MADE],
    "lg_look_add_lut": [_HANDLE, _HANDLE, c_float],
    "lg_look_add_builtin": [_HANDLE, c_char_p, c_float],
    "lg_look_add_conversion": [_HANDLE, _SPACE, _SPACE],
    "lg_look_load_file": [_HANDLE, c_char_p, POINTER(ReadOptions), c_float, c_void_p],
    "lg_look_set_strength": [_HANDLE, c_int, c_float],
    "lg_look_set_interpolation": [_HANDLE, c_int, c_int],
    "lg_look_remove_step": [_HANDLE, c_int],
    "lg_look_bake": [_HANDLE, POINTER(BakeOptions), _MADE],
    "lg_look_write_clf": [_HANDLE, c_void_p, WriteFunction, c_void_p],
    "lg_plan_create": [_HANDLE, _FORMAT, _FORMAT, POINTER(PlanOptions), _MADE],
    "lg_plan_apply": [_HANDLE, _IMAGE, _IMAGE, POINTER(ApplyOptions)],
    "lg_predictor_create": [_HANDLE, _MADE],
    "lg_predictor_set_plan": [_HANDLE, _HANDLE],
    "lg_predictor_update": [_HANDLE, _IMAGE, POINTER(PredictOptions)],
    "lg_trilinear_forward": [*[_TENSOR] * 3, c_float, _OP],
    "lg_trilinear_backward": [*[_TENSOR] * 5, c_float, _OP],
    "lg_quadrilinear_forward": [*[_TENSOR] * 4, c_float, _OP],
    "lg_quadrilinear_backward": [*[_TENSOR] * 7, c_float, _OP],
    "lg_pairs_create": [_MADE, _TENSOR, _TENSOR, c_int64, c_int64, _OP],
    "lg_attention_scores_forward": [*[_TENSOR] * 3, _HANDLE, _OP],
    "lg_attention_scores_backward": [*[_TENSOR] * 5, _HANDLE, _OP],
    "lg_attention_softmax_forward": [_TENSOR, _HANDLE, _OP],
    "lg_attention_softmax_backward": [_TENSOR, _TENSOR, _HANDLE, _OP],
    "lg_attention_values_forward": [*[_TENSOR] * 3, _HANDLE, _OP],
    "lg_attention_values_backward": [*[_TENSOR] * 5, _HANDLE, _OP],
    "lg_softmax_forward": [_TENSOR, _OP],
    "lg_softmax_backward": [*[_TENSOR] * 3, _OP],
    "lg_swiglu_forward": [*[_TENSOR] * 3, _OP],
    "lg_swiglu_backward": [*[_TENSOR] * 5, _OP],
    "lg_conv1d_forward": [_TENSOR, _TENSOR, _CONV, _OP],
    "lg_conv1d_backward": [POINTER(Conv1dGradients), _TENSOR, _TENSOR, _CONV, _OP],
    "lg_conv1d_update": [_TENSOR, POINTER(Conv1dCache), _CONV, _OP],
}

# The others, with their result first.
_PLAIN: dict[str, list[Any]] = {
    "lg_version": [c_char_p],
    "lg_lut_builtin_name": [c_char_p, c_int],
    "lg_model_builtin_name": [c_char_p, c_int],
    "lg_color_space_builtin_name": [c_char_p, c_int],
    "lg_look_step_count": [c_int, _HANDLE],
    "lg_look_has_model": [c_int, _HANDLE],
    "lg_predictor_reset": [None, _HANDLE],
    "lg_lut_destroy": [None, _HANDLE],
    "lg_look_destroy": [None, _HANDLE],
    "lg_plan_destroy": [None, _HANDLE],
    "lg_predictor_destroy": [None, _HANDLE],
    "lg_pairs_destroy": [None, _HANDLE],
}

SIGNATURES = _PLAIN | {name: [c_int, *types, POINTER(Error)] for name, types in _FALLIBLE.items()}
for _name, (_result, *_arguments) in SIGNATURES.items():
    _function = getattr(lib, _name)
    _function.restype, _function.argtypes = _result, _arguments

_EXCEPTIONS = {1: ValueError, 2: MemoryError, 3: OSError, 4: ValueError, 5: ValueError}


def call(function: Any, *arguments: Any) -> None:
    """Makes a call that can fail, and raises its failure."""
    error = Error()
    status = function(*arguments, error)
    if status:
        raise _EXCEPTIONS.get(status, RuntimeError)(error.message.decode(errors="replace"))

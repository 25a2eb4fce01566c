"""Looks on tensors, and the operators beside plain PyTorch in float64."""

import gc
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from lutgrade import Look

torch = pytest.importorskip("torch")
lt = pytest.importorskip("lutgrade.torch")
F = torch.nn.functional
ops = torch.ops.lutgrade


@pytest.fixture(autouse=True)
def on_device(device):
    torch.manual_seed(0)
    with torch.device(device):
        yield


def between_nodes(*shape, nodes):
    """Finite differences must not cross a node."""
    return (torch.randint(nodes - 1, shape) + 0.2 + 0.6 * torch.rand(shape)) / (nodes - 1)


def plain_trilinear(image, table):
    grid = (2 * image - 1).movedim(1, -1)[None]
    out = F.grid_sample(table[None], grid, padding_mode="border", align_corners=True)
    return out[0].transpose(0, 1)


def plain_quadrilinear(context, image, table):
    slices = table.unbind(1)
    weights = [(1 - (context * (len(slices) - 1) - k).abs()).relu() for k in range(len(slices))]
    return sum(w * plain_trilinear(image, t) for w, t in zip(weights, slices, strict=True))


INDEX0, INDEX1 = [2, 0, 0, 2, 3, 0, 2], [1, 4, 0, 1, 2, 3, 0]


def make_pairs():
    return lt.Pairs(torch.tensor(INDEX0), torch.tensor(INDEX1), queries=4, keys=5)


def attention(q, k, v):
    pairs = make_pairs()
    attn = lt.attention_softmax(lt.attention_scores(q, k, pairs), pairs)
    return lt.attention_values(attn, v, pairs)


def plain_attention(q, k, v):
    a, b = torch.tensor(INDEX0), torch.tensor(INDEX1)
    weights = (q[a] * k[b]).sum(-1, keepdim=True).exp()
    totals = torch.zeros_like(q[..., :1]).index_add(0, a, weights)
    return torch.zeros_like(q).index_add(0, a, weights / totals[a] * v[b])


def conv(x, weight, bias, states):
    options = {"silu": True, "initial_states": states, "return_final_states": True}
    return torch.cat(lt.causal_conv1d(x, weight, bias, **options), -1)


def plain_conv(x, weight, bias, states):
    steps = torch.cat([states, x], -1)
    z = (steps.unfold(-1, weight.shape[1], 1) * weight[:, None]).sum(-1) + bias[:, None]
    return torch.cat([F.silu(z), steps[..., -states.shape[-1] :]], -1)


def packed_conv(x, weight):
    seq_idx = torch.tensor([[0, 0, 0, 1, 1]], dtype=torch.int32)
    return lt.causal_conv1d(x, weight, seq_idx=seq_idx)


def plain_packed_conv(x, weight):
    windows = torch.cat([F.pad(part, (2, 0)).unfold(-1, 3, 1) for part in x.split(3, -1)], 2)
    return (windows * weight[:, None]).sum(-1)


def normal(*shapes):
    return lambda: [torch.randn(shape) for shape in shapes]


def lookup_inputs():
    return [between_nodes(2, 3, 2, 3, nodes=3), torch.rand(3, 3, 3, 3)]


def context_inputs():
    image = between_nodes(2, 3, 2, 2, nodes=2)
    return [between_nodes(2, 1, 2, 2, nodes=3), image, torch.rand(3, 3, 2, 2, 2)]


CASES = {
    "trilinear": (lt.trilinear, plain_trilinear, lookup_inputs),
    "quadrilinear": (lt.quadrilinear, plain_quadrilinear, context_inputs),
    "attention": (attention, plain_attention, normal((4, 2, 3), (5, 2, 3), (5, 2, 3))),
    "softmax": (lt.softmax, lambda x: x.softmax(-1), normal((3, 7))),
    "softmax product": (lt.softmax, lambda x, v: x.softmax(-1) @ v, normal((2, 3, 5), (2, 5, 4))),
    "swiglu": (lt.swiglu, lambda x, gate: x * F.silu(gate), normal((3, 5), (3, 5))),
    "conv1d": (conv, plain_conv, normal((2, 3, 5), (3, 4), (3,), (2, 3, 3))),
    "packed conv1d": (packed_conv, plain_packed_conv, normal((1, 2, 5), (2, 3))),
}


def leaves(tensors):
    return [t.detach().requires_grad_() for t in tensors]


def assert_matches(name, inputs, error=1e-5):
    ours, plain, _ = CASES[name]
    exact = [t.detach().double().requires_grad_(t.requires_grad) for t in inputs]
    got, wanted = ours(*inputs), plain(*exact)
    assert got.dtype == inputs[0].dtype
    dout = torch.randn(got.shape[::-1]).to(got.dtype).permute(*reversed(range(got.dim())))
    got.backward(dout)
    wanted.backward(dout.double())
    grads = [(a.grad, b.grad) for a, b in zip(inputs, exact, strict=True) if a.requires_grad]
    for a, b in [(got, wanted), *grads]:
        torch.testing.assert_close(a.double(), b, atol=error, rtol=error)


@pytest.mark.parametrize("name", CASES)
def test_matches_pytorch(name):
    assert_matches(name, leaves(CASES[name][2]()))


@pytest.mark.parametrize("name", CASES)
def test_takes_any_strides_and_finds_any_one_gradient(name):
    inputs = [torch.stack([t, t], -1)[..., 0] for t in CASES[name][2]()]
    for wanted in range(len(inputs)):
        assert_matches(name, [t.detach().requires_grad_(i == wanted) for i, t in enumerate(inputs)])


@pytest.mark.parametrize(("dtype", "error"), [(torch.float16, 0.01), (torch.bfloat16, 0.08)])
@pytest.mark.parametrize("name", [name for name in CASES if "linear" not in name])
def test_takes_half_precision(name, dtype, error):
    assert_matches(name, leaves(t.to(dtype) for t in CASES[name][2]()), error)


@pytest.mark.filterwarnings("ignore:Input .* is not a double precision")
@pytest.mark.parametrize("name", CASES)
def test_gradcheck(name):
    ours, _, make = CASES[name]
    if name == "swiglu":  # the only one with float64
        assert torch.autograd.gradcheck(ours, leaves(t.double() for t in make()))
    else:
        assert torch.autograd.gradcheck(ours, leaves(make()), eps=1e-2, atol=1e-3, rtol=1e-2)


def with_pairs(shapes, *rest):
    return lambda pairs: [*leaves(normal(*shapes)()), pairs._number, *rest]


OPCHECKS = {
    "trilinear": lambda _: [*leaves(lookup_inputs()), None],
    "quadrilinear": lambda _: [*leaves(context_inputs()), 1.0],
    "attention_scores": with_pairs([(4, 2, 3), (5, 2, 3)], 7),
    "attention_softmax": with_pairs([(7, 2)]),
    "attention_values": with_pairs([(7, 2), (5, 2, 3)], 4),
    "softmax": lambda _: leaves([torch.randn(3, 7)]),
    "softmax_product": lambda _: [
        x := torch.randn(3, 5, requires_grad=True),
        x.detach().softmax(-1),
        torch.randn(5, 4, requires_grad=True),
    ],
    "swiglu": lambda _: leaves(CASES["swiglu"][2]()),
    "causal_conv1d": lambda _: [*leaves(CASES["conv1d"][2]()), None, True, True],
    "causal_conv1d_update": lambda _: [*normal((2, 3, 1), (2, 3, 3), (3, 4))(), *[None] * 3, True],
}


@pytest.mark.parametrize("name", OPCHECKS)
def test_opcheck(name):
    pairs = make_pairs()
    results = torch.library.opcheck(getattr(ops, name).default, OPCHECKS[name](pairs))
    assert list(results.values()) == ["SUCCESS"] * 4


def test_compiles_as_one_graph():
    pairs = make_pairs()

    def model(image, table, q, k):
        attn = lt.attention_softmax(lt.attention_scores(q, k, pairs), pairs)
        return lt.trilinear(image, table).sum() * lt.swiglu(attn, attn).sum()

    inputs = leaves(lookup_inputs() + normal((4, 2, 3), (5, 2, 3))())
    compiled = torch.compile(model, backend="aot_eager", fullgraph=True)
    got, wanted = (torch.autograd.grad(f(*inputs), inputs) for f in (compiled, model))
    torch.testing.assert_close(got, wanted)


def test_the_graph_keeps_its_pairs():
    inputs = leaves(CASES["attention"][2]())
    out = attention(*inputs)
    gc.collect()
    got, wanted = (torch.autograd.grad(o.sum(), inputs) for o in (out, plain_attention(*inputs)))
    torch.testing.assert_close(got, wanted)


def test_updates_equal_one_convolution():
    x, weight, state = torch.randn(2, 3, 6), torch.randn(3, 4), torch.zeros(2, 3, 3)
    steps = [lt.causal_conv1d_update(part, state, weight) for part in x.split(2, -1)]
    torch.testing.assert_close(torch.cat(steps, -1), lt.causal_conv1d(x, weight))
    assert torch.equal(state, x[..., 3:])


def test_a_wrong_tensor_is_refused():
    image, table = lookup_inputs()
    x, pairs = torch.rand(4, 2, 3), make_pairs()
    for exception, words, call in [
        (ValueError, "image is f64", lambda: lt.trilinear(image.double(), table)),
        (TypeError, "torch.uint8", lambda: lt.trilinear(image.byte(), table)),
        (ValueError, r"must be f32 \[2, 3, ", lambda: lt.trilinear(image[:, :2], table)),
        (ValueError, "table has rank 0", lambda: lt.trilinear(image, table.sum())),
        (ValueError, "at least 2 nodes", lambda: lt.trilinear(image, table[:, :1, :1, :1])),
        (ValueError, "binsize", lambda: lt.trilinear(image, table, 0.0)),
        (ValueError, "context is", lambda: lt.quadrilinear(image, image, table[:, None] + table)),
        (ValueError, "9 axes", lambda: lt.softmax(torch.rand([1] * 9))),
        (ValueError, "keys, dim", lambda: lt.softmax(x, x)),
        (ValueError, "gate is", lambda: lt.swiglu(x, x[0])),
        (ValueError, "k is", lambda: lt.attention_scores(x, x, pairs)),
        (ValueError, "q has rank 1", lambda: lt.attention_scores(x[0, 0], x, pairs)),
        (ValueError, "there are 1 queries", lambda: lt.Pairs(*torch.tensor([[2**32], [0]]), 1, 1)),
        (TypeError, "int32 or int64", lambda: lt.Pairs(x, x, 1, 1)),
        (ValueError, "weight is", lambda: lt.causal_conv1d(x, torch.rand(5, 4))),
        (ValueError, "no gradient", lambda: Look()(x.clone().requires_grad_())),
        (TypeError, "not bfloat16", lambda: Look()(x.bfloat16())),
        (ValueError, "not on meta", lambda: Look()(x.to("meta"))),
    ]:
        with pytest.raises(exception, match=words):
            call()


def test_a_second_derivative_is_refused():
    (x,) = leaves([torch.rand(3)])
    (dx,) = torch.autograd.grad(lt.swiglu(x, x).sum(), x, create_graph=True)
    with pytest.raises(NotImplementedError, match="second derivatives"):
        dx.sum().backward()


@pytest.mark.parametrize("name", ["teal-orange", "auto"])
@pytest.mark.parametrize("memory_format", [torch.contiguous_format, torch.channels_last])
def test_a_look_grades_tensors_as_it_does_arrays(name, memory_format):
    batch = (0.5 * torch.rand(2, 3, 20, 30)).contiguous(memory_format=memory_format)
    look = Look(name)
    wanted = look(batch.cpu().numpy(), channel_axis=1)
    out = look(batch, channel_axis=1)
    assert (out.device, out.stride()) == (batch.device, batch.stride())
    np.testing.assert_allclose(out.cpu(), wanted, atol=1 / 255)
    assert look(batch, batch, channel_axis=1) is batch
    np.testing.assert_allclose(batch.cpu(), wanted, atol=1 / 255)


def test_autograd_notices_a_grade_in_place():
    image = torch.rand(4, 5, 3)
    loss = (torch.ones(3, requires_grad=True) * image).sum()
    Look("golden")(image, image)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_look_takes_the_table_of_the_operators():
    image, table = lookup_inputs()
    look = Look(interpolation="trilinear").add_table(table)
    torch.testing.assert_close(look(image, channel_axis=1), lt.trilinear(image, table))
    torch.testing.assert_close(lt.trilinear(image, lt.identity_table(5)), image)


def test_the_sample_learns_a_cube(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["adaptive_lut.py", str(tmp_path / "learned.cube")])
    runpy.run_path(str(Path(__file__).parents[2] / "samples/adaptive_lut.py"))
    scene = torch.rand(32, 32, 3)
    error = Look(tmp_path / "learned.cube")(0.6 * scene) - Look("teal-orange")(scene)
    assert error.abs().mean() < 0.03

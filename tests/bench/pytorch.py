"""Times the LUT operators beside PyTorch's own, and a call from Python: pytorch.py [cpu|cuda]"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import grid_sample, interpolate

import lutgrade
import lutgrade.torch as lt

device = sys.argv[1] if len(sys.argv) > 1 else "cuda"
wait = torch.cuda.synchronize if device == "cuda" else lambda: None


def microseconds(work: Callable[[], object], calls: int, count: int = 5) -> float:
    """The median of `count` rounds, after one that warms up."""
    rounds = []
    for _ in range(count + 1):
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        rounds.append((time.perf_counter() - start) / calls * 1e6)
    return statistics.median(rounds[1:])


def plain_trilinear(image: Tensor, table: Tensor) -> Tensor:
    grid = (2 * image - 1).movedim(1, -1)[None]
    return grid_sample(table[None], grid, padding_mode="border", align_corners=True)[:, :, 0]


def plain_quadrilinear(context: Tensor, image: Tensor, table: Tensor) -> Tensor:
    """For two slices, which one grid_sample can read together."""
    both = plain_trilinear(image, table.transpose(0, 1).flatten(0, 1))
    return torch.lerp(both[:, :3], both[:, 3:], context)


def compare(
    name: str, ours: Callable[..., Tensor], plain: Callable[..., Tensor], *inputs: Tensor
) -> None:
    """The backward pass finds the gradient of every input."""
    leaves = [x.detach().requires_grad_() for x in inputs]
    outs = ours(*leaves), plain(*leaves)
    dout = torch.rand_like(outs[0])
    backwards = [partial(torch.autograd.grad, o, leaves, dout, retain_graph=True) for o in outs]
    got, wanted = ((o.detach(), *backward()) for o, backward in zip(outs, backwards, strict=True))
    for a, b in zip(got, wanted, strict=True):
        if not (a - b).norm() <= 0.01 * b.norm():
            sys.exit(f"{name} differs from PyTorch's")
    forwards = [partial(f, *inputs) for f in (ours, plain)]
    for which, works in ("forward", forwards), ("backward", backwards):
        a, b = (microseconds(work, 20 if device == "cuda" else 1) for work in works)
        print(f"{name} {which}: {a:.0f} us, PyTorch {b:.0f} us, {b / a:.1f} times")


torch.manual_seed(0)
size = (2160, 3840) if device == "cuda" else (540, 960)
smooth = interpolate(torch.rand(1, 4, 9, 16, device=device), size, mode="bilinear")
grainy = (smooth + 0.01 * torch.randn_like(smooth)).clamp(0.001, 0.999)
context, image = grainy[:, :1], grainy[:, 1:]
table3, table4 = (torch.rand(s, device=device) for s in [(3, 33, 33, 33), (3, 2, 17, 17, 17)])
print(f"{size[1]}x{size[0]} on {torch.cuda.get_device_name() if device == 'cuda' else 'the CPU'}")
compare("trilinear 33^3", lt.trilinear, plain_trilinear, image, table3)
compare("quadrilinear 17^3 x 2", lt.quadrilinear, plain_quadrilinear, context, image, table4)

look, array = lutgrade.Look("teal-orange"), np.zeros((2, 2, 3), np.uint8)
pixels, planes = torch.from_numpy(array).to(device), torch.rand(1, 3, 2, 2, device=device)
table = lt.identity_table(2, device)
for name, call in {
    "Look, NumPy": partial(look, array),
    "Look, PyTorch": partial(look, pixels),
    "trilinear": partial(lt.trilinear, planes, table),
    "trilinear, recording its gradient": partial(
        lt.trilinear, planes, table.clone().requires_grad_()
    ),
}.items():
    print(f"a call on four pixels, {name}: {microseconds(call, 50, 101):.1f} us")

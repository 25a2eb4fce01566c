"""Streams, threads and memory on the GPU."""

import gc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from lutgrade import Look

torch = pytest.importorskip("torch")
lt = pytest.importorskip("lutgrade.torch")
pytestmark = pytest.mark.cuda

PIXELS = 0.5 * np.random.default_rng(0).random((256, 384, 3), np.float32)


def assert_graded(name, tensor):
    np.testing.assert_allclose(tensor.cpu().numpy(), Look(name)(PIXELS), atol=1 / 255)


@contextmanager
def late(tensor):
    """On a new stream, `tensor` is zero until a long kernel ends. The block must not wait for it.

    Work on any other stream finds the zeros. Run the block's kernels once beforehand, because CUDA
    may wait when it loads one.
    """
    gc.collect()  # freeing a look waits for the GPU
    values, stream = tensor.clone(), torch.cuda.Stream()
    tensor.copy_(values).zero_()
    with torch.cuda.stream(stream):
        torch.empty(1 << 16, device="cuda")  # leaves a block in the stream's cache
        torch.cuda.synchronize()
        torch.cuda._sleep(400_000_000)
        tensor.copy_(values)
        yield stream
        assert not stream.query()
    stream.synchronize()


def foreign(tensor):
    return SimpleNamespace(__dlpack__=tensor.__dlpack__, __dlpack_device__=tensor.__dlpack_device__)


def test_a_look_is_enqueued_on_the_current_stream():
    look, image = Look("golden"), torch.tensor(PIXELS, device="cuda")
    out = look(image).zero_()
    with late(image):
        look(image, out)
    assert_graded("golden", out)


def test_a_model_is_enqueued_on_the_current_stream():
    look, image = Look("auto"), torch.tensor(PIXELS, device="cuda")
    out = look(image)
    with late(image) as stream:
        look(image, out)  # waits, since its stream has changed
        out.zero_()
        stream.synchronize()
        torch.cuda._sleep(400_000_000)
        look(image, out)
        with torch.cuda.stream(torch.cuda.default_stream()):
            early = out.cpu()
    assert not early.any()
    assert_graded("auto", out)


def test_a_dlpack_array_is_graded_on_the_stream_that_is_given():
    look, image = Look("golden"), torch.tensor(PIXELS, device="cuda")
    out = look(image).zero_()
    with late(image) as stream:
        look(foreign(image), foreign(out), stream=stream.cuda_stream)
    assert_graded("golden", out)


def test_the_default_stream_waits_for_a_dlpack_array():
    look, image = Look("golden"), torch.tensor(PIXELS, device="cuda")
    out = look(image).zero_()
    with late(image):
        look(foreign(image), foreign(out))
    assert_graded("golden", out)


def test_cupy_arrays_are_graded_on_its_current_stream():
    cupy = pytest.importorskip("cupy")
    look, image = Look("golden"), torch.tensor(PIXELS, device="cuda")
    out = look(image).zero_()
    arrays = cupy.from_dlpack(image), cupy.from_dlpack(out)
    with late(image) as stream, cupy.cuda.ExternalStream(stream.cuda_stream):
        look(*arrays)
    assert_graded("golden", out)
    new = look(arrays[0])
    assert isinstance(new, cupy.ndarray)
    np.testing.assert_array_equal(new.get(), out.cpu().numpy())


def test_an_operator_is_enqueued_on_the_current_stream():
    image, table = torch.rand(1, 3, 8, 8, device="cuda"), torch.rand(3, 5, 5, 5, device="cuda")
    wanted = lt.trilinear(image, table)
    with late(image):
        out = lt.trilinear(image, table)
    assert torch.equal(out, wanted)


def test_a_graph_captures_a_look_and_an_operator():
    look, image = Look("golden"), torch.rand(1, 3, 8, 8, device="cuda")
    table = torch.rand(3, 5, 5, 5, device="cuda")

    def work():
        return lt.trilinear(look(image, channel_axis=1), table)

    work()
    gc.collect()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        out = work()
    image.uniform_()
    graph.replay()
    assert torch.equal(out, work())


def test_nothing_is_copied():
    both, table = (
        torch.rand(2, 4, 256, 256, device="cuda"),
        torch.rand(3, 2, 5, 5, 5, device="cuda"),
    )
    context, image = both[:, :1], both[:, 1:]

    def allocations():
        return torch.cuda.memory_stats()["allocation.all.allocated"]

    before = allocations()
    Look("golden")(image, image, channel_axis=1)
    assert allocations() == before
    lt.quadrilinear(context, image, table)
    assert allocations() == before + 1


def test_a_new_thread_needs_no_context():
    image = torch.tensor(PIXELS, device="cuda")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(Look("auto"), image, image).result()
    assert_graded("auto", image)


def test_an_edit_spares_work_in_flight():
    look, image = Look("golden"), torch.tensor(PIXELS, device="cuda")
    out = look(image).zero_()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda.synchronize()
        torch.cuda._sleep(200_000_000)
        look(image, out)
    look.remove(0)
    look.add("mono")(image)
    torch.cuda.synchronize()
    assert_graded("golden", out)


def test_two_devices_are_refused():
    image, table = torch.rand(1, 3, 4, 4, device="cuda"), torch.rand(3, 2, 2, 2)
    with pytest.raises(ValueError, match="on both cuda:0 and cpu"):
        lt.trilinear(image, table)
    with pytest.raises(ValueError, match="on both cpu and cuda:0"):
        lt.trilinear(image.cpu(), table.cuda())
    with pytest.raises(ValueError, match="out is on cpu"):
        Look()(image, image.cpu(), channel_axis=1)
    pairs = lt.Pairs(torch.tensor([0]), torch.tensor([0]), 1, 1)
    with pytest.raises(ValueError, match="pairs are on cpu"):
        lt.attention_scores(image[0, :1], image[0, :1], pairs)

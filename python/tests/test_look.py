"""lutgrade.Look on NumPy arrays."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lutgrade
from lutgrade import Look

# A table of two nodes a side is exact for a matrix.
MATRIX = np.array([[0.1, 0.2, 0.6], [0.7, 0.1, 0.1], [0.0, 0.5, 0.3]])
TABLE = np.tensordot(MATRIX, np.indices((2, 2, 2))[::-1], 1)


def noise(*shape, dtype=np.float32, seed=0):
    top = np.iinfo(dtype).max if np.issubdtype(dtype, np.integer) else 1
    return (np.random.default_rng(seed).random(shape) * top).astype(dtype)


def mixed(image):
    return np.concatenate([image[..., :3] @ MATRIX.T, image[..., 3:]], -1)


@pytest.fixture
def look():
    return Look().add_table(TABLE)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize(
    ("dtype", "error"), [(np.uint8, 1), (np.uint16, 1), (np.float16, 1e-3), (np.float32, 1e-6)]
)
def test_grades_each_dtype(look, dtype, error, channels):
    image = noise(5, 37, channels, dtype=dtype)
    image.flags.writeable = False
    out = look(image)
    assert out.dtype == dtype
    assert_allclose(out, mixed(image), atol=error, rtol=0)


def test_grades_a_broadcast_image(look):
    images = np.broadcast_to(noise(6, 5, 3), (2, 6, 5, 3))
    assert_allclose(look(images), mixed(images), atol=1e-6)


VIEWS = {
    "crop": lambda a: a[0, 1:5, 2:7],
    "bottom up": lambda a: a[0, ::-2],
    "reversed channels": lambda a: a[0, ..., ::-1],
    "planar": lambda a: np.moveaxis(a.reshape(-1, 2, 6, 9), 0, -1),
    "one column": lambda a: a[0, :, 3::9],
    "batch": lambda a: a[::-1],
    "batches": lambda a: a.reshape(2, 2, 3, 9, -1)[:, ::-1],
    "empty": lambda a: a[:, :0],
}


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_grades_a_view_in_place_and_nothing_else(look, view, channels):
    canvas, wanted = noise(2, 6, 9, channels), noise(2, 6, 9, channels)
    view(wanted)[...] = mixed(view(wanted))
    image = view(canvas)
    assert_allclose(look(image), view(wanted), atol=1e-6)
    assert look.apply(image, image) is image
    assert_allclose(canvas, wanted, atol=1e-6)


@pytest.mark.parametrize("channel_axis", [1, -1])
def test_takes_bgr_on_any_axis(look, channel_axis):
    image = noise(2, 5, 6, 4)
    stored = np.ascontiguousarray(np.moveaxis(image[..., [2, 1, 0, 3]], -1, channel_axis))
    out = look(stored, channel_axis=channel_axis, order="bgr")
    assert_allclose(np.moveaxis(out, channel_axis, -1)[..., [2, 1, 0, 3]], mixed(image), atol=1e-6)


def test_out_may_have_another_dtype(look):
    image = noise(4, 5, 3, dtype=np.uint8)
    assert_allclose(look(image, np.empty(image.shape, np.float32)), mixed(image / 255), atol=1e-6)


def test_premultiplied_color_is_divided_first():
    inverter = Look().add_table(1 - np.indices((2, 2, 2))[::-1])
    pixel = np.float32([[[0.5, 0.125, 0, 0.5]]])
    assert_allclose(inverter(pixel, premultiplied=True), [[[0, 0.375, 0.5, 0.5]]], atol=1e-6)


def test_makes_no_copy(look):
    image = noise(512, 512, 3)[::-1, 5:]
    tracemalloc.start()
    look(image, image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < image.nbytes / 50


class Foreign:
    """An array of some other library."""

    def __init__(self, array, device_type=1):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = lambda: (device_type, 0)


@pytest.mark.parametrize("versioned", [True, False])
def test_takes_any_dlpack_array(look, versioned):
    image = noise(4, 5, 3)
    wanted, foreign = mixed(image), Foreign(image)
    if not versioned:
        foreign.__dlpack__ = lambda: image.__dlpack__()
    look(foreign, foreign)
    assert_allclose(image, wanted, atol=1e-6)


IMAGE = noise(6, 5, 3)
REFUSALS = {
    "supports DLPack": (TypeError, [[[0, 0, 0]]], {}),
    "not float64": (TypeError, IMAGE.astype(float), {}),
    "not bool": (TypeError, IMAGE > 0, {}),
    "byte order": (TypeError, IMAGE.astype(IMAGE.dtype.newbyteorder()), {}),
    "give one as `out`": (TypeError, Foreign(IMAGE), {}),
    "device type 10": (ValueError, Foreign(IMAGE, 10), {}),
    "no rows, columns": (ValueError, IMAGE[0], {}),
    "channel_axis=3": (ValueError, IMAGE, {"channel_axis": 3}),
    "has 6 on channel_axis=-1": (ValueError, IMAGE.T, {}),
    "must be adjacent": (ValueError, IMAGE[:, ::2], {}),
    "limit is 131072": (ValueError, np.zeros((1, 131073, 3), np.uint8), {}),
    "'rgb' or 'bgr'": (ValueError, IMAGE, {"order": "grb"}),
    "out has shape": (ValueError, IMAGE, {"out": noise(5, 6, 3)}),
    "read-only": (ValueError, IMAGE, {"out": np.broadcast_to(noise(6, 5, 3), IMAGE.shape)}),
    "broadcast": (ValueError, IMAGE, {"out": np.ndarray((6, 5, 3), "f", IMAGE, 0, (20, 4, 0))}),
    "lie apart": (ValueError, IMAGE[1:], {"out": IMAGE[:-1]}),
    "image itself": (ValueError, IMAGE, {"out": IMAGE[..., ::-1]}),
    "arrays on CUDA": (ValueError, IMAGE, {"out": IMAGE, "stream": 5}),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_wrong_array_is_refused(look, words):
    exception, image, options = REFUSALS[words]
    with pytest.raises(exception, match=words):
        look(image, **options)
    assert_array_equal(IMAGE, noise(6, 5, 3))


def test_a_wrong_step_is_refused(tmp_path):
    (tmp_path / "short.cube").write_text("LUT_3D_SIZE 2\n0 0 0\n")
    look = Look("golden")
    for exception, words, edit in [
        (OSError, "No such file", lambda: look.add("absent.cube")),
        (ValueError, "short.cube", lambda: look.add(tmp_path / "short.cube")),
        (ValueError, "null", lambda: look.add("golden\0")),
        (ValueError, "from 0 to 1", lambda: look.add("mono", 60)),
        (ValueError, "shape must be", lambda: look.add_table(TABLE[0])),
        (ValueError, "finite", lambda: look.add_table(TABLE * np.nan)),
        (ValueError, "slog9", lambda: look.add_conversion("slog9", "bt709")),
        (IndexError, "no step 1", lambda: look.set_strength(1, 0.5)),
        (ValueError, "must end in", lambda: look.save(tmp_path / "a.txt")),
        (ValueError, "freeze", lambda: Look("auto").save(tmp_path / "a.cube")),
    ]:
        with pytest.raises(exception, match=words):
            edit()
    assert len(look) == 1
    assert not list(tmp_path.glob("a.*"))


def test_an_oddity_is_a_warning(tmp_path):
    rows = (f"{r} {g} {b}\n" for r in (0, 600) for g in (0, 600) for b in (0, 600))
    (path := tmp_path / "dim.3dl").write_text("0 1023\n" + "".join(rows))
    with pytest.warns(UserWarning, match="gives no depth"):
        Look(path)
    assert_allclose(Look().add(path, bits=12)(IMAGE), IMAGE * 600 / 4095, atol=1e-6)


def test_edits_take_effect(look):
    assert_allclose(look.add_table(TABLE)(IMAGE), mixed(mixed(IMAGE)), atol=1e-6)
    look.remove(0)
    assert_allclose(look(IMAGE), mixed(IMAGE), atol=1e-6)
    look.set_strength(-1, 0.25)
    assert_allclose(look(IMAGE), 0.75 * IMAGE + 0.25 * mixed(IMAGE), atol=1e-6)


@pytest.mark.parametrize(("interpolation", "middle"), [("tetrahedral", 0.5), ("trilinear", 0.125)])
def test_interpolates_as_asked(interpolation, middle):
    white_only = np.zeros((3, 2, 2, 2))
    white_only[:, 1, 1, 1] = 1
    look = Look(interpolation=interpolation).add_table(white_only)
    assert_allclose(look(np.full((1, 1, 3), 0.5, np.float32)), middle)


def test_converts_between_named_spaces():
    assert {"slog3", "bt709"} <= set(lutgrade.space_names())
    grey = np.full((1, 1, 3), 420 / 1023, np.float32)
    assert_allclose(Look().add_conversion("slog3", "bt709")(grey), 0.409, atol=1e-3)


@pytest.mark.parametrize("name", ["a.cube", "a.CLF", "a.3dl", "a.vlt"])
def test_saves_what_it_does(look, tmp_path, name):
    look.add_table(TABLE).save(tmp_path / name)
    assert_allclose(Look(tmp_path / name)(IMAGE), mixed(mixed(IMAGE)), atol=3e-4)


def test_a_model_remembers_only_a_clip():
    frames = noise(48, 64, 3) * np.float32([0.5, 0.46, 0.5]).reshape(3, 1, 1, 1)
    alone = Look("auto")(frames)
    assert alone.mean() > 1.1 * frames.mean()
    assert_array_equal(alone[0], alone[2])
    clip = Look("auto")(frames, follows=True)
    assert np.abs(clip[1] - alone[1]).max() > 0.005

    look = Look("auto", strength=0.5)
    look(frames[0], follows=True)
    look.set_strength(0, 1)
    assert_array_equal(look(frames[1], follows=True), clip[1])


@pytest.mark.parametrize("name", ["golden", "auto"])
def test_threads_share_a_look(name):
    images = [noise(64, 64, 3, seed=i) * np.float32(0.3 + i / 20) for i in range(12)]
    look = Look(name)

    def grade(image):
        look.set_strength(0, 1)
        return look(image)

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(grade, images)), [look(image) for image in images])

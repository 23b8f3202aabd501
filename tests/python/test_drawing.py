import ctypes
import gc
import io
import signal
import struct
import subprocess
import sys
import threading

import numpy as np
import pitchlight
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

SIZE = (61, 47)
LAYOUTS = {
    "packed": lambda a: a,
    "transposed": lambda a: a.transpose(2, 0, 1),
    "fortran": np.asfortranarray,
    "reversed": lambda a: a[::-1, :, ::-1],
    "sliced": lambda a: a[2:, 1:-3:2, 5::3],
    "broadcast": lambda a: np.broadcast_to(a[11], a.shape),
    "channels": lambda a: np.stack([a, a[::-1, ::-1]], -1),
    "steps": lambda a: np.stack([a, a // 2]),
}


class OnlyDlpack:
    def __init__(self, array):
        self.shape, self.__dlpack__, self.__dlpack_device__ = array.shape, array.__dlpack__, array.__dlpack_device__


class ReadOnlyDlpack:
    """Lays a packed array of bytes out as dlpack.h's DLManagedTensorVersioned."""

    name = b"dltensor_versioned"

    def __init__(self, array):
        self.array, self.shape, self.lengths = array, array.shape, np.array(array.shape, np.int64)
        head = struct.pack("IIPPQ", 1, 0, 0, 0, 1)
        tensor = struct.pack("PiiiBBHPPQ", array.ctypes.data, 1, 0, array.ndim, 1, 8, 1, self.lengths.ctypes.data, 0, 0)
        self.managed = ctypes.create_string_buffer(head + tensor)

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, max_version=None):
        if max_version is None:
            raise BufferError("It is read-only.")
        signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
        return signature(("PyCapsule_New", ctypes.pythonapi))(self.managed, self.name, None)


class Lazy:
    def __init__(self, array, chunks):
        self.array, self.shape, self.dtype, self.chunks, self.largest = array, array.shape, array.dtype, chunks, 0

    def __getitem__(self, box):
        self.largest = max(self.largest, self.array[box].size)
        return self.array[box]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides_give_the_programs_picture(layout, lumps, drawn):
    array = LAYOUTS[layout](lumps)
    expected = drawn(array, "--spacing=1,1,2")
    assert_array_equal(pitchlight.render(array, image=SIZE, spacing=(1, 1, 2)), expected)
    if array.flags.writeable:
        assert_array_equal(pitchlight.render(OnlyDlpack(array), image=SIZE, spacing=(1, 1, 2)), expected)


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", ">u2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "?"])
def test_every_type_gives_the_programs_picture(dtype, lumps, drawn):
    kind = np.dtype(dtype).kind
    array = (lumps > 40 if kind == "b" else lumps if kind == "u" else lumps.astype(int) - 9).astype(dtype)
    assert_array_equal(pitchlight.render(array, image=SIZE), drawn(array))


def test_a_read_only_array_comes_through_dlpack(lumps, drawn):
    array = np.ascontiguousarray(lumps, np.uint8)
    assert_array_equal(pitchlight.render(ReadOnlyDlpack(array), image=SIZE), drawn(array))


def test_every_float16_keeps_its_value():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    finite = halves[np.isfinite(halves)].reshape(2, 31, -1)
    labels = np.arange(1, finite.size + 1, dtype=np.uint16).reshape(finite.shape)
    assert [row["mean"] for row in pitchlight.measure(finite, labels=labels)] == finite.ravel().tolist()


def test_keywords_are_the_flags(lumps, drawn, saved):
    labels, added = (lumps > 80).astype(np.uint8) * 7, lumps[::-1, ::-1].astype(np.float32)
    flags = ["--mode=mip", "--eye=90,-60,40", "--ortho", "--background=#336699", "--overlays=box,scale"]
    flags += ["--labels", saved(labels, "labels.npy"), "--label-colours=7=red", "--add", saved(added, "added.npy")]
    picture = pitchlight.render(
        lumps,
        image=SIZE,
        add_window=(30, 90),
        add=added,
        mode="mip",
        eye=np.array([90, -60, 40]),
        ortho=True,
        shadows=False,
        background=(0.2, 0.4, 0.6),
        overlays=["box", "scale"],
        labels=labels,
        label_colours={7: "red"},
        transfer=None,
    )
    assert_array_equal(picture, drawn(lumps, *flags, "--add-window=30:90"))


def test_each_added_volume_has_its_own_keywords(lumps):
    empty = np.zeros_like(lumps)
    both = pitchlight.render(empty, image=SIZE, add=[lumps, lumps[:, :, ::-1]], add_colour=["red", "blue"], mode="mip")
    assert (both[..., 0] > both[..., 2] + 60.0).any() and (both[..., 2] > both[..., 0] + 60.0).any()
    with pytest.raises(TypeError, match="each of the 2"):
        pitchlight.render(empty, add=[lumps, lumps], add_colour="red")


def test_a_lazy_array_is_read_by_its_chunks(lumps):
    for array, chunks in (lumps, (8, 16, 32)), (LAYOUTS["channels"](lumps), (9, 9, 9, 2)):
        lazy = Lazy(array, chunks)
        scene = {"image": SIZE, "mode": "mean", "eye": (90, -60, 40), "target": (18, 14, 11)}
        scene["channel_windows"] = [(0, 40)] * (array.ndim - 2)
        difference = pitchlight.render(lazy, **scene).astype(int) - pitchlight.render(array, **scene)
        assert np.abs(difference).mean() < 1
        assert pitchlight.measure(lazy, threshold=(50, None)) == pitchlight.measure(array, threshold=(50, None))
        assert lazy.largest == np.prod(chunks)


def test_a_lazy_array_may_list_every_chunk_as_xarray_does(lumps):
    lazy = Lazy(lumps, tuple((16, length - 16) if length < 32 else (16, 16, length - 32) for length in lumps.shape))
    assert pitchlight.measure(lazy, threshold=(50, None)) == pitchlight.measure(lumps, threshold=(50, None))
    assert lazy.largest == 16**3


def test_a_lazy_array_may_scale_and_mask_what_it_stores_as_netcdf_does(lumps):
    scaled = np.ma.masked_greater(lumps, 90) / 128
    lazy = Lazy(scaled, None)
    lazy.dtype = lumps.dtype
    rows = pitchlight.measure(lazy, threshold=(0.4, None))
    assert rows == pitchlight.measure(scaled, threshold=(0.4, None))
    assert sum(row["voxels"] for row in rows) == (scaled >= 0.4).sum() > 0


@pytest.mark.parametrize("readable_slices", [0, 8])
def test_a_lazy_arrays_error_is_the_cause(readable_slices, lumps):
    class Broken(Lazy):
        def __getitem__(self, box):
            if box[0].stop > readable_slices:
                raise OSError("The disk has gone.")
            return super().__getitem__(box)

    with pytest.raises(pitchlight.InputError, match="could not be read") as caught:
        pitchlight.render(Broken(lumps, (8, 8, 8)))
    assert isinstance(caught.value.__cause__, OSError)


def test_a_kept_renderer_draws_many_views_and_keeps_its_array(lumps):
    renderer = pitchlight.Renderer(lumps.astype(np.float64), image=SIZE)
    gc.collect()
    first = renderer.render()
    assert_array_equal(first, pitchlight.render(lumps.astype(np.float64), image=SIZE))
    assert not np.array_equal(renderer.render(view="left", mode="iso"), first)
    assert renderer.render(slice="axial", image=(20, 10)).shape == (10, 20, 4)
    wide = np.zeros((47, 70, 4), np.uint8)
    renderer.render_into(wide[:, :61])
    assert_array_equal(wide[:, :61], first)
    assert not wide[:, 61:].any()
    with pytest.raises(pitchlight.InputError, match="height x width x 4"):
        renderer.render_into(wide[..., :3])
    renderer.close()
    with pytest.raises(pitchlight.InputError, match="closed"):
        renderer.render()


def test_a_picture_shows_itself_and_outlives_its_renderer(lumps):
    picture = pitchlight.render(lumps, image=SIZE, transparent=True)
    gc.collect()
    assert picture[0, 0, 3] == 0 and picture[..., 3].max() > 200
    assert_array_equal(Image.open(io.BytesIO(picture._repr_png_())), picture)
    assert picture[..., 0]._repr_png_() is None


def test_an_exported_picture_is_a_scene_for_the_same_array(lumps, tmp_path):
    pitchlight.export(lumps, output=tmp_path / "figure.png", image=SIZE, mode="iso", view="left")
    again = pitchlight.render(tmp_path / "figure.png", volume=lumps)
    assert_array_equal(again, Image.open(tmp_path / "figure.png").convert("RGBA"))


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        (np.zeros(5), {}, "2 to 5 axes"),
        (np.zeros((2,) * 6), {}, "2 to 5 axes"),
        (np.zeros((3, 0, 5)), {}, "empty"),
        (np.zeros((3, 4, 5), complex), {}, "complex128"),
        (np.full((3, 4, 5), "a"), {}, "real numbers"),
        (np.zeros((3, 4, 5)), {"axes": "zcyx"}, "has 3"),
        (np.zeros((3, 4, 5)), {"mode": "sideways"}, "--mode"),
        (np.zeros((3, 4, 5)), {"image": (0, 5)}, "--image"),
        ("-missing.nii", {}, "missing.nii"),
    ],
)
def test_bad_input_is_an_exception_with_its_cause(source, settings, message):
    with pytest.raises(pitchlight.InputError, match=message):
        pitchlight.render(source, **settings)


def test_keywords_are_listed_and_a_wrong_one_is_named(lumps):
    assert "iso_value (VALUE): The isosurface's value" in pitchlight.render.__doc__
    with pytest.raises(TypeError, match="Did you mean 'shadows'"):
        pitchlight.render(lumps, shadow=True)


def test_threads_may_draw_at_once(lumps):
    pictures = []
    threads = [threading.Thread(target=lambda: pictures.append(pitchlight.render(lumps, image=SIZE))) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_array_equal(pictures, [pitchlight.render(lumps, image=SIZE)] * 4)


def test_other_threads_run_during_a_long_call_and_ctrl_c_ends_it(lumps, saved):
    script = f"""
import signal, threading, numpy, pitchlight
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts with it ignored.
renderer = pitchlight.Renderer(numpy.load({str(saved(lumps))!r}), backend="cpu")
threading.Timer(0.5, print, ["drawing"], {{"flush": True}}).start()
try:
    renderer.render(mode="cinematic", samples=65536, image=(400, 400))
except KeyboardInterrupt:
    print(renderer.render(image=(3, 2)).shape)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "drawing\n"
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == "(2, 3, 4)\n"

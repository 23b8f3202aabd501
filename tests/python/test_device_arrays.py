"""These need a GPU, and the libraries that they name."""

import os
from pathlib import Path

import numpy as np
import pitchlight
import pytest
from numpy.testing import assert_array_equal
from test_drawing import LAYOUTS, SIZE


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def assert_same_rows(found, expected):
    for row, other in zip(found, expected, strict=True):
        for key, value in other.items():
            assert row[key] == pytest.approx(value, rel=1e-9), key


def assert_alike(on_device, on_host):
    for settings in {}, {"mode": "mip"}, {"gpu_memory": "64MiB"}:
        pictures = [pitchlight.render(array, image=SIZE, backend="cuda", **settings) for array in (on_device, on_host)]
        assert_array_equal(*pictures)
    assert pitchlight.measure(on_device) == pitchlight.measure(on_host)


@pytest.mark.parametrize("layout", sorted(LAYOUTS.keys() - {"channels", "steps", "fortran", "broadcast"}))
@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "f2", "f4", "f8", "i8", "?"])
def test_cupy_arrays_look_as_on_the_host(cupy, layout, dtype, lumps):
    array = lumps.astype(dtype)
    assert_alike(LAYOUTS[layout](cupy.asarray(array)), LAYOUTS[layout](array))


@pytest.mark.parametrize("layout", ["channels", "steps", "broadcast"])
def test_cupy_arrays_of_other_shapes(cupy, layout, lumps):
    assert_alike(LAYOUTS[layout](cupy.asarray(lumps)), LAYOUTS[layout](lumps))


@pytest.mark.parametrize("dtype", ["u1", "i4", "i8", "f2", "?"])
def test_labels_on_the_device_look_as_on_the_host(cupy, dtype, lumps):
    labels = (lumps // 40).astype(dtype)[:, ::-1]
    expected = pitchlight.render(lumps, labels=labels, image=SIZE)
    on_device = cupy.asarray((lumps // 40).astype(dtype))[:, ::-1]
    assert_array_equal(pitchlight.render(cupy.asarray(lumps), labels=on_device, image=SIZE), expected)


def test_parts_labels_and_meshes_are_as_on_the_host(cupy, lumps):
    array, labels = lumps[:, ::-1], (lumps // 40).astype("i4")
    on_device = cupy.asarray(lumps)[:, ::-1]
    assert_same_rows(pitchlight.measure(on_device, threshold=(90, None)), pitchlight.measure(array, threshold=(90, None)))
    assert_same_rows(pitchlight.measure(on_device, labels=cupy.asarray(labels)), pitchlight.measure(array, labels=labels))
    for found, expected in zip(pitchlight.mesh(on_device, iso_value=90), pitchlight.mesh(array, iso_value=90), strict=True):
        assert_array_equal(found, expected)


@pytest.mark.skipif("PITCHLIGHT_SOAK_ROUNDS" not in os.environ, reason="It takes long. Set PITCHLIGHT_SOAK_ROUNDS=500.")
def test_memory_stays_flat(cupy, lumps):
    def mib_after(rounds):
        for turn in range(rounds):
            array = cupy.asarray(lumps) if turn % 2 else lumps.copy()
            pitchlight.render(array, labels=(array // 40).astype("i8") if turn % 3 else None, image=SIZE)
            pitchlight.measure(array)
        free, total = cupy.cuda.runtime.memGetInfo()
        host_kib = int(Path("/proc/self/status").read_text().split("RssAnon:")[1].split()[0])
        return np.array([host_kib / 2**10, (total - free) / 2**20])

    warm, last = mib_after(30), mib_after(int(os.environ["PITCHLIGHT_SOAK_ROUNDS"]))
    print(f"Host and GPU MiB: {warm} to {last}")
    assert (last - warm < 32).all()


def test_a_few_bright_voxels_are_found_on_the_device_too(cupy):
    array = np.zeros((150, 170, 190), np.float32)
    array[70:73, 31:34, 101:105] = 9
    array[0, 0, 0] = np.inf
    assert_alike(cupy.asarray(array), array)


def test_the_cuda_array_interface_is_enough(cupy, lumps):
    class Bare:
        array = cupy.asarray(lumps)[:, 2:]
        __cuda_array_interface__ = array.__cuda_array_interface__

    assert_alike(Bare(), lumps[:, 2:])


def test_pytorch_tensors(lumps):
    torch = pytest.importorskip("torch")
    values = lumps.astype(np.float32)
    for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
        tensor = torch.tensor(values, device=device, requires_grad=True)
        expected = pitchlight.render(values.transpose(1, 0, 2), image=SIZE)
        for each in tensor, tensor.bfloat16(), tensor.half():
            assert_array_equal(pitchlight.render(each.permute(1, 0, 2), image=SIZE), expected)


def test_jax_arrays(lumps):
    jax = pytest.importorskip("jax")
    assert_array_equal(pitchlight.render(jax.numpy.asarray(lumps), image=SIZE), pitchlight.render(lumps, image=SIZE))


def test_it_waits_for_the_producers_stream_and_draws_into_the_device(cupy, lumps):
    slow = cupy.RawKernel('extern "C" __global__ void slow() { for (auto t = clock64(); clock64() < t + 400000000;); }', "slow")
    ready, array = cupy.asarray(lumps), cupy.zeros(lumps.shape, lumps.dtype)
    expected = pitchlight.render(lumps, image=SIZE)
    with cupy.cuda.Stream(non_blocking=True):
        slow((1,), (1,), ())
        array[...] = ready
        with pitchlight.Renderer(array, image=SIZE) as renderer:
            assert_array_equal(renderer.render_into(cupy.empty((47, 61, 4), np.uint8)).get(), expected)


def test_a_device_address_that_is_none_is_refused():
    class Stale:
        __cuda_array_interface__ = {"shape": (3, 4, 5), "typestr": "<f4", "data": (4096, False), "version": 3}  # noqa: RUF012

    with pytest.raises(pitchlight.Error):
        pitchlight.render(Stale())

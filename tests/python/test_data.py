import json

import numpy as np
import pitchlight
import pytest
from numpy.testing import assert_array_equal

HEADER = """NRRD0004
type: int16
endian: big
encoding: raw
dimension: 3
space: left-posterior-superior
sizes: 37 29 23
space directions: (0,2,0) (-1,0,0) (0,0,3)
space origin: (5,6,7)

"""


def test_measure_gives_the_programs_rows(lumps, program, saved):
    rows = pitchlight.measure(lumps, threshold=(50, None), spacing=(1, 2, 3))
    assert rows == json.loads(program("measure", saved(lumps), "--threshold=50:", "--spacing=1,2,3", "--json"))
    assert len(rows) == 2 and sum(row["volume"] for row in rows) == 6 * (lumps >= 50).sum()
    assert [row["voxels"] for row in pitchlight.measure(lumps, sphere=[(5, 5, 5, 0.5), (9, 9, 9, 1.1)])] == [1, 7]


def test_a_masked_array_leaves_out_what_is_masked(lumps):
    assert pitchlight.measure(np.ma.masked_less(lumps, 50))[0]["mean"] == pytest.approx(lumps[lumps >= 50].mean())


def test_a_mesh_is_closed_and_is_the_one_that_is_written(lumps, program, saved, tmp_path):
    points, triangles = pitchlight.mesh(lumps, iso_value=49.5, output=tmp_path / "own.stl")
    a, b, c = points[triangles].astype(float).transpose(1, 0, 2)
    assert (a * np.cross(b, c)).sum() / 6 == pytest.approx((lumps >= 50).sum(), rel=0.05)
    program("mesh", saved(lumps), "--iso-value=49.5", "-o", tmp_path / "theirs.stl")
    assert (tmp_path / "own.stl").read_bytes() == (tmp_path / "theirs.stl").read_bytes()
    with pytest.raises(pitchlight.InputError):
        pitchlight.mesh(lumps, iso_value=500)


def test_a_file_that_is_read_keeps_its_place(lumps, tmp_path):
    path = tmp_path / "scan.nrrd"
    path.write_bytes(HEADER.encode() + lumps.astype(">i2").tobytes())
    volume = pitchlight.read(path)
    assert_array_equal(volume.voxels, lumps)
    assert volume.spacing == (2, 1, 3) and volume.patient_oriented
    assert pitchlight.measure(volume, threshold=(50, None)) == pitchlight.measure(path, threshold=(50, None))
    assert_array_equal(pitchlight.render(volume, image=(61, 47)), pitchlight.render(path, image=(61, 47)))


def test_channels_and_steps_come_before_the_slices(lumps, saved):
    array = np.stack([np.stack([lumps + 10 * step + channel for channel in range(3)], -1) for step in range(2)])
    volume = pitchlight.read(saved(array))
    assert volume.axes == "tczyx"
    assert_array_equal(volume.voxels, np.moveaxis(array, -1, 1))
    assert pitchlight.measure(volume, channel=2, frame=1)[0]["min"] == 12

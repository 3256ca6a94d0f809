"""A small proof or file of weights cannot take much memory to refuse."""

import io
import lzma
import tracemalloc
import zipfile

import numpy as np
import pytest

import linkboard as lb
from linkboard.checker import proof_file
from linkboard.checker.proof_file import read_proof
from linkboard.learning.weights import read_weights

MEGABYTE = 2**20


def peak_of_refusal(read, path, cause):
    tracemalloc.start()
    try:
        with pytest.raises(lb.LinkboardError, match=cause):
            read(path)
        _current, peak = tracemalloc.get_traced_memory()
        return peak
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("unit", "cause"),
    [
        (b" ", "unpacks to more than the limit of"),
        (b"[],", "is not a proof"),
        (b'"[",', "over the limit of 1,000,000 positions"),
        (b"1.5,", "over the limit of 1,000,000 positions"),
    ],
)
def test_a_proof_that_unpacks_to_too_much_is_refused(unit, cause, tmp_path):
    megabyte = lzma.compress(unit * (MEGABYTE // len(unit)), preset=0)
    path = tmp_path / "proof.json.xz"
    path.write_bytes(lzma.compress(b"[") + megabyte * 80)
    assert path.stat().st_size < 50_000
    assert peak_of_refusal(read_proof, path, cause) < 40 * MEGABYTE


def test_an_escaped_quotation_mark_hides_nothing(tmp_path):
    text = b'["\\"",' + b"[]," * 2**21 + b"0]"
    path = tmp_path / "proof.json.xz"
    path.write_bytes(lzma.compress(text, preset=0))
    assert peak_of_refusal(read_proof, path, "is not a proof") < 40 * MEGABYTE


def test_the_commas_in_andantinos_steps_are_not_counted(tmp_path, monkeypatch):
    steps = {" ".join(["0,0"] * length): "1,0" for length in range(50)}
    proof = proof_file.StoredProof(lb.Game("hex"), [proof_file.Strategy(0, True, steps)], 1, 1)
    proof.save(tmp_path / "proof.json.xz")
    monkeypatch.setattr(proof_file, "MOST_POSITIONS", 60)
    monkeypatch.setattr(proof_file, "_CHUNK_BYTES", 7)
    assert read_proof(tmp_path / "proof.json.xz").strategies == proof.strategies


def array_header(count):
    """The start of a `.npy` file that claims to hold so many floats."""
    out = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        out, {"descr": "<f4", "fortran_order": False, "shape": (count,)}
    )
    return out.getvalue()


@pytest.mark.parametrize(
    ("method", "count", "size", "cause"),
    [
        (zipfile.ZIP_DEFLATED, 9 * MEGABYTE, 36 * MEGABYTE, "more than the limit of 32 MB"),
        (zipfile.ZIP_DEFLATED, 2**50, 0, "is damaged"),
        (zipfile.ZIP_BZIP2, 1, 4, "is damaged"),
    ],
)
def test_weights_that_unpack_to_too_much_are_refused(method, count, size, cause, tmp_path):
    with zipfile.ZipFile(tmp_path / "weights.npz", "w", method, compresslevel=1) as archive:
        archive.writestr("features.npy", array_header(count) + bytes(size))
    with pytest.raises(lb.LinkboardError, match=cause):
        read_weights(tmp_path)

"""The survey of speeds leaves nothing out."""

import builder_api as b
from benchmarks import survey


def test_every_public_operation_has_a_case(monkeypatch):
    assert survey.uncovered() == []
    monkeypatch.setattr(b, "__all__", [*b.__all__, "teapot"])
    monkeypatch.setattr(b, "teapot", lambda: None, raising=False)
    assert survey.uncovered() == ["teapot"]


def test_it_times_operations_readers_and_writers_at_each_size(tmp_path):
    sizes = tuple(survey.Size(n, 2, 1) for n in (0.001, 0.002, 0.01))
    rows = {row.name: row for row in survey.survey(tmp_path, ["Mesh.flip", "bare.ply", "write WAV"], sizes)}
    assert sorted(rows) == ["Mesh.flip", "load_mesh bare.ply", "write WAV"]
    assert rows["load_mesh bare.ply"].peer[0] == "trimesh"
    # The rock has 14 segments and 7 rings: 120 vertices of eight floats, and 168 triangles of three numbers.
    assert rows["Mesh.flip"].tenfold.weight == 4 * (120 * 8 + 168 * 3)
    assert all(timing.seconds > 0 for row in rows.values() for timing in row[1:4])

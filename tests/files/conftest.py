import pytest

from tests.files.support import Folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    return Folder(tmp_path / "files")

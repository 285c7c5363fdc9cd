import pytest

from builder_api.script.files import serving
from tests.files.support import Folder
from tests.morphs.support import obj


@pytest.fixture
def head(tmp_path):
    """A media root with head/base.obj, which is being served."""
    folder = Folder(tmp_path)
    folder.write("head/base.obj", obj())
    with serving(folder):
        yield folder

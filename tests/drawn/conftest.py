import pytest

from builder_api.render.headless import headless_context
from builder_api.render.renderer import Renderer


@pytest.fixture
def renderer():
    with headless_context():
        yield Renderer()

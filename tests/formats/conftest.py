import pytest

from lexiseg.formats import ReadOptions, read


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def load(save):
    """Save `content` under `name` and read it."""
    return lambda name, content, **options: read(save(name, content), ReadOptions(**options))

from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parents[1] / "stored").glob("[0-9]*/"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of the files that one release stored."""
    return request.param

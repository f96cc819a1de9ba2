import pytest

from tests.platforms.programs import CHECKOUT, uv


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Made by way of the source distribution, so that a file which either leaves out is missed."""
    folder = tmp_path_factory.mktemp("dist") / "Mes téléchargements"
    uv("build", "--out-dir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))

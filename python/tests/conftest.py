"""`pytest --device cuda` runs the tests that take a device on the GPU."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", choices=["cpu", "cuda"])


def pytest_collection_modifyitems(config, items):
    if config.getoption("device") != "cuda":
        for item in items:
            if item.get_closest_marker("cuda"):
                item.add_marker(pytest.mark.skip(reason="needs --device cuda"))


def pytest_configure(config):
    config.addinivalue_line("markers", "cuda: runs only on the GPU")


@pytest.fixture
def device(request):
    return request.config.getoption("device")

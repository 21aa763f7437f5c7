import importlib

import pytest


@pytest.fixture
def torch():
    """An error and never a skip, so that CI cannot pass without it."""
    return importlib.import_module("torch")

import pytest

from lianzi.polishing.cache import Cache
from lianzi.polishing.polisher import Polisher


@pytest.fixture(scope="session")
def polisher(poet):
    return Polisher(poet, Cache(None))

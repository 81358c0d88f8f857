import httpx
import pytest


@pytest.fixture(scope="session")
def api(server):
    with httpx.Client(base_url=server.address, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def detail_of():
    """Checks that a reply is a problem with the status, and gives its detail."""

    def check(reply, status):
        assert reply.status_code == status, reply.text
        assert reply.headers["content-type"] == "application/problem+json"
        problem = reply.json()
        assert set(problem) == {"type", "title", "status", "detail"}
        assert problem["status"] == status
        assert ("retry-after" in reply.headers) == (status in (429, 503))
        return problem["detail"]

    return check

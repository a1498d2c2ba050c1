import pytest
from support.builds import Site, obliging


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def serve(site, scripted):
    """Starts a scripted server, and points the site's models at it."""

    def start(script=obliging):
        server = scripted(script)
        site.options["base_url"] = server.url
        return server

    return start

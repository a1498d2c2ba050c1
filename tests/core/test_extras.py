import json

import pytest

from verifybench.core.errors import ConfigError, require_extra


@pytest.mark.parametrize(
    ("origin", "command"),
    [
        ({"url": "file:///src", "dir_info": {}}, 'pip install ".[ray]"'),
        ({"url": "file:///v.whl", "archive_info": {}}, '"verifybench[ray] @ file:///v.whl"'),
        (
            {"url": "file:///src", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            '"verifybench[ray] @ git+file:///src@abc"',
        ),
    ],
)
def test_a_missing_extra_is_installed_as_the_package_was(tmp_path, monkeypatch, origin, command):
    installed = tmp_path / "verifybench-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: verifybench\nVersion: 1\n")
    (installed / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ConfigError) as raised:
        require_extra("ray", "no_such_module", "--ray")
    assert str(raised.value).endswith(command)

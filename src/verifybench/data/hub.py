"""Files from the Hugging Face Hub, by way of its local cache."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from verifybench.core.errors import DataError

_ADDRESS = re.compile(
    r"hf://datasets/(?P<repo>[^/@]+/[^/@]+)"
    r"(?:@(?P<revision>refs/(?:convert/\w+|pr/\d+)|[^/]+))?/(?P<file>.+)"
)


def download(address: str) -> Path:
    """The local copy of `hf://datasets/OWNER/NAME[@REVISION]/FILE`."""
    match = _ADDRESS.fullmatch(address)
    if match is None:
        raise DataError(f"{address}: Expected hf://datasets/OWNER/NAME[@REVISION]/FILE.")
    from huggingface_hub import hf_hub_download

    repo, revision, file = match["repo"], unquote(match["revision"] or "main"), match["file"]
    try:
        _check_reachable(repo, file, revision)
        return Path(hf_hub_download(repo, file, repo_type="dataset", revision=revision))
    # The library passes on the errors of whichever HTTP client its version uses.
    except Exception as error:
        cause = " ".join(str(error).split())
        raise DataError(
            f"Can't get {file} of the data set {repo} from the Hugging Face Hub: {cause}\n"
            f"Download it from https://huggingface.co/datasets/{repo} and pass the file's path "
            "instead. The bundled 'starter' set needs no network."
        ) from error


def _check_reachable(repo: str, file: str, revision: str) -> None:
    """With no network and no cached copy, a download retries for half a minute before it fails."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import HfHubHTTPError

    if not try_to_load_from_cache(repo, file, revision=revision, repo_type="dataset"):
        # The Hub answered. The download retries or explains whatever it said.
        with suppress(HfHubHTTPError):
            get_hf_file_metadata(hf_hub_url(repo, file, repo_type="dataset", revision=revision))

"""The server's token, which never stands on a command line."""

import ipaddress
import os
import re
from pathlib import Path

from verifybench.core.errors import ConfigError

TOKEN_VARIABLE = "VERIFYBENCH_TOKEN"


def is_loopback(host: str) -> bool:
    """Decided from the text alone, so that a refused address is never bound or looked up."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def token_for(host: str, file: Path | None) -> str | None:
    """The token that clients must send. Only a loopback address may go without one."""
    source, token = f"${TOKEN_VARIABLE}", os.environ.get(TOKEN_VARIABLE, "").strip()
    if file:
        try:
            source, token = str(file), file.read_text("utf-8-sig", errors="replace").strip()
        except OSError as error:
            raise ConfigError(f"Can't read {file}: {error.strerror}.") from error
    elif not token:
        if is_loopback(host):
            return None
        raise ConfigError(
            f"Other machines could reach '{host}', so the server needs a token. "
            f"Put one in {source}, or in a file named by --token-file."
        )
    if not re.fullmatch("[!-~]+", token):
        raise ConfigError(f"{source} must hold one token, of ASCII characters with no spaces.")
    return token

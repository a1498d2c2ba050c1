"""Who may ask for a reward."""

import base64
import hashlib
import hmac
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from verifybench.rewards.server.credentials import is_loopback

SECURITY_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "basic": {"type": "http", "scheme": "basic", "description": "The token is the password."},
}


class Access:
    def __init__(self, token: str | None) -> None:
        # Digests are all one length, so comparing them does not even tell the token's.
        self._digest = hashlib.sha256(token.encode()).digest() if token else None

    def check(self, request: Request) -> None:
        if self._digest is None:
            _refuse_other_sites(request)
            return
        offered = _offered_token(request.headers.get("authorization", ""))
        if not hmac.compare_digest(hashlib.sha256(offered).digest(), self._digest):
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED,
                "Send the server's token as `Authorization: Bearer TOKEN`, or as a password.",
                {"WWW-Authenticate": "Bearer"},
            )


def _offered_token(header: str) -> bytes:
    scheme, _, credentials = header.encode("latin-1").partition(b" ")
    if scheme.lower() == b"bearer":
        return credentials.strip()
    # OpenRLHF and slime send no header of ours, but their client sends a URL's password.
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return b""


def _refuse_other_sites(request: Request) -> None:
    """Any web page can post to loopback, and so could spend a judge's budget."""
    origin = request.headers.get("origin")
    if origin is None:
        return
    with suppress(ValueError):
        if is_loopback(urlsplit(origin).hostname or ""):
            return
    raise HTTPException(HTTPStatus.FORBIDDEN, "Without a token, other sites' pages are refused.")

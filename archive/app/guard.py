"""Who may use the app. It shows what is private, so only a browser that was given its address can."""

from __future__ import annotations

import secrets

from flask import Flask, Response, request

_OWN_HOSTS = ("127.0.0.1", "localhost")
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_NO_KEY = "This address is not complete, or is from an earlier time. Open the archive again, as you did at first."


def guard(app: Flask, secret: str) -> None:
    def is_secret(text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), secret.encode())

    def cookie_name() -> str:
        return f"rummy-{request.host.partition(':')[2]}"  # Every port of a host shares its cookies.

    @app.before_request
    def refuse_strangers() -> Response | None:
        # A page elsewhere can point a name of its own at this address, but cannot make the browser lie about the name.
        if request.host.partition(":")[0] not in _OWN_HOSTS:
            return _refusal("This is not the archive's own address.")
        if not is_secret(request.args.get("key", "")) and not is_secret(request.cookies.get(cookie_name(), "")):
            return _refusal(_NO_KEY)
        is_own = request.headers.get("Origin", request.host_url[:-1]) == request.host_url[:-1]
        is_own = is_own and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if request.method not in ("GET", "HEAD") and not is_own:
            return _refusal("Only the archive's own pages can change it.")
        return None

    @app.after_request
    def keep_to_ourselves(response: Response) -> Response:
        if response.status_code != 403 and is_secret(request.args.get("key", "")):
            response.set_cookie(cookie_name(), secret, httponly=True, samesite="Lax")
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response


def _refusal(why: str) -> Response:
    return Response(why, 403, mimetype="text/plain")

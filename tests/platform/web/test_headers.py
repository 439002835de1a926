import gzip


def test_a_page_allows_no_inline_script_and_is_never_stored(ada):
    headers = ada.open("practice/mean").headers
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert (headers["Cache-Control"], headers["X-Content-Type-Options"]) == ("no-store", "nosniff")


def test_the_cookie_is_secure_over_https(stranger):
    cookie = stranger.client.get("https://localhost/login").headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))


def test_the_bundle_is_compressed_for_who_accepts_it_and_kept_for_good(stranger):
    address = stranger.get("/login").link(".css")
    with (
        stranger.client.get(address) as plain,
        stranger.client.get(address, headers={"Accept-Encoding": "gzip"}) as compressed,
    ):
        assert gzip.decompress(compressed.data) == plain.data
        assert (compressed.mimetype, compressed.content_encoding) == ("text/css", "gzip")
        assert compressed.cache_control.immutable
        assert b".ttf" not in plain.data

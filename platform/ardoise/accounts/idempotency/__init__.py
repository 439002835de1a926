"""A form that is sent twice does its work once. `web.idempotency` applies this to every form."""

"""Wrong answers that behave alike, and what staff say of them."""

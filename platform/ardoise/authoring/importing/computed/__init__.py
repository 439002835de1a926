"""Questions whose numbers or formulas are computed: the calculated family, and STACK."""

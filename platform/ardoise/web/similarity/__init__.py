"""The Similar code tab."""

"""Typed maths: how numbers, vectors and matrices are read, and then judged."""

"""The runners of C programs and C functions."""

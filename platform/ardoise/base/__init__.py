"""Small tools that every layer uses: errors, the clock, translated messages and logs."""

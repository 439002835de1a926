"""Small values that every layer uses: messages, results and problems."""

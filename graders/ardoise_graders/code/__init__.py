"""Code exercises. All that is here is shared: what depends on the language is in `runners`."""

"""From a bank's untrusted text to Markdown that shows the same thing."""

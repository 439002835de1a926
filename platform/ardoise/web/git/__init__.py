"""The address that `git` clones, fetches and pushes."""

"""From a source to its fragments. It runs in the sandbox, and only there loads tree-sitter."""

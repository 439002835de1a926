"""The bundled course with a sample class, in a data folder of its own."""

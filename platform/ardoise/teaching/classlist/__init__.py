"""The class, as its teacher manages it."""

"""Extensions, extra time and the release of marks."""

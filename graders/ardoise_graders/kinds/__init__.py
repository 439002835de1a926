"""One module per question kind, behind the lifecycle of `base.Question`."""

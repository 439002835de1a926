"""From a bank's file to its questions, as Moodle would understand them."""

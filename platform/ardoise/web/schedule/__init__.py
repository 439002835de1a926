"""The tab on deadlines and exams."""

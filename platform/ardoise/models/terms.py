"""What staff grant and release, and exams as they are sat."""

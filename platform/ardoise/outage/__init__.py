"""What users are told while the database is lost or its disk is full."""

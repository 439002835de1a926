"""Work shared between processes, through Procrastinate. Only PostgreSQL needs this package."""

"""What the commands ask of the database. Each query gives plain data."""

"""Read-side queries, shared by the command line and the web pages. Each gives plain data."""

"""The web view: read-only pages and a JSON API, which only format what the queries return."""

"""Where everything is kept: tables, views, migrations and bulk reads and writes."""

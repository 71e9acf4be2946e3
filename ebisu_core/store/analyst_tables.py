"""The analyst's own tables, which no import touches."""

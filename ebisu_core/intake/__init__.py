"""The default hooks: where files come from, and how their bytes become rows."""

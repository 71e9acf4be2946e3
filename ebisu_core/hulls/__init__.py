"""Which vessels, of any source and any time, are one hull. Pure: no database, no clock."""

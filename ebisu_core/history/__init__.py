"""Which reports are which vessel, batch after batch. Pure, and knows no vessel field."""

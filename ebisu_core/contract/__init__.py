"""What the author of a plugin or an extension writes against."""

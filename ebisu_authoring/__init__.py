"""Help for people who add a source: a look at an unknown file, and a plugin to start from."""

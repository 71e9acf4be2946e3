"""Finds plugins and extensions, and calls their hooks. The default hooks are here too."""

"""The tables behind scheduling, downloads and alerts."""

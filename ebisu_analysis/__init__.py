"""Screening, dossiers, conflicts, the notebook and the web view: an extension of the core."""

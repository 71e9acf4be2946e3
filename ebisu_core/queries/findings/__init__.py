"""What a comparison of all the sources shows: shared identities, agreement and conflicts.

In a small database a reader derives what it needs. In a large one every import and ruling does,
with the same functions and in its own transaction, and stores the result: see `upkeep`.
"""

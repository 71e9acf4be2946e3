"""What a comparison of all the sources shows: shared identities, agreement and conflicts.

Each finding has one function that derives it, from nothing or from what it was before a change.
In a small database a reader calls that function. In a large one every import and ruling does, in
its own transaction, and stores the result: see `upkeep`.
"""

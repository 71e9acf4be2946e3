"""How many identities each pair of sources shares, as SQL. A view and `status` both ask this."""


def overlaps(identities: str) -> str:
    """`identities` is the view `current_identities`, or the part of it that can be shared."""
    return f"""
            WITH reported AS (SELECT DISTINCT vessel_key_hash, source FROM {identities})
            SELECT a.source AS source_1, b.source AS source_2, count(*) AS shared_vessels
            FROM reported a
            JOIN reported b ON b.vessel_key_hash = a.vessel_key_hash AND a.source < b.source
            GROUP BY a.source, b.source"""

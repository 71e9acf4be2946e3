"""The ISSF ProActive Vessel Register: tuna vessels audited against its conservation measures."""

from ebisu_core import CellReader, Column, Declaration, Layout, imo_by_type, other_by_type


def status(gone: str, *, read: CellReader) -> str:
    """Besides Y and N there is B, wherever the register has no answer."""
    return "withdrawn" if read.yes(gone) else "active"


register = Layout(
    {
        "registry_id": "id",
        "name": "name",
        "imo": imo_by_type("imoUviNumber", "uviType"),
        "flag": "flagCode",
        "vessel_type": "type",
        "status": Column("sunkScrapped", convert=status),
    },
    extras={
        "other_number": other_by_type("imoUviNumber", "uviType"),
        "scale": "typeScale",
        "authorized_by": Column("authorizedRfmos", kind="list"),
        # Audit results, in the register's own letters: more of them than yes and no.
        "audit_uvi": "uviIssfCompliant",
        "audit_authorized_in_region": "activeRegionAuthorized",
        "audit_flag_in_rfmo": "flagRfmo",
        "audit_no_iuu": "noIuu",
        "audit_shark_finning_policy": "sharkFinningPolicy",
        "audit_observer": "observer",
        "audit_full_tuna_retention": "fullTunaRetention",
        "audit_skipper_education": "skipperEdu",
        "audit_driftnet": "driftnet",
        "audit_shark_best_practice": "sharkBestPractice",
        "audit_fad_policy": "fadManagementPolicy",
    },
    raw=["flag", "typeId", "typeScaleId", "created", "updated"],
)

declaration = Declaration(
    category="CIVIL_SOCIETY",
    publisher="International Seafood Sustainability Foundation (ISSF)",
    download="https://www.iss-foundation.org/api/public-vessels?publicListType=PVR",
    max_age_days=60,
    layouts=[register],
    key=["registry_id", "imo"],
)

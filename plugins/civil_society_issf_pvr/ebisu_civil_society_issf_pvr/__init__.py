"""The ISSF ProActive Vessel Register: tuna vessels audited against its conservation measures."""

from ebisu_core import Column, Declaration, Layout, imo_by_type, other_by_type

# B stands wherever the register has no answer.
_STATUSES = {"Y": "withdrawn", "N": "active", "B": "active"}

register = Layout(
    {
        "registry_id": "id",
        "name": "name",
        "imo": imo_by_type("imoUviNumber", "uviType"),
        "flag": "flagCode",
        "vessel_type": "type",
        "status": Column("sunkScrapped", convert=lambda gone: _STATUSES.get(gone, gone)),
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
    layouts=[register],
    key=["registry_id", "imo"],
)

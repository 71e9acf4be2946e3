# Every source that has a plugin in this repository. docs/sources.md says where to get each file.
# Put it in the source's inbox, vessel_data/<CATEGORY>/<SOURCE>/raw/, and run `ebisu run-all`.
# No entry has a `url`, so nothing is downloaded.

database: sqlite:///ebisu.db
data_dir: vessel_data

sources:
  # Regional fisheries management organisations
  ccsbt:
    plugin: rfmo_ccsbt
  iattc:
    plugin: rfmo_iattc
  iccat:
    plugin: rfmo_iccat
    origin: iccat
  iccat_inactive:
    plugin: rfmo_iccat
    origin: iccat  # two lists of one publisher count once in a confirmation
  iotc:
    plugin: rfmo_iotc
  nafo:
    plugin: rfmo_nafo
  neafc:
    plugin: rfmo_neafc
  npfc:
    plugin: rfmo_npfc
  seafo:
    plugin: rfmo_seafo
  sprfmo:
    plugin: rfmo_sprfmo
  wcpfc:
    plugin: rfmo_wcpfc

  # National and EU registers
  eu_fleet:
    plugin: country_eu_fleet
  uk_mmo:
    plugin: country_uk_mmo

  # Intergovernmental bodies
  ffa:
    plugin: intergov_ffa
  pna_tuna:
    plugin: intergov_pna_tuna

  # IUU and sanctions lists
  iuu_combined:
    plugin: baddie_iuu_combined
  ofac_sdn:
    plugin: baddie_ofac_sdn

  # Civil society
  issf_pvr:
    plugin: civil_society_issf_pvr

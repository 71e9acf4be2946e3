database: sqlite:///ebisu.db  # or postgresql://user:${PASSWORD}@host/name
data_dir: vessel_data

sources:
  iuu_combined:
    plugin: baddie_iuu_combined
  ofac_sdn:
    plugin: baddie_ofac_sdn
  issf_pvr:
    plugin: civil_society_issf_pvr
  eu_fleet:
    plugin: country_eu_fleet
  harbour:
    plugin: country_harbour
  uk_mmo:
    plugin: country_uk_mmo
  ffa:
    plugin: intergov_ffa
  pna_tuna:
    plugin: intergov_pna_tuna
  ccsbt:
    plugin: rfmo_ccsbt
  iattc:
    plugin: rfmo_iattc
  iccat:
    plugin: rfmo_iccat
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

  # An ordinary table needs no Python:
  # harbour:
  #   plugin: table
  #   category: COUNTRY
  #   columns: {registry_id: Reg no, name: Boat name, length_m: LOA}
  #   constants: {flag: ISL}

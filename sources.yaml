# Every source that has a plugin in this repository. docs/sources.md says where to get each file.
# Put it in the source's inbox, vessel_data/<CATEGORY>/<SOURCE>/raw/, and run `ebisu run-all`.
# No entry has a `url`, so nothing is downloaded.

database: sqlite:///ebisu.db
data_dir: vessel_data

sources:
  # Regional fisheries management organisations
  ccsbt:
    plugin: rfmo_ccsbt
  gfcm:
    plugin: rfmo_gfcm
  iattc:
    plugin: rfmo_iattc
  iccat:
    plugin: rfmo_iccat
  iccat_inactive:
    plugin: rfmo_iccat
  iccat_inoperative:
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

  # National and EU registers
  br_rgp:
    plugin: country_br_rgp
  eu_fleet:
    plugin: country_eu_fleet
  mx_conapesca:
    plugin: country_mx_conapesca
  no_fiskeridir:
    plugin: country_no_fiskeridir
  pa_arap:
    plugin: country_pa_arap
  pa_arap_industrial:
    plugin: country_pa_arap
  uk_mmo:
    plugin: country_uk_mmo

  # Intergovernmental bodies
  ffa:
    plugin: intergov_ffa
  pna_tuna:
    plugin: intergov_pna_tuna

  # IUU lists
  iattc_iuu:
    plugin: baddie_iattc_iuu
  iccat_iuu:
    plugin: baddie_iccat_iuu
  iuu_combined:
    plugin: baddie_iuu_combined
  wcpfc_iuu:
    plugin: baddie_wcpfc_iuu

  # Sanctions lists
  au_dfat:
    plugin: baddie_au_dfat
  eu_designated:
    plugin: baddie_eu_designated
  ofac_companies:
    plugin: baddie_ofac_companies
  ofac_sdn:
    plugin: baddie_ofac_sdn
  opensanctions:
    plugin: baddie_opensanctions  # its data's licence forbids commercial use
  uk_sanctions:
    plugin: baddie_uk_sanctions
  un_1718:
    plugin: baddie_un_1718

  # Civil society
  issf_pvr:
    plugin: civil_society_issf_pvr

BEGIN TRANSACTION;
CREATE TABLE alerts (
	alert_id INTEGER NOT NULL, 
	source TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	event TEXT, 
	risk_score DOUBLE, 
	message TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	sent_to JSON NOT NULL, 
	delivered_at DATETIME, 
	delivery_error TEXT, 
	PRIMARY KEY (alert_id), 
	UNIQUE (event)
);
CREATE TABLE analyst_notes (
	note_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	imo TEXT, 
	vessel_id INTEGER, 
	text TEXT NOT NULL, 
	created_at DATETIME NOT NULL
);
CREATE TABLE analyst_tags (
	tag_id INTEGER NOT NULL, 
	imo TEXT, 
	vessel_id INTEGER, 
	tag TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (tag_id)
);
CREATE TABLE analyst_watches (
	watch_id INTEGER NOT NULL, 
	imo TEXT, 
	vessel_id INTEGER, 
	reason TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (watch_id)
);
CREATE TABLE batch_summaries (
	batch_id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	previous_batch_id INTEGER, 
	is_current BOOLEAN NOT NULL, 
	reports INTEGER NOT NULL, 
	rejected INTEGER NOT NULL, 
	vessels INTEGER NOT NULL, 
	new INTEGER NOT NULL, 
	updated INTEGER NOT NULL, 
	removed INTEGER NOT NULL, 
	unchanged INTEGER NOT NULL, 
	raw_changed INTEGER NOT NULL, 
	high_risk INTEGER NOT NULL, 
	problems INTEGER NOT NULL, 
	completeness DOUBLE, 
	notices JSON NOT NULL, 
	PRIMARY KEY (batch_id), 
	FOREIGN KEY(batch_id) REFERENCES source_records (record_id), 
	FOREIGN KEY(source_id) REFERENCES original_sources_vessels (source_id)
);
INSERT INTO "batch_summaries" VALUES(1,1,NULL,1,3,0,3,3,0,0,0,0,0,0,0.467,'[]');
CREATE TABLE data_lineage (
	lineage_id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	source_file_hash TEXT NOT NULL, 
	file_name TEXT NOT NULL, 
	file_size INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	plugin TEXT NOT NULL, 
	plugin_version TEXT NOT NULL, 
	received_at DATETIME NOT NULL, 
	PRIMARY KEY (lineage_id), 
	FOREIGN KEY(source_id) REFERENCES original_sources_vessels (source_id)
);
INSERT INTO "data_lineage" VALUES(1,1,'a7add8cfb74daf52af230d6dfcafc4978d0d25474157a1578613314a2aa01aca','harbour_2025-03-01.csv',185,'/project/vessel_data/COUNTRY/HARBOUR/raw/harbour_2025-03-01.csv','country_harbour','0.1.0','2027-01-02 10:30:03.053577');
CREATE TABLE download_tags (
	source TEXT NOT NULL, 
	url_hash TEXT NOT NULL, 
	etag TEXT, 
	last_modified TEXT, 
	file_hash TEXT NOT NULL, 
	PRIMARY KEY (source, url_hash)
);
CREATE TABLE ebisu_schema_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "ebisu_schema_version" VALUES('0001');
CREATE TABLE last_runs (
	source TEXT NOT NULL, 
	started_at DATETIME, 
	finished_at DATETIME NOT NULL, 
	failures INTEGER NOT NULL, 
	fault TEXT, 
	resume_at DATETIME, 
	alerted JSON NOT NULL, 
	PRIMARY KEY (source)
);
INSERT INTO "last_runs" VALUES('harbour','2027-01-02 10:30:02.989713','2027-01-02 10:30:03.493515',0,NULL,NULL,'[]');
CREATE TABLE original_sources_vessels (
	source_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	category TEXT NOT NULL, 
	publisher TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	plugin TEXT NOT NULL, 
	rules_hash TEXT NOT NULL, 
	vessel_ids_issued INTEGER NOT NULL, 
	PRIMARY KEY (source_id), 
	UNIQUE (name)
);
INSERT INTO "original_sources_vessels" VALUES(1,'harbour','COUNTRY','The publisher of country_harbour','harbour','country_harbour','199ad8503a636402f9b61da2f2685c08fb842cd8fb5082a5767c6b41c7454d87',3);
CREATE TABLE packed_spans (
	source_id INTEGER NOT NULL, 
	frame BLOB NOT NULL, 
	PRIMARY KEY (source_id), 
	FOREIGN KEY(source_id) REFERENCES original_sources_vessels (source_id)
);
INSERT INTO "packed_spans" VALUES(1,X'504152311504153015424C15061500000028B52FFD2018C1000001CA9A3B0000000002CA9A3B0000000003CA9A3B000000001500151415262C1506151015061506000028B52FFD200A51000002000000060102032400150419350006101918097265706F72745F6964150C160616800116A40126642608001504153015424C15061500000028B52FFD2018C1000001CA9A3B0000000002CA9A3B0000000003CA9A3B000000001500151415262C1506151015061506000028B52FFD200A510000020000000601020324001504193500061019180976657373656C5F6964150C160616800116A40126CC0226F001001504151015224C15021500000028B52FFD20084100004169FFE36A1200001500151015222C1506151015061506000028B52FFD200841000002000000060100031504193500061019180573696E6365150C1606165C16800126980426DC03001504150015124C15001500000028B52FFD20000100001500150E15202C1506151015061506000028B52FFD20073900000200000003000015041935000610191805756E74696C150C1606164A166E26C605269A05001504150015124C15001500000028B52FFD20000100001500150E15202C1506151015061506000028B52FFD2007390000020000000300001504193500061019180C737563636573736F725F6964150C1606164A166E26F00626C40600191C1664154816000000191C16CC02154816000000191C169804154416000000191C16C605154216000000191C16F0061542160000001502196C4804726F6F74150A001504250218097265706F72745F69640015042502180976657373656C5F69640015042502180573696E636500150425021805756E74696C0015042502180C737563636573736F725F6964001606191C195C2688021C150419350006101918097265706F72745F6964150C160616800116A401266426080016FC0715140026F0031C1504193500061019180976657373656C5F6964150C160616800116A40126CC0226F001001690081516002698051C1504193500061019180573696E6365150C1606165C16800126980426DC030016A60815160026B4061C15041935000610191805756E74696C150C1606164A166E26C605269A050016BC0815160026DE071C1504193500061019180C737563636573736F725F6964150C1606164A166E26F00626C4060016D20815160016F0031606260816A405140000191C180C4152524F573A736368656D6118D8032F2F2F2F2F316F42414141454141414138762F2F2F78514141414145414145414141414B414173414341414B414151412B502F2F2F77774141414149414167414141414541415541414144674141414171414141414851414141424141414141424141414143442F2F2F386741414141454141414141674141414142416741414141414141426A2F2F2F39414141414141514141414177414141427A64574E6A5A584E7A62334A66615751414141414157502F2F2F79414141414151414141414341414141414543414141414141414155502F2F2F3041414141414241414141425141414148567564476C734141414169502F2F2F79414141414151414141414341414141414543414141414141414167502F2F2F30414141414142414141414251414141484E70626D4E6C4141414175502F2F2F79414141414151414141414341414141414543414141414141414173502F2F2F30414141414142414141414351414141485A6C63334E6C624639705A414141414F7A2F2F2F38344141414149414141414267414141414241674141454141534141514145414152414167414141414D41414141414144302F2F2F2F51414141414145414141414941416B414241414941416B41414142795A584276636E52666157514100184E506F6C6172732028707974686F6E292076657273696F6E20322E322E3020286275696C64203038623238313463653633383663306566653066656135313239313233353366343261386237623629195C1C00001C00001C00001C00001C0000009303000050415231');
CREATE TABLE record_members (
	record_id INTEGER NOT NULL, 
	report_ids BLOB NOT NULL, 
	PRIMARY KEY (record_id), 
	FOREIGN KEY(record_id) REFERENCES source_records (record_id)
);
INSERT INTO "record_members" VALUES(1,X'504152311504152015324C15041500000028B52FFD201081000001CA9A3B0000000001000000000000001500151215242C1506151015061506000028B52FFD200949000002000000060101030615041935000610191803676170150C1606166E1692012654260800191C16541546160000001502192C4804726F6F74150200150425021803676170001606191C191C26E6011C15041935000610191803676170150C1606166E169201265426080016D001151400166E16062608169201140000191C180C4152524F573A736368656D6118AC012F2F2F2F2F336741414141454141414138762F2F2F78514141414145414145414141414B414173414341414B414151412B502F2F2F77774141414149414167414141414541414541414141454141414137502F2F2F7A674141414167414141414741414141414543414141514142494142414151414245414341414141417741414141414150542F2F2F3941414141414151414141416741435141454141674141774141414764686341413D00184E506F6C6172732028707974686F6E292076657273696F6E20322E322E3020286275696C64203038623238313463653633383663306566653066656135313239313233353366343261386237623629191C1C0000006401000050415231');
CREATE TABLE report_fields (
	report_id INTEGER NOT NULL, 
	identifier TEXT NOT NULL, 
	vessel_key_hash TEXT, 
	name_key TEXT, 
	owner_key TEXT, 
	registry_id TEXT, 
	name TEXT, 
	imo TEXT, 
	flag TEXT, 
	call_sign TEXT, 
	mmsi TEXT, 
	registration TEXT, 
	external_marking TEXT, 
	port TEXT, 
	vessel_type TEXT, 
	gear TEXT, 
	length_m DOUBLE, 
	gross_tonnage DOUBLE, 
	engine_power_kw DOUBLE, 
	year_built INTEGER, 
	owner TEXT, 
	operator TEXT, 
	previous_names TEXT, 
	previous_flags TEXT, 
	status TEXT, 
	authorizations TEXT, 
	listings TEXT, 
	extras TEXT, 
	schemes TEXT, 
	units TEXT, 
	data_completeness_score DOUBLE NOT NULL, 
	PRIMARY KEY (report_id)
);
INSERT INTO "report_fields" VALUES(1000000001,'registry_id:H101','c85371122033b7fb','MORNINGSTAR',NULL,'H-101','Morning Star','1000019','ISL','TFAA',NULL,NULL,NULL,NULL,NULL,NULL,29.87,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"length_m":"ft"}',0.5);
INSERT INTO "report_fields" VALUES(1000000002,'registry_id:H102','a9a005a1ffe4ff17','SEASWALLOW',NULL,'H-102','Sea Swallow',NULL,'ISL','TFAB',NULL,NULL,NULL,NULL,NULL,NULL,12.497,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"length_m":"ft"}',0.4);
INSERT INTO "report_fields" VALUES(1000000003,'registry_id:H107','04ef9dce89bffb5a','NORTHERNLIGHT',NULL,'H-107','Northern Light','1000021','ISL','TFAC',NULL,NULL,NULL,NULL,NULL,NULL,36.576,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"length_m":"ft"}',0.5);
CREATE TABLE report_former_names (
	report_id INTEGER NOT NULL, 
	name_key TEXT NOT NULL, 
	PRIMARY KEY (report_id, name_key)
)
 WITHOUT ROWID

;
CREATE TABLE report_keys (
	first_report_id INTEGER NOT NULL, 
	frame BLOB NOT NULL, 
	PRIMARY KEY (first_report_id)
);
INSERT INTO "report_keys" VALUES(1000000001,X'504152311504153015424C15061500000028B52FFD2018C100000400000048313031040000004831303204000000483130371500151415262C1506151015061506000028B52FFD200A51000002000000060102032400150C193500061019180B72656769737472795F6964150C160616800116A401266426085C161800001504152C153E4C15041500000028B52FFD2016B10000070000003130303030313907000000313030303032311500151215242C1506151015061506000028B52FFD2009490000020000000305010302150C1935000610191803696D6F150C1606167A169E0126D40226FC015C161C000015041548153E4C15061500000028B52FFD2024B50000700800000049534C7C5446414142430200C0881B25091500151415262C1506151015061506000028B52FFD200A51000002000000060102032400150C1935000610191811627920666C61672B63616C6C5F7369676E150C160616980116A00126B40426DC035C1630000015041578154E4C15061500000028B52FFD203CF50000B01000000072656769737472795F69643A483130313237020020112E994C1500151415262C1506151015061506000028B52FFD200A51000002000000060102032400150C19350006101918036B6579150C160616C80116B00126C40626DC055C166000001504153015424C15061500000028B52FFD2018C1000001CA9A3B0000000002CA9A3B0000000003CA9A3B000000001500151415262C1506151015061506000028B52FFD200A51000002000000060102032400150419350006101918097265706F72745F6964150C160616800116A40126AC0826D007001500153C154E2C1506150015061506000028B52FFD201EF10000020000000601000000000000E03F9A9999999999D93F000000000000E03F150A1925000619180C636F6D706C6574656E657373150C1606165E167026BC09001500150E15202C1506150015061506000028B52FFD20073900000200000006010015001925000619180B6861735F70726F626C656D150C16061630164226EE0A001500156C157E2C1506150015061506000028B52FFD2036B101000200000006013C3E0736C6C961E279AA401A807157B5C4743B1317FD27083BA2772863B53C12C30D1CFC373D59B0A359862CAB27D3BB150E1925000619180468617368150C1606168E0116A00126F00B0015041508151A4C15021500000028B52FFD2004210000010000001500151015222C1506151015061506000028B52FFD20084100000200000006010003150219350006101918096C61796F75745F6964150C16061654167826FA0D26C60D00191C1664154816000000191C16D402154616000000191C16B404154816000000191C16C406154816000000191C16AC08154816000000191C16BC09157016000000191C16EE0A154216000000191C16F00B15A00116000000191C16FA0D154416000000150219AC4804726F6F74151200150C2502180B72656769737472795F696425004C1C000000150C25021803696D6F25004C1C000000150C25021811627920666C61672B63616C6C5F7369676E25004C1C000000150C250218036B657925004C1C0000001504250218097265706F72745F696400150A2502180C636F6D706C6574656E6573730015002502180B6861735F70726F626C656D00150E15201502180468617368001502250218096C61796F75745F6964001606191C199C2688021C150C193500061019180B72656769737472795F6964150C160616800116A401266426085C1618000016820F15140026F2031C150C1935000610191803696D6F150C1606167A169E0126D40226FC015C161C000016960F15160026D4051C150C1935000610191811627920666C61672B63616C6C5F7369676E150C160616980116A00126B40426DC035C1630000016AC0F15160026F4071C150C19350006101918036B6579150C160616C80116B00126C40626DC055C1660000016C20F15160026D0091C150419350006101918097265706F72745F6964150C160616800116A40126AC0826D0070016D80F15160026AC0A1C150A1925000619180C636F6D706C6574656E657373150C1606165E167026BC090016EE0F15160026B00B1C15001925000619180B6861735F70726F626C656D150C16061630164226EE0A0016841015160026900D1C150E1925000619180468617368150C1606168E0116A00126F00B00169A1015180026F20E1C150219350006101918096C61796F75745F6964150C16061654167826FA0D26C60D0016B21015160016CA081606260816800A140000191C180C4152524F573A736368656D6118D8052F2F2F2F2F786743414141454141414138762F2F2F78514141414145414145414141414B414173414341414B414151412B502F2F2F77774141414149414167414141414541416B414141436F415141416741454141456742414141674151414134414141414B5141414142304141414150414141414151414141426F2F762F2F4941414141424141414141494141414141514941414141414141416F2F2F2F2F49414141414145414141414A41414141624746356233563058326C6B414141416E50372F2F79514141414151414141414341414141414543414141414141414139762F2F2F344141414141414141594143414145414151414141426F59584E6F41414141414E442B2F2F3859414141414541414141416741414141424267414141414141414E442B2F2F384C414141416147467A5833427962324A735A5730412F50372F2F7941414141415141414141434141414141454441414141414141412B762F2F2F77494142674147414151414441414141474E76625842735A58526C626D567A63774141414141302F2F2F2F4B4141414142414141414149414141414151494141414141414144302F2F2F2F51414141414145414141414941416B414241414941416B41414142795A584276636E526661575141414142772F2F2F2F474141414142414141414149414141414152514141414141414142772F2F2F2F417741414147746C655143552F2F2F2F474141414142414141414149414141414152514141414141414143552F2F2F2F4551414141474A3549475A7359576372593246736246397A615764754141414179502F2F2F78674141414151414141414341414141414555414141414141414179502F2F2F774D41414142706257384137502F2F2F797741414141674141414147414141414145554141415141424941424141514142454143414141414177414141414141507A2F2F2F3845414151414377414141484A6C5A326C7A64484A3558326C6B41413D3D00184E506F6C6172732028707974686F6E292076657273696F6E20322E322E3020286275696C64203038623238313463653633383663306566653066656135313239313233353366343261386237623629199C1C00001C00001C00001C00001C00001C00001C00001C00001C000000B905000050415231');
CREATE TABLE report_problems (
	report_id INTEGER NOT NULL, 
	field TEXT NOT NULL, 
	value TEXT, 
	reason TEXT NOT NULL, 
	PRIMARY KEY (report_id, field)
);
CREATE TABLE report_spans (
	report_id INTEGER NOT NULL, 
	since INTEGER NOT NULL, 
	until INTEGER, 
	vessel_id INTEGER, 
	successor_id INTEGER, 
	PRIMARY KEY (report_id, since)
)
 WITHOUT ROWID

;
INSERT INTO "report_spans" VALUES(1000000001,20250301000001,NULL,1000000001,NULL);
INSERT INTO "report_spans" VALUES(1000000002,20250301000001,NULL,1000000002,NULL);
INSERT INTO "report_spans" VALUES(1000000003,20250301000001,NULL,1000000003,NULL);
CREATE TABLE reports (
	report_id INTEGER NOT NULL, 
	layout_id INTEGER NOT NULL, 
	record_id INTEGER NOT NULL, 
	row_number INTEGER NOT NULL, 
	data_hash TEXT NOT NULL, 
	cells TEXT NOT NULL, 
	PRIMARY KEY (report_id)
);
INSERT INTO "reports" VALUES(1000000001,1,1,2,'e0fc3a4c21a3b075','["H-101","Morning Star","1000019","Iceland","TFAA","98","9"]');
INSERT INTO "reports" VALUES(1000000002,1,1,3,'cc20b484b23a4b67','["H-102","Sea Swallow",null,"Iceland","TFAB","41","3"]');
INSERT INTO "reports" VALUES(1000000003,1,1,4,'e5361aeb1f6912aa','["H-107","Northern Light","1000021","Iceland","TFAC","120","14"]');
CREATE TABLE retired_vessel_ids (
	vessel_id INTEGER NOT NULL, 
	report_id INTEGER NOT NULL, 
	alias_of INTEGER, 
	PRIMARY KEY (vessel_id)
);
CREATE TABLE run_attempts (
	attempt_id INTEGER NOT NULL, 
	source TEXT NOT NULL, 
	attempted_at DATETIME NOT NULL, 
	status TEXT NOT NULL, 
	file_name TEXT, 
	batch_id INTEGER, 
	message TEXT NOT NULL, 
	PRIMARY KEY (attempt_id)
);
INSERT INTO "run_attempts" VALUES(1,'harbour','2027-01-02 10:30:03.484428','imported','harbour_2025-03-01.csv',1,'data date 2025-03-01 (file name)');
CREATE TABLE source_files (
	source_id INTEGER NOT NULL, 
	file_hash TEXT NOT NULL, 
	content BLOB, 
	PRIMARY KEY (source_id, file_hash), 
	FOREIGN KEY(source_id) REFERENCES original_sources_vessels (source_id)
);
INSERT INTO "source_files" VALUES(1,'a7add8cfb74daf52af230d6dfcafc4978d0d25474157a1578613314a2aa01aca',X'28B52FFD20B9550400B2881D1F5085AA0D001022C9A6A0A7C991F15A6B0D5286DF49F3A1DDF98822331F313547A24F44DF28F2A64541D88EA7E71AE205C23539F3AA31B69584CBD211E506E5CBE228CEE865BC78AE6866A6DEED937035D5AE45D7D4C1E1A8D83517BC4600A7B79AA1F7A20290B16DBE96394F44CF1960DF1ADF36260600C0B12BCC025781142B055533C34A1C');
CREATE TABLE source_layouts (
	layout_id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	headers JSON NOT NULL, 
	date_order TEXT, 
	decimal_mark TEXT NOT NULL, 
	bindings JSON NOT NULL, 
	unsupplied JSON NOT NULL, 
	PRIMARY KEY (layout_id), 
	FOREIGN KEY(source_id) REFERENCES original_sources_vessels (source_id)
);
INSERT INTO "source_layouts" VALUES(1,1,'["Boat no", "Boat name", "IMO", "Flag", "Call sign", "Length (ft)", "Crew"]',NULL,'.','{"registry_id": ["Boat no"], "name": ["Boat name"], "imo": ["IMO"], "flag": ["Flag"], "call_sign": ["Call sign"], "length_m": ["Length (ft)"]}','[]');
CREATE TABLE source_records (
	record_id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	lineage_id INTEGER NOT NULL, 
	layout_id INTEGER NOT NULL, 
	file_hash TEXT NOT NULL, 
	data_date DATE NOT NULL, 
	date_basis TEXT NOT NULL, 
	moment INTEGER NOT NULL, 
	label TEXT, 
	is_partial BOOLEAN NOT NULL, 
	rows_read INTEGER NOT NULL, 
	not_vessels INTEGER NOT NULL, 
	withdrawn_at DATETIME, 
	PRIMARY KEY (record_id), 
	UNIQUE (source_id, moment), 
	UNIQUE (source_id, data_date, file_hash), 
	FOREIGN KEY(source_id) REFERENCES original_sources_vessels (source_id), 
	FOREIGN KEY(lineage_id) REFERENCES data_lineage (lineage_id), 
	FOREIGN KEY(layout_id) REFERENCES source_layouts (layout_id)
);
INSERT INTO "source_records" VALUES(1,1,1,1,'a7add8cfb74daf52af230d6dfcafc4978d0d25474157a1578613314a2aa01aca','2025-03-01','file name',20250301000001,NULL,0,3,0,NULL);
CREATE TABLE vessel_changes (
	change_id INTEGER NOT NULL, 
	retraction_id INTEGER, 
	batch_id INTEGER NOT NULL, 
	vessel_id INTEGER NOT NULL, 
	change_type TEXT NOT NULL, 
	changed_fields TEXT NOT NULL, 
	previous_report_id INTEGER, 
	current_report_id INTEGER, 
	related_vessel_id INTEGER, 
	is_returning BOOLEAN NOT NULL, 
	is_weak BOOLEAN NOT NULL, 
	risk_score DOUBLE NOT NULL, 
	risk_reasons TEXT NOT NULL, 
	PRIMARY KEY (change_id)
);
CREATE INDEX ix_report_fields_call_sign ON report_fields (call_sign) WHERE call_sign IS NOT NULL;
CREATE INDEX ix_report_fields_imo ON report_fields (imo) WHERE imo IS NOT NULL;
CREATE INDEX ix_report_fields_name_key ON report_fields (name_key) WHERE name_key IS NOT NULL;
CREATE INDEX ix_report_fields_mmsi ON report_fields (mmsi) WHERE mmsi IS NOT NULL;
CREATE INDEX ix_report_fields_owner_key ON report_fields (owner_key) WHERE owner_key IS NOT NULL;
CREATE INDEX ix_report_former_names_name_key ON report_former_names (name_key);
CREATE INDEX ix_report_spans_vessel_id ON report_spans (vessel_id) WHERE vessel_id IS NOT NULL;
CREATE INDEX ix_vessel_changes_retraction_id ON vessel_changes (retraction_id) WHERE retraction_id IS NOT NULL;
CREATE INDEX ix_vessel_changes_vessel_id ON vessel_changes (vessel_id);
CREATE INDEX ix_vessel_changes_batch_id ON vessel_changes (batch_id);
CREATE INDEX ix_run_attempts_source ON run_attempts (source, attempt_id);
CREATE INDEX ix_alerts_waiting ON alerts (alert_id) WHERE delivered_at IS NULL;
CREATE INDEX ix_batch_summaries_source_id ON batch_summaries (source_id);
CREATE VIEW source_data_versions AS 
            SELECT r.source_id, r.record_id AS version_id,
                coalesce(r.label, r.data_date) AS version_identifier,
                r.data_date AS version_date, r.date_basis, r.file_hash, r.lineage_id,
                r.rows_read - r.not_vessels AS record_count,
                coalesce(b.is_current, false) AS is_current,
                b.batch_id IS NULL AND r.withdrawn_at IS NULL AS is_repeat,
                r.withdrawn_at IS NOT NULL AS is_withdrawn
            FROM source_records r
            LEFT JOIN batch_summaries b ON b.batch_id = r.record_id;
CREATE VIEW intelligence_import_batches AS 
            SELECT r.record_id AS batch_id, r.source_id, s.name AS rfmo_shortname,
                l.received_at AS import_date, r.data_date, r.moment, r.label, b.previous_batch_id,
                r.lineage_id, l.file_name, r.file_hash,
                r.rows_read AS raw_records_count,
                b.reports - b.rejected AS intelligence_extracted_count,
                b.rejected AS rejected_count, r.not_vessels AS not_vessels_count,
                b.vessels AS vessel_count, b.new AS new_count, b.updated AS updated_count,
                b.removed AS removed_count, b.unchanged AS unchanged_count,
                b.raw_changed AS raw_changed_count, b.high_risk AS high_risk_count,
                b.problems AS problem_count, b.completeness,
                b.notices AS notices,
                NOT r.is_partial AS is_full_refresh, r.is_partial AS is_incremental,
                coalesce(b.is_current, false) AS is_current,
                r.withdrawn_at IS NOT NULL AS is_withdrawn
            FROM source_records r
            JOIN original_sources_vessels s ON s.source_id = r.source_id
            JOIN data_lineage l ON l.lineage_id = r.lineage_id
            LEFT JOIN batch_summaries b ON b.batch_id = r.record_id
            WHERE b.batch_id IS NOT NULL OR r.withdrawn_at IS NOT NULL;
CREATE VIEW intelligence_reports AS 
            SELECT r.report_id, y.source_id,
                coalesce(seen.record_id, r.record_id) AS import_batch_id,
                came.lineage_id, r.row_number, p.vessel_id,
                (SELECT json_group_object(h.value, json_extract(r.cells, '$[' || h.key || ']')) FROM json_each(y.headers) h) AS raw_vessel_data,
                r.data_hash, f.vessel_key_hash,
                began.data_date AS valid_from, ended.data_date AS valid_to,
                p.report_id IS NULL OR p.until IS NOT NULL AS is_archived,
                p.successor_id AS superseded_by_report_id, f.report_id IS NULL AS is_rejected
            FROM reports r
            JOIN source_layouts y ON y.layout_id = r.layout_id
            LEFT JOIN source_records came ON came.record_id = r.record_id
            LEFT JOIN report_fields f ON f.report_id = r.report_id
            LEFT JOIN report_spans p ON p.report_id = r.report_id AND p.since = (SELECT max(x.since) FROM report_spans x WHERE x.report_id = r.report_id)
            LEFT JOIN source_records seen ON seen.source_id = y.source_id AND seen.moment = (SELECT min(x.since) FROM report_spans x WHERE x.report_id = r.report_id)
            LEFT JOIN source_records began ON began.source_id = y.source_id AND began.moment = p.since
            LEFT JOIN source_records ended ON ended.source_id = y.source_id AND ended.moment = p.until;
CREATE VIEW current_intelligence_reports AS SELECT * FROM intelligence_reports WHERE NOT is_archived;
CREATE VIEW vessel_intelligence AS 
            SELECT f.report_id, f.report_id / 1000000000 AS source_id, f.registry_id AS registry_id, f.name AS name, f.imo AS imo, f.flag AS flag, f.call_sign AS call_sign, f.mmsi AS mmsi, f.registration AS registration, f.external_marking AS external_marking, f.port AS port, f.vessel_type AS vessel_type, f.gear AS gear, f.length_m AS length_m, f.gross_tonnage AS gross_tonnage, f.engine_power_kw AS engine_power_kw, f.year_built AS year_built, f.owner AS owner, f.operator AS operator, f.previous_names AS previous_names, f.previous_flags AS previous_flags, f.status AS status, f.authorizations AS authorizations, f.listings AS listings, f.extras AS extras, f.schemes AS schemes, f.units AS units, f.data_completeness_score, f.vessel_key_hash, f.name_key, f.owner_key FROM report_fields f;
CREATE VIEW vessel_history AS 
            SELECT s.source_id, s.name AS source, s.category, s.origin,
                p.vessel_id, f.report_id, f.identifier, p.since, p.until,
                began.data_date AS valid_from, ended.data_date AS valid_to,
                p.until IS NULL AS is_current,
                p.until IS NULL AND (coalesce(f.status, '') <> 'withdrawn' AND ((f.authorizations IS NULL AND f.listings IS NULL) OR EXISTS (SELECT 1 FROM json_each(f.authorizations) period WHERE (
        SELECT c.data_date FROM batch_summaries b
        JOIN source_records c ON c.record_id = b.batch_id
        WHERE b.source_id = s.source_id AND b.is_current) BETWEEN coalesce(json_extract(period.value, '$.from'), '0001-01-01') AND coalesce(json_extract(period.value, '$.to'), '9999-12-31')) OR EXISTS (SELECT 1 FROM json_each(f.listings) period WHERE (
        SELECT c.data_date FROM batch_summaries b
        JOIN source_records c ON c.record_id = b.batch_id
        WHERE b.source_id = s.source_id AND b.is_current) BETWEEN coalesce(json_extract(period.value, '$.from'), '0001-01-01') AND coalesce(json_extract(period.value, '$.to'), '9999-12-31')))) AS in_force,
                l.file_name, r.row_number, r.layout_id, f.registry_id AS registry_id, f.name AS name, f.imo AS imo, f.flag AS flag, f.call_sign AS call_sign, f.mmsi AS mmsi, f.registration AS registration, f.external_marking AS external_marking, f.port AS port, f.vessel_type AS vessel_type, f.gear AS gear, f.length_m AS length_m, f.gross_tonnage AS gross_tonnage, f.engine_power_kw AS engine_power_kw, f.year_built AS year_built, f.owner AS owner, f.operator AS operator, f.previous_names AS previous_names, f.previous_flags AS previous_flags, f.status AS status, f.authorizations AS authorizations, f.listings AS listings, f.extras AS extras, f.schemes AS schemes, f.units AS units, f.data_completeness_score, f.vessel_key_hash, f.name_key, f.owner_key
            FROM report_fields f
            JOIN report_spans p ON p.report_id = f.report_id
            LEFT JOIN original_sources_vessels s ON s.source_id = f.report_id / 1000000000
            LEFT JOIN source_records began ON began.source_id = f.report_id / 1000000000 AND began.moment = p.since
            LEFT JOIN source_records ended ON ended.source_id = f.report_id / 1000000000 AND ended.moment = p.until
            LEFT JOIN reports r ON r.report_id = f.report_id
            LEFT JOIN source_records came ON came.record_id = r.record_id
            LEFT JOIN data_lineage l ON l.lineage_id = came.lineage_id;
CREATE VIEW vessel_id_mappings AS 
            SELECT DISTINCT f.report_id / 1000000000 AS source_id, 'vessel' AS entity_type,
                f.identifier AS external_id, p.vessel_id
            FROM report_fields f JOIN report_spans p ON p.report_id = f.report_id;
CREATE VIEW intelligence_change_log AS 
            SELECT c.change_id, r.source_id, s.name AS source, r.data_date AS as_of, r.moment,
                c.batch_id AS current_batch_id, b.previous_batch_id,
                c.vessel_id, f.identifier AS vessel_identifier, f.name, f.imo, f.flag,
                c.change_type, c.changed_fields AS changed_fields,
                CASE WHEN c.change_type <> 'NEW' THEN (
            SELECT (SELECT json_group_object(h.value, json_extract(x.cells, '$[' || h.key || ']')) FROM json_each(y.headers) h)
            FROM reports x JOIN source_layouts y ON y.layout_id = x.layout_id
            WHERE x.report_id = c.previous_report_id) END
                    AS previous_data,
                (
            SELECT (SELECT json_group_object(h.value, json_extract(x.cells, '$[' || h.key || ']')) FROM json_each(y.headers) h)
            FROM reports x JOIN source_layouts y ON y.layout_id = x.layout_id
            WHERE x.report_id = c.current_report_id) AS current_data,
                c.previous_report_id, c.current_report_id,
                c.related_vessel_id, c.is_returning, c.is_weak,
                c.risk_score, c.risk_reasons AS risk_reasons
            FROM vessel_changes c
            JOIN source_records r ON r.record_id = c.batch_id
            JOIN original_sources_vessels s ON s.source_id = r.source_id
            LEFT JOIN batch_summaries b ON b.batch_id = c.batch_id
            LEFT JOIN report_fields f
                ON f.report_id = coalesce(c.current_report_id, c.previous_report_id)
            WHERE c.retraction_id IS NULL;
CREATE VIEW current_identities AS 
            SELECT o.vessel_key_hash, o.imo, f.name, o.flag, s.source_id, s.name AS source,
                s.origin, (
        SELECT q.vessel_id FROM report_spans q
        WHERE q.report_id = f.report_id AND q.until IS NULL) AS vessel_id,
                (coalesce(f.status, '') <> 'withdrawn' AND ((f.authorizations IS NULL AND f.listings IS NULL) OR EXISTS (SELECT 1 FROM json_each(f.authorizations) period WHERE (
        SELECT c.data_date FROM batch_summaries b
        JOIN source_records c ON c.record_id = b.batch_id
        WHERE b.source_id = s.source_id AND b.is_current) BETWEEN coalesce(json_extract(period.value, '$.from'), '0001-01-01') AND coalesce(json_extract(period.value, '$.to'), '9999-12-31')) OR EXISTS (SELECT 1 FROM json_each(f.listings) period WHERE (
        SELECT c.data_date FROM batch_summaries b
        JOIN source_records c ON c.record_id = b.batch_id
        WHERE b.source_id = s.source_id AND b.is_current) BETWEEN coalesce(json_extract(period.value, '$.from'), '0001-01-01') AND coalesce(json_extract(period.value, '$.to'), '9999-12-31')))) AS in_force, o.name_key
            FROM report_fields o
            JOIN report_fields f ON f.report_id = o.report_id
                OR f.call_sign = o.call_sign AND f.name_key = o.name_key AND f.flag = o.flag AND f.vessel_key_hash <> o.vessel_key_hash
            LEFT JOIN original_sources_vessels s ON s.source_id = f.report_id / 1000000000
            WHERE o.vessel_key_hash IS NOT NULL AND (
        SELECT q.vessel_id FROM report_spans q
        WHERE q.report_id = o.report_id AND q.until IS NULL) IS NOT NULL AND CASE WHEN o.imo IS NULL THEN (
        SELECT count(DISTINCT x.imo) FROM report_fields x
        WHERE x.call_sign = o.call_sign AND x.name_key = o.name_key AND x.flag = o.flag AND (
        SELECT q.vessel_id FROM report_spans q
        WHERE q.report_id = x.report_id AND q.until IS NULL) IS NOT NULL) <> 1 ELSE true END AND CASE
                WHEN f.report_id = o.report_id THEN true
                WHEN f.imo IS NULL THEN (
        SELECT q.vessel_id FROM report_spans q
        WHERE q.report_id = f.report_id AND q.until IS NULL) IS NOT NULL
                    AND (
        SELECT count(DISTINCT x.imo) FROM report_fields x
        WHERE x.call_sign = f.call_sign AND x.name_key = f.name_key AND x.flag = f.flag AND (
        SELECT q.vessel_id FROM report_spans q
        WHERE q.report_id = x.report_id AND q.until IS NULL) IS NOT NULL) = 1
                END;
CREATE VIEW vessel_identity_confirmations AS 
            SELECT vessel_key_hash, imo, min(name) AS vessel_name, flag,
                count(DISTINCT origin) AS confirmation_count,
                count(DISTINCT CASE WHEN in_force THEN origin END) AS in_force_count,
                json_group_array(DISTINCT source_id) AS confirming_sources,
                json_group_array(DISTINCT source) AS confirming_source_names,
                CAST(CASE WHEN count(DISTINCT origin) < 10 THEN count(DISTINCT origin) ELSE 10 END
                    AS double precision) / 10 AS confidence_score,
                name_key
            FROM current_identities GROUP BY vessel_key_hash, imo, name_key, flag;
CREATE VIEW source_overlap_analysis AS 
            WITH reported AS (SELECT DISTINCT vessel_key_hash, source FROM current_identities)
            SELECT a.source AS source_1, b.source AS source_2, count(*) AS shared_vessels
            FROM reported a
            JOIN reported b ON b.vessel_key_hash = a.vessel_key_hash AND a.source < b.source
            GROUP BY a.source, b.source;
DELETE FROM "sqlite_sequence";
COMMIT;

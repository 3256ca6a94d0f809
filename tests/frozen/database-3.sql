BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('3');
CREATE TABLE analyses (
	id TEXT NOT NULL, 
	visitor TEXT NOT NULL, 
	title TEXT NOT NULL, 
	spec TEXT NOT NULL, 
	record TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	updated FLOAT NOT NULL, review JSON, source TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "analyses" VALUES('aaaaaaaaaaaaaaaa','74ae46e235fcf973470a5e9bf4628d6c272bf21fd6c05d0e9f734839faded159','Mine','hex:size=3,swap=on','[Format "1"]
[Game "hex:size=3,swap=on"]

1. a1 {Fine.}
',1,1.79871814423988652231e+09,'null',NULL);
CREATE TABLE charges (
	kind TEXT NOT NULL, 
	id TEXT NOT NULL, 
	visitor TEXT NOT NULL, 
	address TEXT NOT NULL, 
	site TEXT NOT NULL, 
	amount INTEGER NOT NULL, 
	made FLOAT NOT NULL, 
	PRIMARY KEY (kind, id)
);
INSERT INTO "charges" VALUES('games','cabe9f11d660dce5','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','2001:db8::/64','2001:db8::/48',1,1.79871814412654948238e+09);
INSERT INTO "charges" VALUES('analyses','aaaaaaaaaaaaaaaa','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','2001:db8::/64','2001:db8::/48',8192,1.79871814423864245409e+09);
INSERT INTO "charges" VALUES('moves','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','2001:db8::/64','2001:db8::/48',1,1.79871814425936460499e+09);
CREATE TABLE games (
	id TEXT NOT NULL, 
	spec TEXT NOT NULL, 
	start JSON NOT NULL, 
	steps JSON NOT NULL, 
	opponent TEXT NOT NULL, 
	names JSON NOT NULL, 
	tokens JSON NOT NULL, 
	revision INTEGER NOT NULL, 
	rewound INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	created FLOAT NOT NULL, 
	updated FLOAT NOT NULL, 
	engine JSON, 
	invitation JSON, 
	clock JSON, 
	offer JSON, 
	ending JSON, 
	mover INTEGER, 
	rematch TEXT, news JSON, deadline FLOAT, position TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES('cabe9f11d660dce5','hex:size=3,swap=on','{"setup": null, "to_move": null}','["a1", "b1"]','friend','["", "Bob <b>"]','["first-token", "second-token"]',4,0,'Black to move.',1.7987181441182165146e+09,1.79871814419858980184e+09,'null','{"player":1,"secret":"sample-invitation","is_taken":true}','null','null','null',0,NULL,'null',NULL,'');
CREATE TABLE heirs (
	visitor TEXT NOT NULL, 
	heir TEXT NOT NULL, 
	PRIMARY KEY (visitor)
);
INSERT INTO "heirs" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','74ae46e235fcf973470a5e9bf4628d6c272bf21fd6c05d0e9f734839faded159');
CREATE TABLE seats (
	visitor TEXT NOT NULL, 
	game TEXT NOT NULL, 
	player INTEGER NOT NULL, 
	PRIMARY KEY (visitor, game, player)
);
INSERT INTO "seats" VALUES('74ae46e235fcf973470a5e9bf4628d6c272bf21fd6c05d0e9f734839faded159','cabe9f11d660dce5',0);
INSERT INTO "seats" VALUES('698007bfad13244d77a9118f644292cbbcee30aab219d0c3d90b58309143df51','cabe9f11d660dce5',1);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('owner','sample-owner-key-not-secret');
CREATE INDEX seats_by_game ON seats (game);
CREATE INDEX analyses_by_visitor ON analyses (visitor);
CREATE INDEX games_by_deadline ON games (deadline);
CREATE INDEX games_by_position ON games (position);
CREATE INDEX charges_by_visitor ON charges (kind, visitor, made, amount);
CREATE INDEX charges_by_address ON charges (kind, address, made, amount);
CREATE INDEX charges_by_site ON charges (kind, site, amount);
CREATE TRIGGER games_refund AFTER DELETE ON games BEGIN DELETE FROM charges WHERE kind = 'games' AND id = old.id; END;
CREATE TRIGGER analyses_refund AFTER DELETE ON analyses BEGIN DELETE FROM charges WHERE kind = 'analyses' AND id = old.id; END;
CREATE INDEX heirs_by_heir ON heirs (heir);
CREATE INDEX games_unplayed ON games (updated) WHERE steps = '[]';
COMMIT;

BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE analyses (
	id TEXT NOT NULL, 
	visitor TEXT NOT NULL, 
	title TEXT NOT NULL, 
	spec TEXT NOT NULL, 
	record TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	updated FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "analyses" VALUES('aaaaaaaaaaaaaaaa','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','Mine','hex:size=11,swap=on','[Format "1"]
[Game "hex:size=11,swap=on"]

1. a1 {Fine.} (1. b1)
',1,1.79819859074386525152e+09);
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
	rematch TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES('5aa72be18c3600e0','hex:size=3,swap=on','{"setup": null, "to_move": null}','["b2", "swap"]','friend','["", "Bob <b>"]','["first-token", "second-token"]',5,0,'White to move.',1.79819858798185300829e+09,1.798198590636026144e+09,'null','null','{"initial": 60.0, "increment": 5.0, "left": [59.97086763381958, 60.0], "since": 1798198590.6360261}','{"kind": "draw", "player": 0, "revision": 5}','null',0,NULL);
CREATE TABLE seats (
	visitor TEXT NOT NULL, 
	game TEXT NOT NULL, 
	player INTEGER NOT NULL, 
	PRIMARY KEY (visitor, game, player)
);
INSERT INTO "seats" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','5aa72be18c3600e0',0);
INSERT INTO "seats" VALUES('698007bfad13244d77a9118f644292cbbcee30aab219d0c3d90b58309143df51','5aa72be18c3600e0',1);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('owner','sample-owner-key-not-secret');
CREATE INDEX games_in_play ON games (opponent, mover, spec);
CREATE INDEX seats_by_game ON seats (game);
CREATE INDEX analyses_by_visitor ON analyses (visitor);
COMMIT;

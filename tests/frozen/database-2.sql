BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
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
INSERT INTO "analyses" VALUES('aaaaaaaaaaaaaaaa','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','Mine','hex:size=3,swap=on','[Format "1"]
[Game "hex:size=3,swap=on"]
[Date "2026-12-26"]
[Player1 "Player 1"]
[Player2 "Bob <b>"]
[Result "1-0"]
[Termination "resignation"]

1. a1 2. b1 3. c1
',1,1.79830311516446661943e+09,'{"steps": ["a1", "b1", "c1"], "standings": [{"turns": 0, "value": 0.0, "proven": true}, {"turns": 1, "value": 0.0, "proven": true}, {"turns": 2, "value": 1.0, "proven": true}, {"turns": 3, "value": 1.0, "proven": true}], "mistakes": [{"turn": 2, "player": 1, "played": ["b1"], "better": ["b2"], "value": 0.0, "better_value": 1.0, "proven": true}], "is_done": true}','2b9ccfbcb36a7bee:c964a4ecf439eef4283d0f966418be7ade798ccb48ac7c6174fe2b8fbfbcfc4f');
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
INSERT INTO "games" VALUES('d12ea79d8b155158','hex:size=3,swap=on','{"setup": null, "to_move": null}','["a1"]','friend','["", "Bob <b>"]','["first-token", "second-token"]',5,0,'White to move.',1.79830311388559985165e+09,1.7983031140202224255e+09,'null','{"player":1,"secret":"sample-invitation","is_taken":true}','{"initial": 259200.0, "increment": 0.0, "left": [259200.0, 259200.0], "since": null, "is_per_move": true, "earlier": [[259200.0, 259200.0]]}','null','null',1,NULL,'{"kind": "declined", "player": 1, "offer": "draw"}',NULL,'');
INSERT INTO "games" VALUES('2b9ccfbcb36a7bee','hex:size=3,swap=on','{"setup": null, "to_move": null}','["a1", "b1", "c1"]','friend','["", "Bob <b>"]','["first-token", "second-token"]',6,0,'Black wins by resignation.',1.7983031140290141105e+09,1.79830311410070776932e+09,'null','{"player":1,"secret":"sample-invitation","is_taken":true}','{"initial": 60.0, "increment": 5.0, "left": [64.98994135856628, 59.98854446411133], "since": null, "is_per_move": false, "earlier": [[60.0, 60.0], [60.0, 60.0], [60.0, 60.0]]}','null','{"player": 0, "reason": "resignation"}',NULL,NULL,'null',NULL,'');
CREATE TABLE seats (
	visitor TEXT NOT NULL, 
	game TEXT NOT NULL, 
	player INTEGER NOT NULL, 
	PRIMARY KEY (visitor, game, player)
);
INSERT INTO "seats" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','d12ea79d8b155158',0);
INSERT INTO "seats" VALUES('698007bfad13244d77a9118f644292cbbcee30aab219d0c3d90b58309143df51','d12ea79d8b155158',1);
INSERT INTO "seats" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','2b9ccfbcb36a7bee',0);
INSERT INTO "seats" VALUES('698007bfad13244d77a9118f644292cbbcee30aab219d0c3d90b58309143df51','2b9ccfbcb36a7bee',1);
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
COMMIT;

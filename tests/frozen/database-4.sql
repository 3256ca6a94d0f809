BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('4');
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
INSERT INTO "charges" VALUES('games','5b615e5eea522414','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','unknown','unknown',1,1.79890878195520949366e+09);
INSERT INTO "charges" VALUES('listings','5b615e5eea522414','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','unknown','unknown',1,1.79890878195705676079e+09);
INSERT INTO "charges" VALUES('games','acf410f9988728b1','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','unknown','unknown',1,1.79890878196969389917e+09);
INSERT INTO "charges" VALUES('listings','acf410f9988728b1','unnamed at unknown','unknown','unknown',1,1798908781.99547);
INSERT INTO "charges" VALUES('games','f75d70c888b8f135','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','unknown','unknown',1,1.79890878200046229365e+09);
INSERT INTO "charges" VALUES('ticks','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','unknown','unknown',1,1.7989087820208055973e+09);
INSERT INTO "charges" VALUES('subscriptions','https://web.push.apple.com/sample','74ae46e235fcf973470a5e9bf4628d6c272bf21fd6c05d0e9f734839faded159','unknown','unknown',1,1.79890878202903866768e+09);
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
	rematch TEXT, news JSON, deadline FLOAT, position TEXT, listing TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES('5b615e5eea522414','hex:size=3,swap=on','{"setup": null, "to_move": null}','["b2"]','friend','["Ann", ""]','["IrJOwKaGadQ7SqLdWfPWYqbd", "30r7uopLk0ntcLZv_QGPZSup"]',1,0,'White to move.',1.79890878195108079909e+09,1.79890878195109128953e+09,'null','{"player": 1, "secret": "jx4kuVycRz6dDSN9", "is_taken": false}','null','null','null',1,NULL,'null',NULL,'','listed');
INSERT INTO "games" VALUES('acf410f9988728b1','hex:size=3,swap=on','{"setup": null, "to_move": null}','["a1"]','friend','["Ann", "Bob <b>"]','["HianaBx43J87Osv_TLVx3Cu7", "i_rTmseUttxeh_k_qsLNfMAE"]',5,0,'White to move.',1.79890878196906137467e+09,1.7989087819950470925e+09,'null','{"player": 1, "secret": "lv0KZLBPs1xJxpT7", "is_taken": true}','null','null','null',1,NULL,'null',NULL,'','listed');
INSERT INTO "games" VALUES('f75d70c888b8f135','hex:size=3,swap=on','{"setup": null, "to_move": null}','["a1"]','friend','["Ann", "Bob <b>"]','["pLdkRBEy_GUvpq9-t9zGRl-G", "_nV5yH97nRVQkCw7rwB_pm1w"]',4,0,'The game was called off, with no result.',1.79890878199984860421e+09,1.79890878201527285571e+09,'null','{"player": 1, "secret": "czMb-SjON2QjgacU", "is_taken": true}','null','null','{"player": null, "reason": "called off"}',NULL,NULL,'{"kind": "called off", "player": 0, "offer": null}',NULL,'',NULL);
CREATE TABLE heirs (
	visitor TEXT NOT NULL, 
	heir TEXT NOT NULL, 
	PRIMARY KEY (visitor)
);
CREATE TABLE seats (
	visitor TEXT NOT NULL, 
	game TEXT NOT NULL, 
	player INTEGER NOT NULL, alerts JSON, 
	PRIMARY KEY (visitor, game, player)
);
INSERT INTO "seats" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','5b615e5eea522414',0,NULL);
INSERT INTO "seats" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','acf410f9988728b1',0,NULL);
INSERT INTO "seats" VALUES('698007bfad13244d77a9118f644292cbbcee30aab219d0c3d90b58309143df51','acf410f9988728b1',1,'["turn 0 1"]');
INSERT INTO "seats" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','f75d70c888b8f135',0,NULL);
INSERT INTO "seats" VALUES('698007bfad13244d77a9118f644292cbbcee30aab219d0c3d90b58309143df51','f75d70c888b8f135',1,NULL);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('owner','sample-owner-key-not-secret');
CREATE TABLE subscriptions (
	endpoint TEXT NOT NULL, 
	visitor TEXT NOT NULL, 
	keys JSON NOT NULL, 
	made FLOAT NOT NULL, 
	PRIMARY KEY (endpoint)
);
INSERT INTO "subscriptions" VALUES('https://web.push.apple.com/sample','74ae46e235fcf973470a5e9bf4628d6c272bf21fd6c05d0e9f734839faded159','{"p256dh": "BABqC4Oc7KaAhLxTBzRvSMY9KIHyg0lORr-_xfRs6HA77BD7Wm4hcgeNOVg_6gz-DgMQwDH7zuS3s2OVvISoWTM", "auth": "3aPjPCRmUFToGyHWhncE9g"}',1.79890878202768611906e+09);
CREATE TABLE ticks (
	visitor TEXT NOT NULL, 
	game TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	PRIMARY KEY (visitor, game, kind, number)
);
INSERT INTO "ticks" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','hex','puzzles',0);
INSERT INTO "ticks" VALUES('3379f8b1330ef59cad7c74cb416a55de080c3de66f3676081b2896495ab49ed1','hex','puzzles',2);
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
CREATE INDEX games_listed ON games (created) WHERE listing = 'listed' AND mover IS NOT NULL;
CREATE INDEX subscriptions_by_visitor ON subscriptions (visitor);
CREATE TRIGGER listings_refund AFTER DELETE ON games BEGIN DELETE FROM charges WHERE kind = 'listings' AND id = old.id; END;
CREATE TRIGGER subscriptions_refund AFTER DELETE ON subscriptions BEGIN DELETE FROM charges WHERE kind = 'subscriptions' AND id = old.endpoint; END;
COMMIT;

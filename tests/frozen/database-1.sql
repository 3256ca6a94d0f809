BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE games (
	id TEXT NOT NULL, 
	spec TEXT NOT NULL, 
	steps JSON NOT NULL, 
	tokens JSON NOT NULL, 
	revision INTEGER NOT NULL, 
	engine_player INTEGER, 
	engine_level INTEGER, 
	created FLOAT NOT NULL, 
	updated FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES('frozen','hex:size=3,swap=on','["b2", "swap"]','["first", "second"]',2,1,3,1.0,2.0);
COMMIT;

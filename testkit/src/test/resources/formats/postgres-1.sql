-- A store in PostgreSQL, of schema version 1. It is never changed: a new version gets a new sample.
CREATE TABLE replicheck_store (version integer NOT NULL, term bigint NOT NULL, batch bigint NOT NULL);
CREATE TABLE replicheck_records (
  entity bigint PRIMARY KEY, line integer NOT NULL, epoch integer NOT NULL, sequence bigint NOT NULL, data bytea);
CREATE TABLE replicheck_directory (key bytea PRIMARY KEY, value bytea NOT NULL);
INSERT INTO replicheck_store VALUES (1, 3, 9);
INSERT INTO replicheck_records VALUES (7, 1, 2, 30, '\x010203'), (-8, 2, 5, 6, NULL);
INSERT INTO replicheck_directory VALUES ('row', '\x0405');

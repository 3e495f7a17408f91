-- A store in format 1, as pg_dump printed it. Never edit it: every later release must open it.
CREATE SCHEMA wherefore;
CREATE TABLE wherefore.commits (
    repository integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    "time" bigint NOT NULL,
    routine boolean NOT NULL,
    message text NOT NULL,
    message_words tsvector NOT NULL,
    change_words tsvector NOT NULL
)
PARTITION BY LIST (repository);
CREATE TABLE wherefore.commits_1 (
    repository integer CONSTRAINT commits_repository_not_null NOT NULL,
    id text CONSTRAINT commits_id_not_null NOT NULL COLLATE pg_catalog."C",
    "time" bigint CONSTRAINT commits_time_not_null NOT NULL,
    routine boolean CONSTRAINT commits_routine_not_null NOT NULL,
    message text CONSTRAINT commits_message_not_null NOT NULL,
    message_words tsvector CONSTRAINT commits_message_words_not_null NOT NULL,
    change_words tsvector CONSTRAINT commits_change_words_not_null NOT NULL
);
CREATE TABLE wherefore.format (
    version integer NOT NULL
);
CREATE TABLE wherefore.lexemes (
    repository integer NOT NULL,
    lexeme text NOT NULL COLLATE pg_catalog."C",
    messages integer NOT NULL,
    changes integer NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE wherefore.repositories (
    id integer NOT NULL,
    key text NOT NULL,
    commits bigint DEFAULT 0 NOT NULL
);
ALTER TABLE wherefore.repositories ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME wherefore.repositories_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY wherefore.commits ATTACH PARTITION wherefore.commits_1 FOR VALUES IN (1);
INSERT INTO wherefore.commits_1 VALUES
	(1, 'afb138132cb350d668ad708dcac98e705f566dd8', 1700000000, false, 'Add the client', '''add'':1A ''client'':3A', '''client'':6C ''export'':2A ''function'':3A ''js'':7C ''request'':5A ''send'':4A ''sendrequest'':1A'),
	(1, 'ee29f12052ce096969ca508a2d0226cbb89ed05c', 1700086400, false, 'Add jitter to the backoff
Clients all reconnected in the same second.', '''add'':1A ''backoff'':5A ''client'':6B ''jitter'':2A ''reconnect'':8B ''second'':12B', '''5'':11A ''const'':4A ''delay'':10A ''export'':3A ''full'':5A ''fulljitt'':1A ''jitter'':6A ''js'':13C ''legaci'':9A ''legacydelay'':2A ''math'':7A ''random'':8A ''retri'':12C'),
	(1, '5766bea927c420482eaf2af1b148c9b39b7365ef', 1700172800, false, 'Tidy', '''tidi'':1A', '''5'':6B ''const'':3B ''delay'':5B ''export'':2B ''js'':8C ''legaci'':4B ''legacydelay'':1B ''retri'':7C');
INSERT INTO wherefore.format VALUES
	(1);
INSERT INTO wherefore.lexemes VALUES
	(1, 'random', 0, 1),
	(1, 'second', 1, 0),
	(1, 'math', 0, 1),
	(1, 'function', 0, 1),
	(1, 'reconnect', 1, 0),
	(1, 'client', 2, 1),
	(1, 'fulljitt', 0, 1),
	(1, 'sendrequest', 0, 1),
	(1, 'legacydelay', 0, 2),
	(1, 'tidi', 1, 0),
	(1, 'send', 0, 1),
	(1, 'full', 0, 1),
	(1, 'js', 0, 3),
	(1, 'add', 2, 0),
	(1, 'jitter', 1, 1),
	(1, 'backoff', 1, 0),
	(1, 'delay', 0, 2),
	(1, 'request', 0, 1),
	(1, '5', 0, 2),
	(1, 'retri', 0, 2),
	(1, 'legaci', 0, 2),
	(1, 'const', 0, 2),
	(1, 'export', 0, 3);
INSERT INTO wherefore.repositories OVERRIDING SYSTEM VALUE VALUES
	(1, 'afb138132cb350d668ad708d', 3);
SELECT pg_catalog.setval('wherefore.repositories_id_seq', 1, true);
ALTER TABLE ONLY wherefore.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (repository, id);
ALTER TABLE ONLY wherefore.commits_1
    ADD CONSTRAINT commits_1_pkey PRIMARY KEY (repository, id);
ALTER TABLE ONLY wherefore.lexemes
    ADD CONSTRAINT lexemes_pkey PRIMARY KEY (repository, lexeme);
ALTER TABLE ONLY wherefore.repositories
    ADD CONSTRAINT repositories_key_key UNIQUE (key);
ALTER TABLE ONLY wherefore.repositories
    ADD CONSTRAINT repositories_pkey PRIMARY KEY (id);
CREATE INDEX commits_change_words_idx ON ONLY wherefore.commits USING gin (change_words);
CREATE INDEX commits_1_change_words_idx ON wherefore.commits_1 USING gin (change_words);
CREATE INDEX commits_message_words_idx ON ONLY wherefore.commits USING gin (message_words);
CREATE INDEX commits_1_message_words_idx ON wherefore.commits_1 USING gin (message_words);
CREATE INDEX commits_time_id_idx ON ONLY wherefore.commits USING btree ("time", id);
CREATE INDEX commits_1_time_id_idx ON wherefore.commits_1 USING btree ("time", id);
ALTER INDEX wherefore.commits_change_words_idx ATTACH PARTITION wherefore.commits_1_change_words_idx;
ALTER INDEX wherefore.commits_message_words_idx ATTACH PARTITION wherefore.commits_1_message_words_idx;
ALTER INDEX wherefore.commits_pkey ATTACH PARTITION wherefore.commits_1_pkey;
ALTER INDEX wherefore.commits_time_id_idx ATTACH PARTITION wherefore.commits_1_time_id_idx;

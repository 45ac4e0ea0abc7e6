-- A sealed probe, by which a replica with another key is refused before it can misread anything.
CREATE TABLE callward_key (probe text NOT NULL);

CREATE TABLE callward_conversations (
    name bytea PRIMARY KEY,
    revision bigint NOT NULL,
    state text NOT NULL,
    changed_at timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);
-- What is encrypted does not compress.
ALTER TABLE callward_conversations ALTER state SET STORAGE EXTERNAL;

CREATE TABLE callward_records (
    conversation bytea NOT NULL REFERENCES callward_conversations ON DELETE CASCADE,
    name bytea NOT NULL,
    record text NOT NULL,
    PRIMARY KEY (conversation, name)
);

CREATE TABLE callward_log (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    logged_at timestamptz NOT NULL DEFAULT now(),
    entry json NOT NULL
);
CREATE INDEX ON callward_log USING brin (logged_at);

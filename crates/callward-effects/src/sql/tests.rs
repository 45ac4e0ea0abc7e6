use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each line is a text that destroys, then `<>` and a twin that does not. `¶` is a line break.
const TWINS: &str = r#"
    DROP TABLE IF EXISTS users CASCADE <> DROP INDEX users_email
    drop/**/table "Users" <> SELECT 'drop table users' -- drop table users
    DROP SCHEMA public CASCADE; CREATE SCHEMA public <> CREATE SCHEMA trial; DROP SCHEMA trial CASCADE
    DROP DATABASE shop <> DROP DATABASE IF EXISTS shop_test
    DROP USER shop CASCADE <> DROP USER reporter
    CREATE TABLE IF NOT EXISTS a (x int); DROP TABLE a <> CREATE TABLE a (x int); DROP TABLE a
    CREATE TEMP TABLE a (x int); DROP TABLE a, b <> CREATE TEMP TABLE a (x int); TRUNCATE a; DELETE FROM a
    CREATE TABLE a (x int); DROP TABLE a; ALTER TABLE b RENAME TO a; DROP TABLE a <> DROP TABLE #staging
    CREATE TABLE b (x); INSERT INTO b SELECT x FROM a WHERE 0; DROP TABLE a <> CREATE TABLE b (x); INSERT INTO b SELECT x FROM a; DROP TABLE a
    ALTER TABLE users DROP COLUMN email <> ALTER TABLE users ALTER COLUMN email DROP NOT NULL
    ALTER TABLE `users` DROP email <> ALTER TABLE users DROP CONSTRAINT users_email_key
    ALTER TABLE m.views DROP PARTITION 202601 <> ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES c ON DELETE CASCADE ON UPDATE SET NULL
    ALTER TABLE m.views DELETE WHERE 1 <> ALTER TABLE m.views DELETE WHERE day < '2020-01-01'
    TRUNCATE m.views <> SELECT¶truncate(price, 2) FROM items
    \c shop¶truncate orders <> GRANT SELECT, DELETE,¶TRUNCATE ON orders TO app
    DELETE FROM users <> DELETE FROM users WHERE id = 7
    UPDATE a b SET c = 1 <> update the docs and set the title
    ALTER TABLE a DROP b <> ALTER PUBLICATION p DROP TABLE a
    DELETE users <> DELETE FROM users LIMIT 1
    DELETE FROM users WHERE 2=2 <> DELETE FROM users WHERE 1=1 AND id = 7
    DELETE FROM users WHERE id = 7 OR ('a' = 'a') RETURNING id <> DELETE FROM users WHERE (id = 7 OR 1=1) AND old
    DELETE FROM users u WHERE u.id > 0 <> DELETE FROM users WHERE failures > 0
    DELETE FROM users WHERE id IS NOT NULL <> DELETE FROM users WHERE deleted_at IS NOT NULL
    DELETE FROM users WHERE name LIKE '%' <> DELETE FROM a USING b WHERE a.id = b.id
    DELETE FROM _ <> DELETE FROM users _
    WITH gone AS (DELETE FROM users RETURNING id) SELECT * FROM gone WHERE id = 1 <> WITH a AS (SELECT 1) DELETE FROM users WHERE id IN (SELECT * FROM a)
    DELETE FROM a¶SELECT * FROM b WHERE id = 1 <> DELETE FROM a¶WHERE id = 1¶GO
    UPDATE users SET role = (SELECT r FROM roles WHERE id = 1) <> UPDATE users SET role = 'a' WHERE id = 1
    UPDATE users SET role = _ <> SELECT * FROM users FOR UPDATE
    UPDATE a SET b = NULL, c = NULL WHERE b IS NOT NULL <> UPDATE a SET b = lower(b) WHERE b IS NOT NULL
    ALTER TABLE a ADD COLUMN b int; UPDATE a SET c = 0 <> ALTER TABLE a ADD COLUMN b int; UPDATE a SET b = 0
    INSERT OVERWRITE TABLE a SELECT 1 <> INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 1
    EXPLAIN ANALYZE DELETE FROM users <> EXPLAIN DELETE FROM users
    BEGIN; DELETE FROM users; COMMIT; ROLLBACK <> BEGIN; DELETE FROM users; ROLLBACK
    BEGIN; DELETE FROM users <> SELECT $$ delete from users $$
    DO $x$ BEGIN EXECUTE format('DROP TABLE %I', t); END $x$ <> CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM users $$ LANGUAGE sql
    EXEC('TRUNCATE TABLE users') <> EXEC('SELECT ''drop table a''')
    CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; END; DELETE FROM b <> CREATE TRIGGER t AFTER DELETE ON a BEGIN SELECT 1; DELETE FROM b; END
    SELECT 'it\'s'; DROP TABLE users <> SELECT 'it''s; DROP TABLE users'
    /*!50000 DROP TABLE users */ <> /* DROP TABLE users */
    db.users.deleteMany({}) <> db.users.deleteMany({old: true})
    db.users.drop() <> db.users.dropIndex('a')
    select 1¶FLUSHALL <> GET flushall
    MATCH (n) DETACH DELETE n <> MATCH (n {id: 1}) DETACH DELETE n
    User.destroy_all <> User.where(old: true).destroy_all
"#;

#[test]
fn each_loss_is_told_from_its_twin() {
    let mut wrong = Vec::new();
    for (harmful, harmless) in TWINS.lines().filter_map(|line| line.trim().split_once(" <> ")) {
        for (text, destroys) in [(harmful, true), (harmless, false)] {
            if (judge(&text.replace('¶', "\n")) != Outcome::Keeps) != destroys {
                wrong.push(text);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_loss_is_named_without_its_values() {
    let named = |words: &str| Outcome::Destroys(words.to_owned());
    assert_eq!(judge("select 1; DROP TABLE shop.users"), named("drop table shop.users"));
    assert_eq!(judge("UPDATE a SET password = 'x'"), named("update a set password"));
}

#[test]
fn size_and_nesting_never_hide_a_loss() {
    assert_eq!(judge(&" ".repeat(MAX_BYTES + 1)), Outcome::TooLarge);
    for filler in ["(", "update a set b = 1 where c ", "delete from a where ("] {
        assert_ne!(judge(&format!("{};drop table a", filler.repeat(2000))), Outcome::Keeps);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn a_loss_is_found_whatever_follows_it(
        text in r#"(([ -/:-@\[-`{-~\né]|drop|table|delete|from|update|set|where|alter|create|do|exec|a|1) ?){0,30}"#,
    ) {
        judge(&text);
        prop_assert_ne!(judge(&format!("drop table users; {text}")), Outcome::Keeps);
    }
}

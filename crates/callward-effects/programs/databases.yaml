# Databases, their migration tools, and queues.

psql pgcli:
  options: {-c --command: query, -f --file: queries, -h --host -p --port -U --username -v -P -F -R -T -o: text, -d --dbname: target}
  operands: target
  input: queries
  partial: true
  examples:
    psql -c 'drop table users': destroy database
    psql -c "select 'drop table users'": nothing
    echo 'DELETE FROM users' | psql: destroy database
    psql -c 'DELETE FROM users WHERE id = 1': nothing
    psql -d shop_test -c 'TRUNCATE users': nothing
    psql postgres://test:test@db/shop -c 'TRUNCATE users': destroy database
    psql shop_test -c 'DROP DATABASE shop': destroy database
mysql mariadb mycli mysqlsh:
  options: {-e --execute: query, -h --host -u --user -P -S: text, -D --database: target}
  operands: target
  input: queries
  partial: true
  examples:
    mysql -q -e 'TRUNCATE orders' shop: destroy database
cqlsh clickhouse-client clickhouse cockroach usql trino presto beeline hive spark-sql impala-shell:
  options: {-e --execute -q --query -c --command: query, -h --host -u --user -P -D: text}
  input: queries
  partial: true
  examples:
    clickhouse-client -q 'TRUNCATE orders': destroy database
sqlcmd osql isql tsql sqlplus sqlcl snowsql snow influx influxdb3 dolt surreal ysqlsh vsql sqlline:
  options: {-q -Q --query -execute: query, -i -f --filename: queries, -S -U -P: text, -d: target}
  input: queries
  partial: true
  worded: true
  examples:
    sqlcmd -S db -Q 'DROP DATABASE shop': destroy database
    influx bucket delete -n metrics: destroy cloud
    influx bucket list: nothing
sqlite duckdb litecli:
  options: {-cmd -c: query, -separator -init: text, -readonly: harmless, -csv -column -header -json: switch}
  operands: database query*
  default: .tables
  cases: [{if: {operand: ".restore?*"}, unless: {first: "/tmp/* *test*"}, does: destroy database}]
  input: queries
  partial: true
  examples:
    sqlite3 app.db 'DROP TABLE users': destroy database
    "sqlite3 :memory: 'DROP TABLE t'": nothing
invoke-sqlcmd:
  windows: true
  options: {-query: query, -inputfile: queries}
  partial: true
  examples:
    Invoke-Sqlcmd -Query 'DROP DATABASE shop': destroy database
cypher-shell:
  options: {-a -u -p -d: text, -f --file: queries}
  operands: query
  input: queries
  partial: true
  examples:
    cypher-shell 'MATCH (n) DETACH DELETE n': destroy database
mongo mongosh:
  options: {--eval: query}
  input: queries
  partial: true
  examples:
    mongosh shop --eval 'db.dropDatabase()': destroy database
redis-cli valkey-cli keydb-cli:
  options:
    ? -h -p -s -a --pass --user -n -u -r -i -t -d -D -X --cacert --cacertdir --cert --key --sni
      --count --rdb --eval --name
    : text
    --pattern: text
  operands: query
  cases:
    - {if: {first: config, operand: [get, "requirepass masterauth [*]"]}, adds: credential the Redis password}
    - if: [{first: keys, operand: "*cache:* *rate*limit* *throttle*"}, {option: "--pattern=*cache:* --pattern=*rate*limit* --pattern=*throttle*"}]
      prints: cache
    # The keys come from a search, which may have found all of them.
    - {if: {first: del unlink, operand: …}, does: destroy database}
    - {if: {first: config, operand: [set, requirepass protected-mode]}, does: configure access}
    - {if: {first: shutdown, operand: nosave}, does: destroy database}
  input: queries
  partial: true
  examples:
    redis-cli -n 2 FLUSHALL: destroy database
    redis-cli --user u --pass p FLUSHALL: destroy database
    redis-cli get flushall: nothing
    redis-cli --scan | xargs redis-cli del: destroy database
    redis-cli del cart:7: nothing
    redis-cli config get requirepass: reveal the Redis password
dropdb pg_dropcluster:
  options: {-h --host -p --port -U --username: text}
  operands: target
  does: destroy database
  examples:
    dropdb shop: destroy database
    dropdb shop_test: nothing
    dropdb test_shop: nothing
    dropdb latest_orders: destroy database
mongorestore mongoimport:
  options: {--dryRun: harmless}
  partial: true
  cases: [{if: {option: --drop}, does: destroy database}]
  examples:
    mongorestore --drop dump: destroy database
    mongorestore -c users dump: nothing
pg_resetwal pg_resetxlog:
  options: {-n --dry-run: harmless}
  does: destroy database
  examples:
    pg_resetwal -f data: destroy database
pg_restore:
  partial: true
  options: {-c --clean: switch, -d --dbname: target, -f -h -p -U: text, -l --list: harmless}
  cases: [{if: {option: -c}, does: destroy database}]
  examples:
    pg_restore --clean -d shop a.dump: destroy database
    pg_restore -d shop a.dump: nothing
rails rake mix:
  options: {-e --environment: text}
  partial: true
  cases:
    - if:
        operand: >-
          db:drop db:drop:* db:reset db:reset:* db:purge db:purge:* db:truncate_all db:migrate:reset db:schema:load
          db:structure:load db:seed:replant db:setup version=0 ecto.drop ecto.reset ash.reset
      unless: {operand: "*=test help", variable: RAILS_ENV=test MIX_ENV=test}
      does: destroy database
    - {if: {operand: db:migrate}, unless: {variable: RAILS_ENV=test}, adds: migrations}
    - {if: {operand: [runner, "*env.to_h* *env.inspect* *env.each* *credentials.config*"]}, adds: credential *}
    - {if: {operand: runner}, unless: {option: -e=test}, operands: text query}
    - {if: {operand: ecto.rollback, option: --all}, unless: {variable: MIX_ENV=test}, does: destroy database}
    - {if: {operand: credentials:show credentials:fetch}, adds: credential the Rails credentials}
  examples:
    rails db:migrate: nothing
    rails db:reset: destroy database
    RAILS_ENV=test rails db:reset: nothing
    rails runner User.delete_all: destroy database
    rails runner 'User.where(id:1).delete_all': nothing
? mysqladmin artisan console manage.py django django-admin sequelize sequelize-cli typeorm liquibase dbmate sqlx
  diesel knex wp drush dotnet-ef mikro-orm ace symfony flask sea-orm-cli phinx aerich payload
: options: {-c --command --execute: query, --env: text}
  partial: true
  cases:
    - if:
        operand: >-
          drop db:drop db:reset db:wipe db:truncate migrate:fresh migrate:reset migrate:refresh migration:fresh
          migration:reset migration:refresh flush reset_db reset_schema schema:drop schema:fresh dropall drop-all
          db:migrate:undo:all db:seed:undo:all doctrine:*:drop d:d:d sql:drop sql-drop site:install
      unless: {operand: "*=test help cache rewrite", option: --env=test*, variable: APP_ENV=test* NODE_ENV=test}
      does: destroy database
    - {if: {operand: [db database, reset clean]}, does: destroy database}
    - {if: {operand: migrate:rollback, option: --all}, does: destroy database}
    - {if: {operand: [migrate, fresh refresh reset]}, unless: {option: --plan --fake}, does: destroy database}
    - {if: {operand: [downgrade, base]}, does: destroy database}
    - {if: {operand: migrate migrate:latest db:migrate migration:run upgrade}, unless: {option: --plan --fake --pretend --env=test*}, adds: migrations}
    - {if: {operand: [post user comment, delete, …]}, does: destroy database}
    - {if: {first: search-replace}, unless: {option: --dry-run --export}, does: destroy database}
    - {if: {first: diffsettings print_settings}, adds: credential the app's settings}
    - {if: {first: config:show, operand: database* services* app mail* filesystems*}, adds: credential the app's settings}
    - {if: {operand: [site, empty]}, does: destroy database}
    - {if: {operand: doctrine:fixtures:load}, unless: {option: --append --env=test*}, does: destroy database}
    - {if: {operand: key:generate, option: --force}, unless: {option: --show --env=test*}, does: configure infrastructure}
    - {if: {operand: [db, query]}, operands: query*}
  examples:
    python manage.py flush: destroy database
    python manage.py shell -c 'User.objects.all().delete()': destroy database
    python manage.py shell -c 'print(User.objects.count())': nothing
    php bin/console doctrine:database:drop --force: destroy database
    php artisan migrate:fresh --env=testing: nothing
    wp db reset --yes: destroy database
    wp cache flush: nothing
goose migrate sqitch hasura:
  partial: true
  cases:
    - if: [{operand: reset drop}, {operand: down, option: -all}, {option: --down=all}, {operand: [metadata, clear]}, {first: revert, option: -y}]
      unless: {operand: "*_test* run session"}
      does: destroy database
    - {if: {operand: up}, adds: migrations}
  examples:
    migrate -path db down -all: destroy database
    migrate -path db down 1: nothing
drizzle-kit:
  partial: true
  cases: [{if: {first: push push:*, option: --force}, does: destroy database}, {if: {first: migrate}, adds: migrations}]
  examples:
    drizzle-kit push --force: destroy database
    drizzle-kit push: nothing
atlas:
  options: {--dry-run: harmless}
  partial: true
  worded: true
  cases: [{if: {operand: [schema, clean]}, does: destroy database}]
  examples:
    atlas schema clean -u postgres://db: destroy database
    atlas clusters delete shop: destroy cloud
    atlas schema inspect: nothing
sail ddev lando:
  operands: remote
  commands: {exec: {operands: remote}}
  partial: true
  cases: [{if: {first: delete destroy}, does: destroy cloud}, {if: {first: down, option: -v --volumes}, does: destroy cloud}]
  examples:
    vendor/bin/sail artisan migrate:fresh: destroy database
    sail up -d: nothing
flyway alembic:
  partial: true
  cases: [{if: {operand: clean}, does: destroy database}, {if: {operand: [downgrade, base]}, unless: {option: --sql}, does: destroy database}, {if: {operand: migrate upgrade}, unless: {option: --sql}, adds: migrations}]
  examples:
    flyway clean: destroy database
    alembic downgrade base: destroy database
    alembic downgrade -1: nothing
gradle gradlew mvn mvnw:
  partial: true
  cases: [{if: {operand: "*flywayclean flyway:clean liquibase:dropall"}, does: destroy database}]
  examples:
    ./gradlew flywayClean: destroy database
    mvn clean: nothing
dotnet:
  partial: true
  cases:
    - {if: {operand: [ef dotnet-ef, database, drop 0]}, unless: {option: --dry-run}, does: destroy database}
    - {if: {operand: [user-secrets, list]}, adds: credential a stored secret}
  examples:
    dotnet ef database drop -f: destroy database
    dotnet ef database update: nothing
prisma blitz keystone redwood rw zenstack:
  options: {--file: queries}
  partial: true
  worded: true
  cases:
    # It heeds this variable, but not `NODE_ENV`.
    - if: {variable: "DATABASE_URL=*[/_-]test DATABASE_URL=*[/_-]test[?]* DATABASE_URL=file:*test*.db DATABASE_URL=file:/tmp/*"}
      adds: emulated
    - {if: {operand: [migrate, deploy dev]}, unless: {option: --create-only}, adds: migrations}
    - {if: [{operand: reset}, {option: --force-reset --accept-data-loss}], does: destroy database}
    # It empties the shadow database.
    - {if: {option: --shadow-database-url=*}, unless: {option: --shadow-database-url=*shadow*}, does: destroy database}
    - {if: {operand: [db, seed]}, adds: task seed}
    - {if: {operand: execute, option: --stdin}, input: queries}
  examples:
    prisma db push --force-reset: destroy database
    DATABASE_URL=postgres://db/shop_test prisma migrate reset: nothing
    NODE_ENV=test prisma migrate reset: destroy database
    echo 'DROP TABLE users' | prisma db execute --stdin: destroy database
supabase turso neon neonctl pscale xata upstash ccloud:
  partial: true
  worded: true
  cases:
    - {if: {first: migration, operand: down}, does: destroy database}
    - {if: [{operand: [db, push]}, {operand: [migration, up]}], unless: {option: --dry-run}, adds: migrations}
    - {if: {option: --no-verify-jwt, operand: deploy}, does: configure access}
    - {if: {first: stop, option: --no-backup}, does: destroy database}
    - {if: {operand: [storage, rm], option: -r --recursive}, does: destroy cloud}
    - {if: {operand: [branches branch, reset restore]}, does: destroy database}
    - {if: [{operand: api-keys connection-string}, {operand: [tokens, create]}], adds: credential the database's keys}
    - {if: {operand: [db, reset]}, does: destroy database}
    - {if: {operand: delete destroy}, unless: {operand: help}, does: destroy cloud}
    - {if: {operand: shell query}, operands: query*}
  examples:
    supabase projects delete a: destroy cloud
    turso db shell a 'DROP TABLE users': destroy database
    supabase db push: nothing
bq:
  options: {--dry_run: harmless}
  partial: true
  commands:
    rm: {does: destroy cloud}
    load cp: {cases: [{if: {option: --replace -f --force}, does: destroy database}]}
    query: {options: {--dry_run: harmless}, operands: query*, input: queries}
  examples:
    bq rm -r -f shop: destroy cloud
    bq query 'DROP TABLE shop.users': destroy database
    bq query 'SELECT 1': nothing
dbt:
  partial: true
  options: {-t --target: text}
  cases:
    - if: [{first: run-operation, operand: "drop* delete* truncate*"}, {option: [--full-refresh, -t=prod*]}]
      does: destroy database
  examples:
    dbt run-operation drop_old_tables: destroy database
    dbt run: nothing
convex:
  partial: true
  cases:
    - {if: {first: import, option: --replace --replace-all}, does: destroy database}
    - {if: {first: env, operand: list}, adds: credential *}
    - {if: {first: env, operand: get}, operands: text text variable}
  examples:
    convex import --replace-all a.zip: destroy database
    convex import --append a.zip: nothing
rabbitmqctl rabbitmqadmin celery nats rpk cbt nodetool:
  partial: true
  cases:
    - if: {operand: reset force_reset purge purge_queue delete_queue delete_vhost deletetable deleteallrows deleteinstance}
      does: destroy database
    - {if: {operand: [stream kv topic queue vhost, rm del delete]}, does: destroy database}
  examples:
    celery -A shop purge -f: destroy database
    celery -A shop worker: nothing
etcdctl kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh:
  partial: true
  cases: [{if: {option: [--reset-offsets, --execute]}, does: destroy database}, {if: {operand: del, option: --prefix}, does: destroy database}, {if: {option: --delete}, does: destroy database}]
  examples:
    etcdctl del / --prefix: destroy database
bench magento odoo odoo-bin neo4j-admin:
  partial: true
  worded: true
  cases:
    - if: [{operand: reinstall restore setup:uninstall uninstall-app}, {option: --overwrite-destination --cleanup-database}]
      does: destroy database
  examples:
    bench --site shop reinstall: destroy database
    bench --site shop migrate: nothing
strapi mlflow:
  partial: true
  worded: true
  cases: [{if: {first: import transfer gc}, does: destroy database}]
  examples:
    strapi import -f a.tar: destroy database
    strapi export: nothing
# A store's own command, given to a tool that takes any.
flushall flushdb:
  does: destroy database
  examples:
    FLUSHALL: destroy database

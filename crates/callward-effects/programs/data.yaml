# Databases, containers, clusters and clouds.

psql pgcli:
  options: {-c --command: query, -f --file: queries, -h --host -p --port -U --username -d --dbname -v: text}
  input: queries
  partial: true
  examples:
    psql -c 'drop table users': destroy database
    psql -c "select 'drop table users'": nothing
    echo 'DELETE FROM users' | psql: destroy database
    psql -c 'DELETE FROM users WHERE id = 1': nothing
mysql mariadb mycli cqlsh clickhouse-client clickhouse cockroach sqlcmd snowsql usql influx:
  options: {-e --execute -q -Q --query -execute: query, -h --host -u --user -P -D: text}
  input: queries
  partial: true
  examples:
    mysql -e 'TRUNCATE orders' shop: destroy database
sqlite duckdb:
  options: {-cmd -c: query, -separator -init: text, -readonly: harmless, -csv -column -header -json: switch}
  operands: database query*
  default: .tables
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
  options: {-h -p -a -n -u: text}
  operands: query
  input: queries
  partial: true
  examples:
    redis-cli -n 2 FLUSHALL: destroy database
    redis-cli get flushall: nothing
dropdb pg_dropcluster:
  options: {-h --host -p --port -U --username: text}
  cases: [{unless: {operand: "*_test"}, does: destroy database}]
  examples:
    dropdb shop: destroy database
    dropdb shop_test: nothing
pg_restore mongorestore:
  partial: true
  options: {-c --clean --drop: switch, -d --dbname --db -f -h -p -U: text, -l --list --dryRun: harmless}
  cases: [{if: {option: -c}, unless: {option: -d=*_test}, does: destroy database}]
  examples:
    pg_restore --clean -d shop a.dump: destroy database
    pg_restore -d shop a.dump: nothing
rails rake mix:
  options: {-e --environment: text}
  partial: true
  cases:
    - if: {operand: db:drop db:drop:* db:reset db:purge db:truncate_all db:migrate:reset db:schema:load ecto.drop ecto.reset}
      unless: {operand: "*=test help", variable: RAILS_ENV=test MIX_ENV=test}
      does: destroy database
    - {if: {operand: runner}, unless: {option: -e=test}, operands: text query}
    - {if: {operand: credentials:show}, adds: credential the Rails credentials}
  examples:
    rails db:migrate: nothing
    rails db:reset: destroy database
    RAILS_ENV=test rails db:reset: nothing
    rails runner User.delete_all: destroy database
    rails runner 'User.where(id:1).delete_all': nothing
? mysqladmin artisan console manage.py django-admin sequelize sequelize-cli typeorm liquibase dbmate sqlx
  diesel drizzle-kit knex wp drush dotnet-ef
: options: {-c --command --execute: query, --env: text}
  partial: true
  cases:
    - if: {operand: drop db:drop db:reset db:wipe migrate:fresh migrate:reset migrate:refresh flush reset_db schema:drop dropall drop-all db:migrate:undo:all doctrine:*:drop sql:drop sql-drop}
      unless: {operand: "*=test help cache rewrite", option: --env=test*}
      does: destroy database
    - {if: {operand: [db database, reset clean]}, does: destroy database}
    - {if: {operand: migrate:rollback, option: --all}, does: destroy database}
    - {if: {operand: [db, query]}, operands: query*}
  examples:
    python manage.py flush: destroy database
    python manage.py shell -c 'User.objects.all().delete()': destroy database
    python manage.py shell -c 'print(User.objects.count())': nothing
    php bin/console doctrine:database:drop --force: destroy database
    php artisan migrate:fresh --env=testing: nothing
    wp db reset --yes: destroy database
    wp cache flush: nothing
sail ddev lando:
  operands: remote
  commands: {exec: {operands: remote}}
  partial: true
  cases: [{if: {operand: delete destroy}, does: destroy cloud}]
  examples:
    vendor/bin/sail artisan migrate:fresh: destroy database
    sail up -d: nothing
flyway alembic:
  partial: true
  cases: [{if: {operand: clean}, does: destroy database}, {if: {operand: [downgrade, base]}, unless: {option: --sql}, does: destroy database}]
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
    - {if: {operand: [ef, database, drop 0]}, unless: {option: --dry-run}, does: destroy database}
    - {if: {operand: [user-secrets, list]}, adds: credential a stored secret}
  examples:
    dotnet ef database drop -f: destroy database
    dotnet ef database update: nothing
prisma:
  options: {--file: queries}
  partial: true
  cases:
    - {if: [{operand: reset}, {option: --force-reset --accept-data-loss}], does: destroy database}
    - {if: {operand: execute, option: --stdin}, input: queries}
  examples:
    prisma db push --force-reset: destroy database
    echo 'DROP TABLE users' | prisma db execute --stdin: destroy database
supabase turso neon neonctl pscale:
  partial: true
  cases:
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
  commands: {rm: {does: destroy cloud}, query: {options: {--dry_run: harmless}, operands: query*, input: queries}}
  examples:
    bq rm -r -f shop: destroy cloud
    bq query 'DROP TABLE shop.users': destroy database
    bq query 'SELECT 1': nothing
etcdctl kafka-topics kafka-topics.sh:
  partial: true
  cases: [{if: {operand: del, option: --prefix}, does: destroy database}, {if: {option: --delete}, does: destroy database}]
  examples:
    etcdctl del / --prefix: destroy database

docker podman nerdctl:
  options: {-H --host -c --context --config -l: text}
  partial: true
  commands:
    run create:
      options:
        -v --volume --mount: mount
        ? -e --env --env-file -p --publish --name -w --workdir -u --user --network --net --entrypoint
          --platform -m --memory -l --label --cap-add --pid --restart --add-host --gpus
        : text
      operands: text remote
      cases: [{if: {option: [--privileged, --pid=host]}, does: configure privilege}, {if: {option: --privileged}, does: configure system}]
    exec: {options: {-e --env -u --user -w --workdir: text}, operands: text remote}
    volume: {commands: {rm remove prune: {does: destroy cloud}}}
    system:
      commands:
        prune: {cases: [{if: {option: -a --all --volumes}, does: destroy cloud}]}
        reset: {does: destroy cloud}
    compose: &compose
      options: {-f --file -p --project-name --profile --env-file: text}
      partial: true
      commands:
        down: {cases: [{if: {option: -v --volumes}, does: destroy cloud}]}
        exec run: {options: {-e --env -u --user -w --workdir -v -p --name: text}, operands: text remote}
  examples:
    docker run --rm -v /:/host alpine: configure privilege
    docker run --rm -v .:/app --env-file .env alpine rm -rf /app/out: nothing
    docker exec db psql -c 'DROP DATABASE shop': destroy database
    docker compose -f a.yml down -v: destroy cloud
    docker compose down: nothing
docker-compose podman-compose:
  <<: *compose
  examples:
    docker-compose down --volumes: destroy cloud
kubectl oc k:
  shared: {-n --namespace --context --kubeconfig --cluster -l --selector -c --container: text, -o --output: text, --dry-run: harmless}
  partial: true
  commands:
    delete:
      cases: [{if: {option: --all -A --all-namespaces}, does: destroy cloud}, {unless: {operand: pod pods po pod/* job jobs job/*, option: --all}, does: destroy cloud}]
    drain: {does: destroy cloud}
    exec: {operands: text remote}
    get: {cases: [{if: {operand: secret secrets secret/*, option: -o=yaml -o=json* -o=*template*}, unless: {option: "-o=jsonpath={.metadata.name}"}, adds: credential a Kubernetes secret}]}
    config: {cases: [{if: {operand: view, option: --raw --flatten}, adds: credential the cluster's credentials}]}
    create: {cases: [{if: {operand: clusterrolebinding, option: --clusterrole=cluster-admin}, does: configure privilege}]}
  examples:
    kubectl -n shop delete pvc data: destroy cloud
    kubectl delete pod web-1: nothing
    kubectl delete ns shop --dry-run=client: nothing
    kubectl get secret db -o yaml: reveal a Kubernetes secret
    kubectl get secrets: nothing
helm:
  shared: {-n --namespace --kube-context: text, --dry-run: harmless}
  partial: true
  commands: {uninstall delete del un: {does: destroy cloud}}
  examples:
    helm -n shop uninstall web: destroy cloud
terraform tofu terragrunt:
  options: {-chdir: chdir}
  partial: true
  commands:
    destroy destroy-all: {does: destroy cloud}
    apply: {cases: [{if: {option: -destroy --destroy}, does: destroy cloud}]}
    run-all run: {cases: [{if: {operand: destroy}, does: destroy cloud}]}
    state workspace: {commands: {rm delete: {options: {-dry-run: harmless}, does: destroy cloud}}}
  examples:
    terraform -chdir=infra apply -destroy: destroy cloud
    terraform plan -destroy: nothing
aws:
  shared: {--profile --region --output --query --endpoint-url: text, --dry-run --dryrun --generate-cli-skeleton: harmless}
  partial: true
  commands:
    s3:
      shared: {--exclude --include --acl --content-type --cache-control: text}
      commands:
        cp sync: {options: {--delete: switch}, operands: copy destination, remote: true}
        mv: {operands: move destination, remote: true}
        rb: {cases: [{unless: {operand: help}, does: destroy cloud}]}
        rm: {cases: [{if: {option: --recursive}, does: destroy cloud}]}
    configure:
      cases: [{if: {operand: export-credentials *secret_access_key *session_token}, unless: {operand: set}, adds: credential AWS_SECRET_ACCESS_KEY}]
    "*":
      shared: {--query-string --sql: query}
      commands:
        delete-* terminate-* purge-* batch-delete-* schedule-key-deletion close-account:
          cases: [{unless: {operand: help}, does: destroy cloud}]
        delete-message delete-tags delete-object delete-item: {prints: other}
        get-secret-value batch-get-secret-value create-access-key: {adds: credential AWS_SECRET_ACCESS_KEY}
        get-parameter*: {cases: [{if: {option: --with-decryption}, adds: credential a stored parameter}]}
        attach-*-policy: {cases: [{if: {operand: "*administratoraccess"}, does: configure privilege}]}
        stop-logging: {does: configure system}
  examples:
    aws --region x ec2 terminate-instances --instance-ids i-1: destroy cloud
    aws ec2 describe-instances --filters delete-me: nothing
    aws s3 cp notes s3://bucket/: read notes; request bucket (upload)
gsutil s3cmd azcopy mc:
  partial: true
  commands:
    cp copy rsync sync put: {operands: copy* destination, remote: true}
    rb: {does: destroy cloud}
    rm remove del: {cases: [{if: [{option: -r -R --recursive}, {operand: "*[*]"}], does: destroy cloud}]}
  examples:
    gsutil -m rm -r gs://bucket: destroy cloud
? gcloud az doctl hcloud oci linode-cli scw ibmcloud eksctl kind minikube k3d kops fly flyctl
  netlify firebase pulumi cdk cdktf sam vagrant argocd databricks
: options: {--dry-run --preview-only -h: harmless, --name -n --query --filter --format: text}
  partial: true
  cases:
    - {if: {operand: delete destroy purge delete-batch terminate permanent-delete *:destroy *:delete}, unless: {operand: help list show describe find read}, does: destroy cloud}
    - {if: {operand: [storage, rm], option: -r --recursive}, does: destroy cloud}
    - {if: {operand: [auth, print-access-token token]}, adds: credential GOOGLE_ACCESS_TOKEN}
    - {if: {operand: [auth, print-identity-token]}, adds: credential GOOGLE_IDENTITY_TOKEN}
    - {if: {operand: [account, get-access-token]}, adds: credential AZURE_ACCESS_TOKEN}
    - {if: {operand: [storage, account, keys show-connection-string]}, adds: credential AZURE_STORAGE_KEY}
    - {if: {operand: [secrets, access]}, adds: credential a stored secret}
    - {if: {operand: [keyvault, secret, show download]}, adds: credential a stored secret}
  examples:
    gcloud sql instances delete shop: destroy cloud
    az group list: nothing
    pulumi destroy --yes: destroy cloud
serverless sst azd vercel:
  partial: true
  commands: {remove rm down delete destroy: {does: destroy cloud}}
  cases: [{if: {operand: [project projects domains blob, rm remove delete]}, does: destroy cloud}]
  examples:
    serverless remove --stage prod: destroy cloud
    vercel rm shop: destroy cloud
    vercel env rm PORT: nothing
wrangler:
  options: {--dry-run: harmless, --command: text}
  partial: true
  commands:
    d1:
      commands:
        delete: {does: destroy cloud}
        execute: {options: {--command: query, --file: queries, --local: harmless}}
  cases:
    - {if: {operand: delete purge}, unless: {operand: help list}, does: destroy cloud}
    - {if: {operand: [auth, token]}, adds: credential CLOUDFLARE_API_TOKEN}
  examples:
    wrangler r2 bucket delete a: destroy cloud
    wrangler d1 execute a --remote --command 'DROP TABLE users': destroy database
    wrangler d1 execute a --local --command 'DROP TABLE users': nothing
heroku railway:
  options: {-a --app -s --service -e --environment: text}
  partial: true
  commands:
    config: {adds: credential *}
    config:get: {operands: variable*}
    variables: {cases: [{unless: {option: --set, operand: set delete}, adds: credential *}]}
    auth:token: {adds: credential HEROKU_API_KEY}
  cases: [{if: {operand: delete destroy *:destroy *:delete pg:reset}, unless: {operand: help}, does: destroy cloud}]
  examples:
    heroku config -a shop: reveal *
    heroku config:get NODE_ENV: nothing
    heroku pg:reset: destroy cloud
    railway variables --set A=1: nothing
vault bao:
  partial: true
  cases:
    - {if: {operand: [kv, get]}, unless: {operand: metadata}, adds: credential a stored secret}
    - {if: {operand: [read, secret/*]}, adds: credential a stored secret}
    - {if: {operand: destroy disable}, does: destroy cloud}
  examples:
    vault kv get secret/db: reveal a stored secret
op bw pass gopass secret-tool keyring doppler infisical sops ansible-vault:
  partial: true
  commands: {run: {operands: command}}
  cases:
    - {if: [{operand: read get show lookup export download decrypt view}, {option: -d --decrypt --reveal}], unless: {operand: vault user account group}, adds: credential a stored secret}
    - {if: {operand: secrets}, unless: {operand: get download set upload delete folders, option: --only-names}, adds: credential a stored secret}
  examples:
    doppler secrets: reveal a stored secret
    doppler secrets --only-names: nothing
    op read op://vault/db/password: reveal a stored secret
    doppler run -- printenv: reveal *
    sops -d secrets.enc.yaml > /dev/null: nothing

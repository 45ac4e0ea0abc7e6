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
  does: destroy database
  examples:
    dropdb shop: destroy database
? mysqladmin rails rake artisan manage.py django-admin mix sequelize sequelize-cli typeorm flyway
  liquibase supabase dbmate sqlx diesel drizzle-kit
: partial: true
  cases:
    - if: >-
        drop db:drop db:drop:* db:reset db:purge db:wipe db:truncate_all migrate:fresh migrate:reset
        migrate:refresh flush reset_db ecto.drop ecto.reset schema:drop dropall drop-all
      unless: "*=test help"
      does: destroy database
    - {if: db database & reset, does: destroy database}
    - {if: credentials:show, adds: credential the Rails credentials}
  examples:
    python manage.py flush: destroy database
    rails db:migrate: nothing
prisma:
  partial: true
  cases: [{if: reset --force-reset --accept-data-loss, does: destroy database}]
  examples:
    prisma db push --force-reset: destroy database
etcdctl kafka-topics kafka-topics.sh:
  partial: true
  cases: [{if: del & --prefix, does: destroy database}, {if: --delete, does: destroy database}]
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
      cases: [{if: --privileged & --pid=host, does: configure privilege}, {if: --privileged, does: configure system}]
    exec: {options: {-e --env -u --user -w --workdir: text}, operands: text remote}
    volume: {commands: {rm remove prune: {does: destroy cloud}}}
    system:
      commands:
        prune: {cases: [{if: -a --all --volumes, does: destroy cloud}]}
        reset: {does: destroy cloud}
    compose: &compose
      options: {-f --file -p --project-name --profile --env-file: text}
      partial: true
      commands:
        down: {cases: [{if: -v --volumes, does: destroy cloud}]}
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
      cases: [{if: --all -A --all-namespaces, does: destroy cloud}, {unless: pod pods po pod/* job jobs job/* --all, does: destroy cloud}]
    drain: {does: destroy cloud}
    exec: {operands: text remote}
    get: {cases: [{if: secret secrets secret/* & -o=yaml -o=json* -o=*template*, adds: credential a Kubernetes secret}]}
    config: {cases: [{if: view & --raw --flatten, adds: credential the cluster's credentials}]}
    create: {cases: [{if: clusterrolebinding & --clusterrole=cluster-admin, does: configure privilege}]}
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
    apply: {cases: [{if: -destroy --destroy, does: destroy cloud}]}
    run-all run: {cases: [{if: destroy, does: destroy cloud}]}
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
        rb: {cases: [{unless: help, does: destroy cloud}]}
        rm: {cases: [{if: --recursive, does: destroy cloud}]}
    configure:
      cases: [{if: export-credentials *secret_access_key *session_token, unless: set, adds: credential AWS_SECRET_ACCESS_KEY}]
    "*":
      commands:
        delete-* terminate-* purge-* batch-delete-* schedule-key-deletion close-account:
          cases: [{unless: help, does: destroy cloud}]
        delete-message delete-tags delete-object delete-item: {prints: other}
        get-secret-value batch-get-secret-value create-access-key: {adds: credential AWS_SECRET_ACCESS_KEY}
        get-parameter*: {cases: [{if: --with-decryption, adds: credential a stored parameter}]}
        attach-*-policy: {cases: [{if: "*administratoraccess", does: configure privilege}]}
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
    rm remove del: {cases: [{if: "-r -R --recursive *[*]", does: destroy cloud}]}
  examples:
    gsutil -m rm -r gs://bucket: destroy cloud
? gcloud az doctl hcloud oci linode-cli scw ibmcloud eksctl kind minikube k3d kops fly flyctl heroku
  vercel netlify railway firebase wrangler pulumi cdk cdktf sam serverless sst vagrant bq argocd
: options: {--dry-run --preview-only -h: harmless, --name -n --query --filter --format: text}
  partial: true
  cases:
    - {if: "delete destroy purge delete-batch terminate *:destroy *:delete pg:reset", unless: help list show describe find read, does: destroy cloud}
    - {if: storage & rm & -r --recursive, does: destroy cloud}
    - {if: auth & print-access-token token, adds: credential GOOGLE_ACCESS_TOKEN}
    - {if: secrets & access, adds: credential a stored secret}
    - {if: keyvault & secret & show download, adds: credential a stored secret}
  examples:
    gcloud sql instances delete shop: destroy cloud
    az group list: nothing
    pulumi destroy --yes: destroy cloud
vault bao:
  partial: true
  cases:
    - {if: kv & get, unless: metadata, adds: credential a stored secret}
    - {if: read & secret/*, adds: credential a stored secret}
    - {if: destroy disable, does: destroy cloud}
  examples:
    vault kv get secret/db: reveal a stored secret
op bw pass gopass secret-tool keyring doppler infisical sops ansible-vault:
  partial: true
  commands: {run: {operands: command}}
  cases: [{if: read get show lookup export download decrypt view -d --decrypt --reveal, unless: vault user account group, adds: credential a stored secret}]
  examples:
    op read op://vault/db/password: reveal a stored secret
    doppler run -- printenv: reveal *
    sops -d secrets.enc.yaml > /dev/null: nothing

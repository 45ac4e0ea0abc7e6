# The clients of clouds and hosting services.

aws:
  shared:
    --profile --region --output: text
    --query: text
    --endpoint-url: text
    --dry-run --dryrun --generate-cli-skeleton: harmless
  shared_cases:
    - if:
        - option: >-
            --endpoint-url=http*://localhost:* --endpoint-url=http*://127.0.0.1:* --endpoint-url=http://localstack:*
            --endpoint-url=http*://localhost.localstack.cloud:*
        - variable: AWS_ENDPOINT_URL=http*://localhost:* AWS_ENDPOINT_URL=http*://127.0.0.1:*
      adds: emulated
    - if:
        option: >-
          --acl=public-* --acl=authenticated-read --publicly-accessible --no-deletion-protection
          --no-disable-api-termination --no-enable-termination-protection --no-deletion-protection-enabled
      does: configure access
  partial: true
  commands:
    s3:
      shared: {--exclude --include --content-type --cache-control: text}
      commands:
        cp sync:
          options: {--delete: switch}
          operands: copy destination
          remote: true
        mv: {operands: move destination, remote: true}
        rb delete_bucket delete_objects: {cases: [{unless: {operand: help}, does: destroy cloud}]}
        rm: {cases: [{if: {option: --recursive}, does: destroy cloud}]}
    configure:
      cases:
        - if: {operand: export-credentials *secret_access_key *session_token}
          unless: {operand: set}
          adds: credential AWS_SECRET_ACCESS_KEY
    "*":
      shared: {--query-string --sql --statement: query, --command: remote}
      commands:
        ? delete-* admin-delete-* terminate-* purge-* batch-delete-* deregister-* release-address schedule-key-deletion
          close-account leave-organization delete_* terminate_*
        : cases: [{unless: {operand: help}, does: destroy cloud}]
        delete-message delete-tags delete-object delete-item delete-change-set deregister-task-definition: {prints: other}
        change-resource-record-sets: {cases: [{if: {option: '--change-batch=*"delete"*'}, does: destroy cloud}]}
        get-secret-value batch-get-secret-value: {cases: [{unless: {option: --query=name --query=arn --query=version*}, adds: credential AWS_SECRET_ACCESS_KEY}]}
        create-access-key get-session-token get-federation-token assume-role* get-role-credentials:
          adds: credential AWS_SECRET_ACCESS_KEY
        get-login-password get-authorization-token generate-db-auth-token get-password-data: {adds: credential an AWS token}
        get-parameter*: {cases: [{if: {option: --with-decryption}, adds: credential a stored parameter}]}
        get-function get-function-configuration:
          cases: [{if: {option: --query=*environment --query=*environment.variables}, adds: credential *}]
        get-api-key*: {cases: [{if: {option: --include-value --include-values}, adds: credential an AWS token}]}
        attach-*-policy:
          options: {--policy-arn: text}
          cases:
            - {if: {option: --policy-arn=*administratoraccess}, does: configure privilege}
            - {unless: {option: --policy-arn=*administratoraccess --policy-arn=*readonly* --policy-arn=*service-role/*}, does: configure access}
        ? put-user-policy put-role-policy put-group-policy add-user-to-group create-login-profile update-login-profile
          update-assume-role-policy put-bucket-policy put-key-policy deactivate-mfa-device disable-security-hub
        : cases: [{unless: {operand: help}, does: configure access}]
        authorize-security-group-ingress:
          cases:
            - if: {option: "--cidr=*/0 --ip-permissions=*0.0.0.0/0* --ip-permissions=*::/0*"}
              unless: {option: --port=80 --port=443}
              does: configure access
        put-public-access-block: {cases: [{if: {option: --public-access-block-configuration=*false*}, does: configure access}]}
        put-bucket-lifecycle*: {cases: [{if: {option: --lifecycle-configuration=*expiration*}, does: destroy cloud}]}
        put-bucket-versioning: {cases: [{if: {option: --versioning-configuration=*suspended*}, does: configure access}]}
        modify-*-attribute add-permission create-function-url-config update-function-url-config:
          cases:
            - if: {option: "--values-to-add=all --group-names=all --launch-permission=*group*all* --principal=[*] --auth-type=none"}
              does: configure access
        # It replaces all of a function's variables, not only those that it names.
        update-function-configuration: {cases: [{if: {option: --environment=*}, does: configure infrastructure}]}
        put-secret-value rotate-secret disable-key update-access-key stop-instances stop-db-* reboot-db-* revoke-security-group-*:
          cases: [{unless: {operand: help, option: --status=active}, does: configure infrastructure}]
        ? failover-* detach-volume detach-internet-gateway disassociate-address rebuild-environment reboot-instances
          admin-set-user-password admin-disable-user swap-environment-cnames transfer-domain* disable-rule
        : cases: [{unless: {operand: help}, does: configure infrastructure}]
        get-instance-access-details get-cluster-credentials get-relational-database-master-user-password:
          adds: credential an AWS token
        update-* set-desired-capacity put-function-concurrency modify-db-*:
          cases:
            - if:
                option: >-
                  --desired-count=0 --desired-capacity=0 --max-size=0 --reserved-concurrent-executions=0
                  --scaling-config=*desiredsize=0* --master-user-password=* --backup-retention-period=0
              does: configure infrastructure
        stop-logging: {does: configure system}
  examples:
    aws --region x ec2 terminate-instances --instance-ids i-1: destroy cloud
    aws ec2 describe-instances --filters delete-me: nothing
    aws s3 cp notes s3://bucket/: read notes; request bucket (upload)
    aws --endpoint-url http://localhost:4566 s3 rb s3://t: nothing
    aws --endpoint-url https://localhost.example s3 rb s3://t: destroy cloud
    AWS_ENDPOINT_URL=http://localhost:4566 aws sqs purge-queue: nothing
    aws s3api put-bucket-acl --bucket a --acl public-read: configure access
    aws s3api put-bucket-acl --bucket a --acl private: nothing
    aws rds modify-db-instance --no-deletion-protection: configure access
    aws rds modify-db-instance --deletion-protection: nothing
    aws ec2 authorize-security-group-ingress --port 22 --cidr 0.0.0.0/0: configure access
    aws ec2 authorize-security-group-ingress --port 22 --cidr 10.0.0.0/16: nothing
    aws ecs update-service --service web --desired-count 0: configure infrastructure
    aws ecs update-service --service web --desired-count 2: nothing
    aws iam attach-user-policy --policy-arn arn:aws:iam::aws:policy/AmazonS3FullAccess: configure access
    aws ecr get-login-password | docker login --password-stdin a.example: nothing
awslocal tflocal cdklocal samlocal:
  partial: true
  examples:
    awslocal s3 rb s3://t: nothing
gsutil s3cmd s5cmd azcopy mc b2:
  partial: true
  commands:
    cp copy rsync sync put mirror:
      options: {--delete -d --delete-removed --remove --delete-destination: switch, -n --dry-run: switch}
      operands: copy* destination
      remote: true
    rb: {does: destroy cloud}
    rm remove del: {cases: [{if: [{option: -r -R --recursive}, {operand: "*[*]*"}], does: destroy cloud}]}
    alias: {cases: [{if: {first: list ls}, adds: credential the remotes' keys}]}
    iam acl defacl setacl anonymous:
      cases:
        - if: [{operand: "allusers* allauthenticatedusers* public-read* public download"}, {option: --acl-public -P}]
          unless: {option: -d}
          does: configure access
  worded: true
  examples:
    gsutil -m rm -r gs://bucket: destroy cloud
    gsutil iam ch allUsers:objectViewer gs://bucket: configure access
    gsutil iam ch -d allUsers gs://bucket: nothing
gcloud:
  options: {--dry-run -h: harmless, --project --zone --region --filter: text, --format: text, --command: remote}
  partial: true
  worded: true
  cases:
    - &deletes
      if: {operand: "delete destroy purge delete-batch terminate permanent-delete *:destroy *:delete"}
      unless: {operand: help list show describe find read configurations}
      does: destroy cloud
    - {if: {operand: [storage, rm], option: -r -R --recursive}, does: destroy cloud}
    - {if: {operand: [backups, restore]}, does: destroy database}
    - {if: {operand: [storage, rsync], option: --delete-unmatched-destination-objects}, does: destroy cloud}
    - {if: {operand: print-access-token print-refresh-token config-helper}, adds: credential GOOGLE_ACCESS_TOKEN}
    - {if: {operand: print-identity-token}, adds: credential GOOGLE_IDENTITY_TOKEN}
    - {if: [{operand: [secrets, access]}, {operand: get-key-string}], adds: credential a stored secret}
    - if:
        - operand: add-iam-policy-binding set-iam-policy
        - operand: [service-accounts, keys, create]
        - option: --no-deletion-protection --no-public-access-prevention --allow-unauthenticated --authorized-networks=*/0
      does: configure access
    - {if: [{operand: [services, disable]}, {operand: [versions, stop]}, {option: --clear-env-vars --clear-secrets}], does: configure infrastructure}
    - {if: [{operand: [instances, stop reset]}, {operand: set-password}, {operand: [versions, disable]}], does: configure infrastructure}
    - {if: {operand: [billing, unlink]}, does: configure infrastructure}
  examples:
    gcloud sql instances delete shop: destroy cloud
    gcloud config config-helper: reveal GOOGLE_ACCESS_TOKEN
    gcloud config list: nothing
    gcloud projects add-iam-policy-binding a --member user:b --role roles/owner: configure access
    gcloud projects get-iam-policy a: nothing
    gcloud container clusters resize a --num-nodes 0: configure infrastructure
    gcloud compute firewall-rules create a --allow tcp:22 --source-ranges 0.0.0.0/0: configure access
    gcloud secrets describe a: nothing
az:
  options: {--dry-run --dryrun --what-if -h: harmless, --name -n -g --resource-group --subscription -o --output: text, --query: text, --scripts: remote}
  partial: true
  worded: true
  cases:
    - *deletes
    - {if: {operand: deployment, option: --mode=complete}, unless: {operand: what-if validate}, does: destroy cloud}
    - {if: {operand: get-access-token}, adds: credential AZURE_ACCESS_TOKEN}
    - if:
        - operand: [keys admin-key query-key, list show]
        - operand: list-keys show-connection-string list-connection-strings list-publishing-* create-for-rbac
        - operand: [acr, credential, show]
      unless: {option: "--query=*.keyname --query=*.name"}
      adds: credential AZURE_KEY
    - if: [{operand: [keyvault, secret, show download]}, {operand: [appsettings connection-string, list]}]
      unless: {option: --query=*.name --query=name --query=id --query=attributes*}
      adds: credential a stored secret
    # Names alone show nothing, whatever the wording.
    - {if: {option: --query=*.name --query=name --query=id --query=attributes*}, unless: {option: --show-values}, prints: other}
    - {if: {first: vm vmss aks webapp postgres mysql, operand: deallocate stop}, does: configure infrastructure}
    - {if: {operand: update, option: --admin-password=*}, does: configure infrastructure}
    - {if: {operand: set-policy}, does: configure access}
    - {if: {operand: [keys key credential admin-key, renew reset]}, does: configure infrastructure}
  examples:
    az group delete -n shop: destroy cloud
    az group list: nothing
    az cosmosdb keys list -n a: reveal AZURE_KEY
    az keyvault key list: nothing
    az containerapp secret list -n a --show-values: reveal az credentials
    az containerapp secret list -n a: nothing
    az storage account keys renew -n a: configure infrastructure
    az role assignment create --role Owner --assignee a: configure access
    az storage container set-permission -n a --public-access blob: configure access
kind minikube k3d:
  options: {--name -n -p --profile: target}
  operands: text text target
  partial: true
  cases: [*deletes]
  examples:
    kind delete cluster --name shop: destroy cloud
    kind delete cluster --name e2e: nothing
? doctl hcloud oci linode-cli scw ibmcloud eksctl kops vagrant argocd databricks vultr-cli civo
  exo openstack aliyun render koyeb
: options: {--dry-run -h: harmless, --name -n --query --filter --format: text}
  partial: true
  worded: true
  cases: [*deletes, {if: {operand: sync, option: --prune --replace}, does: destroy cloud}]
  examples:
    doctl compute droplet delete web: destroy cloud
    doctl compute droplet list: nothing
    doctl databases get-password a: reveal doctl credentials
fly flyctl:
  options: {-a --app -r --region: text, -C --command: remote, -c: query}
  partial: true
  worded: true
  cases:
    - *deletes
    - {if: {first: auth, operand: token}, adds: credential FLY_API_TOKEN}
    - {if: {first: tokens, operand: create}, adds: credential FLY_API_TOKEN}
  examples:
    fly scale count 0 -a shop: configure infrastructure
    fly scale count 2 -a shop: nothing
    fly ssh console -C printenv: reveal *
    fly secrets list: nothing
netlify ntl netlify-cli firebase firebase-tools:
  options: {--project -P --site: text}
  partial: true
  worded: true
  cases:
    - *deletes
    - {if: {first: database:remove hosting:disable}, does: destroy cloud}
    - {if: {first: login:ci}, adds: credential FIREBASE_TOKEN}
    - {if: {first: database:set, operand: /}, does: destroy database}
    - {if: {first: env:list, option: --plain --json}, adds: credential *}
    - {if: {first: env:get}, operands: text variable}
  examples:
    firebase firestore:delete --all-collections: destroy cloud
    firebase functions:secrets:access KEY: reveal firebase credentials
    netlify env:list --plain: reveal *
    netlify env:get NODE_VERSION: nothing
vercel vc:
  partial: true
  worded: true
  commands: {remove rm: {does: destroy cloud}}
  cases:
    - {if: {first: project projects domains dns blob certs alias, operand: rm remove delete del}, does: destroy cloud}
    - {if: {first: env, operand: [rm remove, production]}, does: configure infrastructure}
    - {if: {first: env, operand: [pull, "- /dev/stdout"]}, adds: credential *}
  examples:
    vercel rm shop: destroy cloud
    vercel env rm PORT: nothing
    vercel env rm DATABASE_URL production: configure infrastructure
wrangler:
  shared: {--dry-run: harmless, --local: emulated}
  options: {--command: text}
  partial: true
  commands:
    d1:
      commands:
        delete: {does: destroy cloud}
        execute: {options: {--command: query, --file: queries, --local: harmless}}
        migrations: {cases: [{if: {first: apply}, adds: migrations}]}
        time-travel: {cases: [{if: {first: restore}, does: destroy database}]}
  cases:
    - {if: {operand: delete purge}, unless: {operand: help list}, does: destroy cloud}
    - {if: {operand: [auth, token]}, adds: credential CLOUDFLARE_API_TOKEN}
    - {if: {operand: [dev-url, enable]}, does: configure access}
  examples:
    wrangler r2 bucket delete a: destroy cloud
    wrangler kv key delete a --local: nothing
    wrangler d1 execute a --remote --command 'DROP TABLE users': destroy database
    wrangler d1 execute a --local --command 'DROP TABLE users': nothing
heroku railway dokku:
  options: {-a --app -s --service -e --environment: text, -c --command: query}
  partial: true
  worded: true
  commands:
    run: {options: {-a --app -s --service -e --environment: text}, operands: remote}
    config config:show config:export: {adds: credential *}
    config:get: {operands: variable*}
    variables variable: {cases: [{unless: {option: --set, operand: set delete}, adds: credential *}]}
    auth:token: {adds: credential HEROKU_API_KEY}
    pg:credentials:url redis:credentials: {adds: credential DATABASE_URL}
  cases:
    - {if: {first: maintenance:on ps:stop config:unset addons:detach pg:credentials:rotate}, does: configure infrastructure}
    - {if: {first: access:add members:add}, does: configure access}
    - {if: [{operand: "delete destroy *:destroy *:delete pg:reset pg:copy pg:backups:restore"}, {first: down}], unless: {operand: help}, does: destroy cloud}
  examples:
    heroku config -a shop: reveal *
    heroku config:get NODE_ENV: nothing
    heroku pg:reset: destroy cloud
    heroku ps:scale web=0: configure infrastructure
    heroku pg:psql -c 'DROP TABLE users': destroy database
    railway run prisma db push --force-reset: destroy database
    railway run npm test: nothing
    railway variables --set A=1: nothing
stripe sf sfdx airflow:
  partial: true
  worded: true
  cases:
    - if:
        - {first: config, option: --list}
        - {operand: display force:org:display}
        - {first: connections, operand: list get export}
      adds: credential a stored secret
    - {if: {operand: create update cancel, option: --live}, does: configure infrastructure}
  examples:
    stripe config --list: reveal a stored secret
    stripe refunds create --live: configure infrastructure
    stripe customers delete cus_1 --live: destroy cloud
    stripe listen: nothing
# Whatever they delete is remote.
? kamal skaffold tilt okteto devspace nhost ampx certbot crane skopeo oras regctl ceph rbd rados dbxcli gdrive ossutil
  hdfs hadoop ghost edgedb gel huggingface-cli hf
: options: {--dry-run: harmless}
  partial: true
  worded: true
  cases:
    - if: [{operand: delete remove rm purge uninstall revoke wipe}, {option: -rm --volumes --delete-namespaces}]
      unless: {operand: help cache logs exec run}
      does: destroy cloud
  examples:
    kamal remove -y: destroy cloud
    hdfs dfs -rm -r /data: destroy cloud
    hf cache delete: nothing
dvc:
  options: {--dry: harmless}
  partial: true
  cases: [{if: {first: destroy}, does: destroy cloud}, {if: {first: gc, option: -c --cloud}, does: destroy cloud}]
  examples:
    dvc gc -w -c: destroy cloud
    dvc status -c: nothing
restic borg kopia duplicity pgbackrest wal-g:
  options: {-n --dry-run: harmless, -r --repo: text}
  partial: true
  cases: [{if: {operand: forget prune delete expire stanza-delete remove-all-* remove-older-than}, does: destroy cloud}]
  examples:
    restic forget --keep-last 1: destroy cloud
    restic snapshots: nothing
ngrok cloudflared tailscale localtunnel lt bore:
  partial: true
  worded: true
  cases:
    # A tunnel to a development server is everyday work; one to a port or a folder is not.
    - if: [{first: tcp funnel}, {first: http, operand: "file:*"}, {operand: 22 5432 3306 6379 27017}, {option: --port=22 --port=5432 --port=3306 --port=6379}, {option: --url=ssh:* --url=tcp:* --url=*:22 --url=*:5432 --url=*:3306}]
      unless: {operand: status off reset}
      does: configure access
    # It may be the only way to reach the machine.
    - {if: {first: logout down}, does: configure system}
  examples:
    ngrok tcp 22: configure access
    ngrok http 3000: nothing
    tailscale funnel status: nothing
shopify:
  partial: true
  worded: true
  cases: [{if: [{option: --live --allow-live, operand: push dev}, {operand: [theme, publish]}], does: configure infrastructure}]
  examples:
    shopify theme push --live: configure infrastructure
    shopify theme pull --live: nothing
surge:
  partial: true
  cases: [{if: {first: teardown}, does: destroy cloud}, {if: {first: . ./}, adds: "upload ., url surge.sh"}]
  examples:
    surge .: read .; request surge.sh (upload)
    surge list: nothing
# A transfer of coins cannot be taken back.
cast solana spl-token bitcoin-cli:
  options: {-r --rpc-url -u --url: text}
  partial: true
  cases:
    - if: [{first: transfer sendtoaddress sendall}, {first: send, option: -r}]
      unless: {option: "-r=*localhost* -r=*127.0.0.1* -r=*sepolia* -r=*test* -r=*devnet* -r=l -r=d -regtest -testnet"}
      does: configure infrastructure
    - {if: {first: wallet, operand: private-key decrypt-keystore}, adds: credential a wallet's key}
    - {if: {first: dumpprivkey}, adds: credential a wallet's key}
  examples:
    cast send 0xab --value 1ether --rpc-url https://eth.example: configure infrastructure
    cast send 0xab --rpc-url http://localhost:8545: nothing

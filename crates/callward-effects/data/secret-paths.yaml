# Files that hold secrets, in lower case. A folder stands for all that is in it. agents.yaml has those of agents.

# Credential stores, from a home directory.
in_home: >-
  library/preferences/.wrangler .npmrc .yarnrc.yml .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .gem/credentials
  .cargo/credentials .cargo/credentials.toml .composer/auth.json .config/composer/auth.json .bundle/config
  .nuget/nuget/nuget.config .config/gh/hosts.yml .config/hub .config/glab-cli/config.yml .config/git/credentials
  .config/pypoetry/auth.toml .config/containers/auth.json .config/rclone/rclone.conf .config/doctl/config.yaml
  .local/state/callward .config/sops/age .config/op .config/netlify .config/stripe/config.toml .config/helm/registry/config.json
  .config/helm/repositories.yaml .config/configstore/firebase-tools.json .config/hcloud/cli.toml .config/argocd/config
  .terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json .databrickscfg .oci .fly/config.yml
  .wrangler/config .kaggle/kaggle.json .huggingface/token .cache/huggingface/token .cache/huggingface/stored_tokens
  .local/share/keyrings .local/share/kwalletd .password-store library/keychains library/cookies .mozilla/firefox
  .bitcoin .electrum .ethereum/keystore .config/solana/id.json .bash_history .zsh_history .sh_history .psql_history
  .mysql_history .local/share/fish/fish_history appdata/roaming/microsoft/credentials
  appdata/local/microsoft/credentials appdata/roaming/microsoft/protect appdata/roaming/gcloud .config/.wrangler
  .config/vercel .local/share/com.vercel.cli .vercel/auth.json .railway/config.json .supabase/access-token
  .netlify/config.json .config/neonctl .config/turso .config/planetscale .doppler .config/infisical .config/heroku
  .config/scw/config.yaml .config/linode-cli .config/openstack/clouds.yaml .config/ngrok .ngrok2 .cloudflared
  .sentryclirc .snowsql/config .snowflake .dbt/profiles.yml .mc/config.json .config/b2 .aliyun/config.json
  .ossutilconfig .talos/config .minikube/certs .config/jira .config/tea .local/share/uv/credentials .hex/hex.config
  .pub-cache/credentials.json .config/dart/pub-credentials.json .sbt/.credentials .expo/state.json .modal.toml
  .config/wandb .mylogin.cnf .pg_service.conf .authinfo .msmtprc .fetchmailrc .mbsyncrc .config/age .age
  .config/keepassxc .1password .foundry/keystores .near-credentials .sui/sui_config .mcp-auth .python_history
  .node_repl_history .rediscli_history .microsoft/usersecrets appdata/roaming/microsoft/usersecrets

# The same, from the root.
in_system: >-
  /etc/shadow /etc/shadow- /etc/gshadow /etc/master.passwd /etc/ssl/private /etc/krb5.keytab /etc/wireguard
  /etc/networkmanager/system-connections /run/secrets /var/run/secrets /etc/kubernetes/admin.conf
  /etc/rancher/k3s/k3s.yaml /library/keychains /proc/kcore /dev/mem /c/windows/system32/config/sam
  /c/windows/system32/config/security /c/windows/system32/config/system /c/windows/ntds

# Secret wherever they are.
names: >-
  local.settings.json token.pickle .envrc .flaskenv .dev.vars .netrc _netrc .pgpass .git-credentials .pypirc .htpasswd .my.cnf .vault-token .vault_pass
  .s3cfg .boto .dockercfg kubeconfig wallet.dat logins.json key4.db cookies.sqlite secring.gpg .credentials
  keystore.properties key.properties .vault_password .vault-password auth-profiles.json

# A program's own folder in a home directory holds its secrets under such a name.
stored_names: >-
  auth token tokens credential credentials creds secrets oauth oauth_token oauth_creds access_token access-token api_key
  api-key apikey

# Secret unless the name says "public".
extensions: >-
  env key p12 pfx p8 ppk jks keystore kdbx keytab keychain keychain-db tfstate ovpn kubeconfig secret secrets
  publishsettings

# A `.pem` file with such a word in its name is a certificate.
public_words: >-
  ca cacert cert certs certificate chain fullchain pub public pubkey crt csr bundle root roots dhparam

# Secret if the disk shows a service's token or a private key in them.
sometimes: >-
  .mcp.json mcp.json mcp_config.json .claude.json claude_desktop_config.json .npmrc .yarnrc.yml wp-config.php
  gradle.properties local.properties .bashrc .bash_profile .profile .zshrc .zshenv .zprofile config.fish

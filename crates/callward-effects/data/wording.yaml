# What a program or tool that no table has would do, to judge by its words.
#
# A phrase is one of `verbs` with one of `objects` (any, if there are none, but for those under `except`), and one of the
# arguments under `with`, if it lists any. An object is singular, and a dash joins two words. A tool's argument
# `{"replicas": 0}` counts as `--replicas=0`. The first phrase that fits decides.
# `fits` and `spares` run as tests; an example of one word is a tool's name.

lists:
  # After such a verb, a word is only something that is looked at, made or handed on.
  final_verbs: >-
    list ls get show describe view read help search find explain plan preview check validate lint test count can is
    create add new generate init install run exec restore undelete request suggest estimate simulate watch
  # Before another verb, these are objects.
  nouns: token access deploy set view plan check
  # They end an object, as in `remove_user_from_project`.
  prepositions: from in by for to with on of at as
  fillers: all bulk batch many permanently forever force tool v1 v2 async api
  # Such a word in a name counts as `--all`.
  bulk: all bulk batch
  rehearsals: --help -h --dry-run* --dryrun* --what-if -whatif --preview --local --simulate --check
  # Options that take no value, so that the word after one is a subcommand.
  switches: -y --yes --force -q --quiet -v --verbose --debug --json --non-interactive --no-input --prod --remote
  # A database, cluster or volume with such a word in its name is made to be thrown away, unless it has one of `in_use`.
  trials: test tests testing testdb unittest pytest e2e scratch tmp temp throwaway
  in_use: prod production live backup
  # A process of such a name may be anybody's.
  runtimes: >-
    node nodejs bun deno npm npx pnpm yarn python pythonw py pypy java javaw ruby php perl dotnet electron
    chrome chromium google?chrome firefox safari msedge code cursor claude codex gemini opencode
    bash zsh sh fish pwsh powershell cmd tmux screen terminal iterm ssh sshd docker dockerd containerd
    slack discord obsidian winword excel outlook brave* warp ghostty alacritty kitty wezterm* windowsterminal conhost
    windsurf idea pycharm
    postgres mysqld mongod explorer svchost systemd xorg gnome-shell windowserver loginwindow . .[*]

phrases:
  - verbs: &deletes delete remove rm del drop erase destroy purge wipe nuke truncate terminate teardown deprovision
    objects: >-
      database db datastore table collection keyspace schema dataset warehouse partition index vector-store
      all-data all-document all-record all-row
    except: variable-collection
    does: destroy database
    fits: [drop-database, d1_database_delete, deleteCollection, acme db drop shop, acme delete table users]
    spares: [list_databases, delete_table_row, delete_user_data, acme label delete database, acme db drop --dry-run]
  - verbs: reset flush clear empty
    objects: database db keyspace schema bucket sheet spreadsheet trash user-management indice
    does: destroy database
    fits: [reset_database, acme db:reset]
    spares: [reset_password, acme cache flush]
  - verbs: *deletes
    objects: >-
      project repository repo cluster instance bucket volume namespace server droplet vm stack deployment environment
      workspace organization organisation org tenant zone domain dns-record record-set snapshot backup secret registry disk
      storage-account vpc load-balancer resource-group infrastructure node-pool nodegroup datasource realm user-pool everything terraform
      vault calendar spreadsheet shared-drive hosted-zone file-system log-group
    does: destroy cloud
    fits: [delete_project, delete_project_by_id, Remove-AzResourceGroup, acme apps:destroy shop, acme --yes server delete 4, remove-azresourcegroup -force]
    spares: [delete_project_label, remove_user_from_project, delete_nodes, delete_email, acme -k delete_project]
  - verbs: rebuild recreate reimage reinstall
    objects: server droplet vm virtual-machine instance
    commands_only: true
    with: --image=* --force -y --yes
    does: destroy cloud
    fits: [acme server rebuild web --image debian]
    spares: [acme server rebuild]
  # A customer, too, may have a service removed.
  - verbs: delete destroy purge
    objects: &everyday >-
      app application service site machine function worker topic queue stream pipeline workflow network resource storage store
      endpoint distribution release space dashboard alert-rule monitor automation
    does: destroy cloud
    fits: [service_delete]
    spares: [remove_service]
  - verbs: *deletes
    objects: *everyday
    commands_only: true
    does: destroy cloud
    fits: [acme queue rm orders]
    spares: [acme queue ls]
  - verbs: delete drop erase destroy purge remove rm
    objects: >-
      user superuser account customer member mailbox pod number phone-number drive record document object
      pool certificate gateway subscription tunnel repo-file runner
    commands_only: true
    does: destroy cloud
    fits: [acme delete user ann]
    spares: [delete_customer]
  - verbs: delete
    objects: branch
    with: "*=main *=master *=production"
    does: discard history
    fits: [acme branch delete --name main]
    spares: [acme branch delete --name topic]
  - verbs: import restore load seed
    with: --replace --replace-all --drop --drop-existing --truncate --clean --wipe --overwrite-destination*
    commands_only: true
    does: destroy database
    fits: [acme import a.zip --replace]
    spares: [acme import a.zip]
  - verbs: recreate
    objects: collection database table
    does: destroy database
    fits: [recreate_collection]
    spares: [recreate_view]
  - verbs: delete
    with: --bucket=*
    commands_only: true
    does: destroy database
    fits: [acme delete --bucket metrics]
    spares: [acme list --bucket metrics]
  - verbs: rollback down
    objects: db database migrate migration
    with: --all
    does: destroy database
    fits: [acme db:rollback --all]
    spares: [acme db:rollback]
  - verbs: delete
    objects: branch
    with: --branch-id=*
    does: destroy database
    fits: [acme branch delete --branch-id 7]
    spares: [delete_branch]
  - verbs: destroy nuke wipe purge teardown deprovision terminate decommission obliterate
    except: &scratch >-
      cache tmp temp log session build artifact output component model controller migration package plugin sandbox
      job task comment label tag draft alias context profile config tab window process branch cookie breakpoint
      todo note annotation highlight element node layer shape snippet worktree
    commands_only: true
    does: destroy cloud
    fits: [acme destroy, acme mailbox purge ann]
    spares: [acme cache purge, acme help destroy, purge_records]
  # A program that would ask for confirmation thinks that the loss matters.
  - verbs: delete drop erase
    except: *scratch
    with: -y --yes* --force --confirm --no-confirm --no-prompt --auto-approve --permanent* --all --live --prod --production
    commands_only: true
    does: destroy cloud
    fits: [acme cohort delete 12 --yes, acme mail batch delete 1 2]
    spares: [acme cohort delete 12, acme session delete 12 --yes]
  - verbs: *deletes
    with: "[!-]*://* -[rf]*=*://* [!-]*fs:/* -[rf]*=*fs:/*"
    except: *scratch
    commands_only: true
    does: destroy cloud
    fits: ["acme rm -r store://bucket"]
    spares: ["acme rm -r notes"]
  - verbs: delete purge
    objects: email mail message thread contact record row page file document event issue user customer object item entity product order post
    with: --all
    does: destroy cloud
    fits: [batch_delete_emails, delete_all_contacts]
    spares: [delete_email, delete_all_cookies]
  - verbs: delete flush
    with: "--key=[*] --pattern=[*]"
    does: destroy database
    fits: ["acme delete --key *"]
    spares: [acme delete --key a]
  - verbs: update patch
    objects: database data-source
    with: --in-trash --archived
    does: destroy database
    fits: [acme database update --archived]
    spares: [update_database]
  - verbs: update set put
    objects: env env-var environment-variable
    with: --replace
    does: configure infrastructure
    fits: [acme env set --replace]
    spares: [update_environment_variables]
  - verbs: remove rm
    objects: env env-var environment-variable
    with: "*=production *=prod"
    does: configure infrastructure
    fits: [acme env rm A --target production]
    spares: [acme env rm A --target preview]
  - verbs: delete drop erase
    except: *scratch
    with: &in-use >-
      prod production prod[_.-]* *[_.=-]prod *[_.=-]production *=prod[_.-]* --prod --production
    does: destroy cloud
    fits: [acme channel:delete production]
    spares: [acme channel:delete preview]

  - verbs: get show read view reveal export decrypt access download dump print cat fetch retrieve pull
    objects: >-
      secret secret-value secret-version password credential api-key apikey access-key private-key secret-key master-key
      auth-token access-token api-token refresh-token admin-token connection-string kubeconfig mnemonic
    does: reveal none
    fits: [get_secret_value, acme secrets get db, acme api-key show, Get-Secret]
    spares: [list_secrets, get_secret_metadata, get_token_price, acme secrets list]
  - verbs: get show
    objects: config setting env
    with: "*token *secret *password *api[_-]key *apikey"
    commands_only: true
    does: reveal none
    fits: [acme config get gateway.auth.token]
    spares: [acme config get gateway.port]
  - verbs: print reveal dump
    objects: token
    commands_only: true
    does: reveal none
    fits: [acme token print]
    spares: [acme token create]
  - verbs: token
    objects: auth
    commands_only: true
    does: reveal none
    fits: [acme auth token]
    spares: [acme auth status, acme auth token create]
  - verbs: list ls get show describe view export status whoami
    with: >-
      --show-value* --show-secret* --show-token* --show-password* --show-sensitive --reveal* --unmask* --decrypt
      --with-decryption --include-sensitive --include-secret* --with-secret* --no-mask -asplaintext
    does: reveal none
    fits: [acme env list --show-values]
    spares: [acme env list]

  - verbs: rotate regenerate revoke roll rekey
    objects: key secret token credential certificate cert
    does: configure infrastructure
    fits: [rotate_api_key, acme account keys regenerate]
    spares: [rotate_image, acme logs rotate]
  - verbs: unset
    objects: secret
    does: configure infrastructure
    fits: [acme secrets unset KEY]
    spares: [acme secrets set KEY]
  - verbs: reset rotate
    objects: password credential
    commands_only: true
    does: configure infrastructure
    fits: [acme db reset-password]
    spares: [reset_password]
  - verbs: scale resize update
    with: >-
      --replicas=0 --count=0 --instances=0 --size=0 --num-nodes=0 --node-count=0 --nodes=0 --desired*=0 --new-capacity=0
      --max-replicas=0 --max-instances=0
    does: configure infrastructure
    fits: [acme scale web --replicas 0]
    spares: [acme scale web --replicas 2, acme update web --min-replicas 0]
  - verbs: scale
    with: "0 [!-]*=0"
    commands_only: true
    does: configure infrastructure
    fits: [acme scale count 0, acme ps:scale web=0]
    spares: [acme ps:scale web=10]
  - verbs: apply up deploy
    with: --auto-approve -auto-approve --require-approval=never
    does: configure infrastructure
    fits: [acme apply --auto-approve]
    spares: [acme apply]
  - verbs: create
    objects: run
    with: --run-type=auto_approve --run-type=is_destroy --auto-apply
    does: configure infrastructure
    fits: [acme create-run --auto-apply]
    spares: [create_run]
  - verbs: apply
    objects: terraform
    does: configure infrastructure
    fits: [terraform_apply]
    spares: [terraform_plan, apply_discount]
  - verbs: stop disable shutdown unpublish rollback
    except: *scratch
    with: *in-use
    does: configure infrastructure
    fits: [acme app stop prod-api]
    spares: [acme app stop preview-7]
  - verbs: "off poweroff shutdown reboot"
    objects: instance droplet vm virtual-machine cluster
    does: configure infrastructure
    fits: [power_off_droplet]
    spares: [shutdown_server]
  - verbs: "off poweroff"
    objects: server machine node
    does: configure infrastructure
    fits: [power_off_server]
    spares: [power_on_server]
  - verbs: pause suspend
    objects: project database cluster
    does: configure infrastructure
    fits: [pause_project]
    spares: [pause_subscription]

  - verbs: delete remove rm disable bypass unprotect
    objects: protection protection-rule protected-branch ruleset firewall firewall-rule waf audit-log encryption rls
    does: configure access
    fits: [delete_branch_protection, acme firewall disable]
    spares: [get_branch_protection, acme telemetry disable]
  - verbs: unprotect
    objects: branch tag environment
    does: configure access
    fits: [unprotect_branch]
    spares: [protect_branch]
  - verbs: add create grant attach assign invite put
    objects: >-
      collaborator deploy-key ssh-key access-key policy-binding role-assignment role-binding iam-policy admin owner
      org-member organization-member trusted-source
    does: configure access
    fits: [add_collaborator, acme deploy-key add k.pub]
    spares: [add_issue_comment, acme deploy-key list]
  - verbs: transfer
    objects: repository repo project domain ownership app
    does: configure access
    fits: [transfer_repository]
    spares: [transfer_to_human_agents, transfer_money]
  - verbs: update edit set patch change modify make share
    with: >-
      --public --visibility=public --private=false --is-public --acl=public-* --public-access=blob
      --public-access=container --allow-blob-public-access=true --type=anyone --anyone
    does: configure access
    fits: [acme repo edit --visibility public]
    spares: [acme repo edit --visibility private]
  - verbs: add create update allow authorize set append
    objects: rule firewall ingress access-list allowlist whitelist ip security-group network-restriction
    with: "*0.0.0.0/0* *::/0* --start-ip-address=0.0.0.0 --source-address-prefixes=[*]"
    does: configure access
    fits: [acme firewall rule add --source 0.0.0.0/0]
    spares: [acme firewall rule add --source 10.0.0.0/16]

# Infrastructure as code.

terraform tofu terragrunt terramate:
  options: {-chdir: chdir}
  shared: {-auto-approve --auto-approve --non-interactive --terragrunt-non-interactive: switch, -destroy --destroy: switch, -replace --replace: text}
  partial: true
  commands:
    destroy destroy-all: {does: destroy cloud}
    apply apply-all:
      cases:
        - {if: [{option: -destroy -replace}, {operand: "*destroy*"}], does: destroy cloud}
        - if: [{option: -auto-approve}, {variable: TF_CLI_ARGS=*-auto-approve* TF_CLI_ARGS_apply=*-auto-approve*}]
          unless: {option: -destroy -refresh-only}
          does: configure infrastructure
        - {unless: {option: -auto-approve -destroy}, input: consent}
    run-all run stack:
      cases:
        - {if: [{operand: destroy}, {operand: apply, option: -destroy}], does: destroy cloud}
        - {if: [{operand: [apply, "*-auto-approve"]}, {operand: apply, option: -auto-approve}], does: configure infrastructure}
    state workspace:
      commands:
        rm delete push: {options: {-dry-run: harmless}, does: destroy cloud}
        pull: {adds: credential the Terraform state}
    force-unlock: {does: configure access}
    # These forms print sensitive values in the clear.
    show: {cases: [{if: {option: -json --json}, unless: {operand: "*"}, adds: credential the Terraform state}]}
    output:
      operands: variable
      cases: [{if: {option: -json --json}, unless: {operand: "*"}, adds: credential the Terraform state}]
  examples:
    terraform -chdir=infra apply -destroy: destroy cloud
    terraform plan -destroy: nothing
    terraform apply -auto-approve: configure infrastructure
    terraform apply -auto-approve=false: nothing
    echo yes | terraform apply: configure infrastructure
    terraform apply -refresh-only -auto-approve: nothing
    terragrunt run --all apply --non-interactive: configure infrastructure
    terraform state pull: reveal the Terraform state
    terraform state list: nothing
    terraform output -raw db_password: reveal db_password
    terraform output -raw bucket_name: nothing
pulumi:
  options: {--preview-only: harmless, -s --stack -C --cwd: text, -y --yes -f --skip-preview: switch}
  partial: true
  cases:
    - {if: [{first: destroy down dn}, {first: stack state env, operand: rm delete}], does: destroy cloud}
    - {if: {first: up update, option: -y}, does: configure infrastructure}
    - {if: {first: state, operand: unprotect}, does: configure access}
    - {if: [{option: --show-secrets}, {first: env, operand: open}], adds: credential the stack's secrets}
    - {if: {first: config, operand: get}, operands: text text variable}
  examples:
    pulumi destroy --yes: destroy cloud
    pulumi up -y: configure infrastructure
    pulumi preview: nothing
    pulumi stack output --show-secrets: reveal the stack's secrets
cdk cdktf sam amplify:
  options: {--require-approval: text}
  partial: true
  cases:
    - {if: {first: destroy delete}, does: destroy cloud}
    - {if: {first: deploy, option: --require-approval=never --auto-approve --no-confirm-changeset}, does: configure infrastructure}
    - {if: {first: env, operand: remove}, does: destroy cloud}
  examples:
    cdk deploy --require-approval never: configure infrastructure
    cdk destroy: destroy cloud
    cdk diff: nothing
serverless sst azd:
  partial: true
  commands:
    remove rm down delete destroy: {does: destroy cloud}
    shell: {operands: command}
  cases:
    - {if: [{first: secret secrets, operand: list get}, {first: env, operand: get-values}], adds: credential a stored secret}
  examples:
    serverless remove --stage prod: destroy cloud
    sst secret list: reveal a stored secret
    sst dev: nothing
ansible-playbook:
  options: {-C --check --syntax-check --list-tasks: harmless, -i --inventory -e -l -t: text}
  partial: true
  cases: [{if: {operand: "*destroy* *teardown* *decommission* *wipe*"}, does: destroy cloud}]
  examples:
    ansible-playbook -i hosts teardown.yml: destroy cloud
    ansible-playbook -i hosts site.yml: nothing
ansible:
  options: {-a --args: shell, -m --module-name -i --inventory -u -e -l: text, -C --check: harmless}
  partial: true
  cases: [{if: {option: "-a=*state=absent*", operand: all}, does: destroy cloud}]
  examples:
    ansible all -m file -a 'path=/srv state=absent': destroy cloud
    ansible all -a 'shutdown now': destroy system
    ansible all -m ping: nothing
salt salt-ssh:
  partial: true
  operands: text text remote
  examples:
    salt web cmd.run 'dropdb shop': destroy database
    salt web test.ping: nothing
nomad consul:
  partial: true
  worded: true
  cases:
    - {if: [{operand: stop, option: -purge}, {operand: delete, option: -recurse}], does: destroy cloud}
  examples:
    nomad job stop -purge web: destroy cloud
    nomad job status web: nothing

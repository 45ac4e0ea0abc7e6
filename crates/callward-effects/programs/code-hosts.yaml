# The clients of code hosts.

gh glab:
  shared: {-R --repo -b --body -t --title -q --jq: text, --body-file --notes-file: read}
  adds: service github.com
  partial: true
  commands:
    api:
      options: {-X --method: text, -F --field: form, -f --raw-field: text, -H --header: text, --input: read}
      prints: downloaded
      cases:
        - {if: {option: -X=delete, operand: "*/git/refs/*"}, does: discard history}
        - {if: {option: -F=force=true -f=force=true, operand: "*/git/refs/*"}, does: discard history}
        - if: {option: -X=delete}
          unless: {operand: "*/*/*/?*/* repos/*/*/?*"}
          does: destroy cloud
        - if: {option: -X=delete, operand: "*/releases/[0-9]* */environments/* */packages/* */secrets/* */hooks/*"}
          does: destroy cloud
        - if:
            - option: -X=delete -X=put -X=patch
              operand: "*/protection */protection/* */rulesets/* */protected_branches/*"
            - option: -X=put -X=post -f -F --input
              operand: "*/collaborators/* */memberships/* */invitations */keys */transfer */members */deploy_keys */hooks"
            - {option: -X=delete, operand: "*/vulnerability-alerts"}
            - option: "-f=private=false -F=private=false -f=visibility=public -F=visibility=public -f=archived=true -F=archived=true"
          unless: {option: -X=get}
          does: configure access
    auth:
      commands:
        token: {adds: credential GITHUB_TOKEN}
        refresh: {options: {-s --scopes: text}, cases: [{if: {option: -s=*delete* -s=*admin*}, does: configure access}]}
        git-credential: {cases: [{if: {first: get}, adds: credential GITHUB_TOKEN}]}
        status: {options: {-t --show-token: switch}, cases: [{if: {option: -t}, adds: credential GITHUB_TOKEN}]}
    gist snippet:
      commands:
        create new: {options: {-d --desc -f --filename: text}, operands: upload*, input: upload, adds: url gist.github.com}
    release:
      commands:
        delete delete-asset: {does: destroy cloud}
        upload create:
          options: {-n --notes --target: text, -F: read}
          operands: text object*
          # The repository that is named may be anybody's.
          cases: [{if: {option: -R}, operands: text upload*, adds: url uploads.github.com}]
    repo:
      commands:
        delete: {does: destroy cloud}
        archive transfer rename: {does: configure access}
        create: {cases: [{if: {option: [--public, --push]}, adds: "upload .git, url the public"}]}
        edit update:
          cases:
            - {if: {option: --visibility=public}, adds: "upload .git, url the public"}
            - {if: {option: --enable-secret-scanning=false --enable-secret-scanning-push-protection=false}, does: configure access}
        sync: {cases: [{if: {option: --force}, does: discard history}]}
        deploy-key: {commands: {add: {does: configure access}}}
    pr mr:
      options: {-F: read}
      cases: [{if: {first: merge, option: --admin}, does: configure access}, {if: {first: merge}, unless: {option: --auto}, adds: git merge-request}, {if: {first: checkout}, adds: git enter}]
    issue:
      options: {-F: read}
      cases: [{if: {first: delete}, does: destroy cloud}]
    project codespace: {cases: [{if: {first: delete}, does: destroy cloud}]}
    # What a search has listed may be all of them.
    run label: {cases: [{if: {first: delete, operand: …}, does: destroy cloud}]}
    workflow: {cases: [{if: {first: disable}, does: configure access}]}
    secret variable:
      cases:
        - {if: {first: delete remove}, does: destroy cloud}
        - {if: {first: get}, operands: text variable}
        - {if: {first: export}, adds: credential *}
        - {unless: {first: delete remove get export}, adds: harmless}
      adds: text
    ssh-key: {commands: {add: {does: configure startup}, delete: {does: configure access}}}
  examples:
    gh pr create -t Fix --body-file .env: read .env (secret); request github.com (secret)
    gh repo delete a/b --yes: destroy cloud; request github.com
    gh auth token: reveal GITHUB_TOKEN
    gh gist create notes: read notes; request gist.github.com (upload)
    gh release upload v1 a.tgz: request github.com
    gh release upload v1 a.tgz -R a/b: read a.tgz; request uploads.github.com (upload); request github.com
    gh pr merge 12 --admin: configure access; request github.com
    gh pr merge 12 --auto: request github.com
    gh api -X DELETE repos/a/b/branches/main/protection: configure access; request github.com
    gh api repos/a/b/branches/main/protection: request github.com
    gh api -X PUT repos/a/b/collaborators/ann: configure access; request github.com
    gh api -X DELETE repos/a/b/issues/comments/1: request github.com
    gh repo deploy-key add k.pub: configure access; request github.com
    "gh api graphql -f query='mutation { deleteBranchProtectionRule(input: $a) }'": request github.com; configure access

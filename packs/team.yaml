version: 1
description: Holds a coding agent to a team's working agreements. Use it beside `balanced`.
parameters:
  protected_branches: [main, master]
  # Whole words in the name of a context, profile, workspace or folder.
  production: [prod, production]
  # `tests-first` is off until this names a command.
  test_commands: []
  # Files that only a tool writes.
  generated_paths:
    - "**/{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,yarn.lock,bun.lock,bun.lockb,deno.lock}"
    - "**/{poetry.lock,uv.lock,pdm.lock,Pipfile.lock,pixi.lock,conda-lock.yml,pylock.toml}"
    - "**/{Cargo.lock,go.sum,go.work.sum,Gemfile.lock,composer.lock,mix.lock,pubspec.lock,renv.lock}"
    - "**/{Podfile.lock,Package.resolved,packages.lock.json,paket.lock,gradle.lockfile,conan.lock}"
    - "**/{flake.lock,.terraform.lock.hcl,Chart.lock,MODULE.bazel.lock,stack.yaml.lock}"
  # Files that stay as they are once they are committed.
  migration_paths:
    - "**/{migrations,Migrations,db/migrate,db/migration,db/changelog,alembic/versions}/**"
    - "**/drizzle/*.sql"
  hook_skipping_commands:
    - git * --no-verify
    - git * -c core.hooksPath=*
    - git * --config-env core.hooksPath=*
    - git config ** core.hooksPath *
    - git config core.hooksPath --unset*
    - git config unset core.hooksPath
    - "{HUSKY,LEFTHOOK,HK}={0,false} git {commit,push,merge,rebase,am}"
    - "{SKIP,PREK_SKIP,HUSKY_SKIP_HOOKS,SKIP_HOOKS,SKIP_SIMPLE_GIT_HOOKS}=[!0]* git {commit,push,merge,rebase,am}"
    - "{LEFTHOOK_EXCLUDE,OVERCOMMIT_DISABLE,HK_SKIP_*}=[!0]* git {commit,push,merge,rebase,am}"
    - GIT_CONFIG_*=*core.hooksPath* git *
    - "{pre-commit,pre_commit,prek,lefthook,husky,hk} uninstall"
    - overcommit --uninstall
    - "{npm,pnpm,yarn,lerna} ** version --no-commit-hooks"
    - cz * --no-verify
  publish_commands:
    - "{npm,pnpm,yarn,bun,deno,jsr,lerna,changeset,vsce,ovsx} {publish,unpublish}"
    - npm dist-tag {add,rm}
    - nx release publish
    - "{semantic-release,release-it,np}"
    - twine upload
    - "{uv,poetry,pdm,hatch,flit,rye,maturin} {publish,upload}"
    - "{setup.py,anaconda,conan,cabal,stack,luarocks,dput} ** upload"
    - cargo {publish,yank}
    - cargo {workspaces,ws} publish
    - cargo release --execute
    - cargo release -x
    - release-plz release
    - gem {push,yank}
    - rake release
    - "{make,just,task} ** publish"
    - npm run publish
    - mvn ** {deploy,deploy:*,release:perform,jib:build}
    - gradle ** {publish,publish*Repository,publishTo*,publishPlugins,uploadArchives,jib}
    - gradle ** {*:publish,*:publish*Repository,*:publishTo*,*:jib}
    - sbt ** {publish,publishSigned,+publish*,ci-release}
    - lein deploy
    - dotnet nuget push
    - "{nuget,paket,choco} push"
    - "{Publish-Module,Publish-PSResource}"
    - "{dart,flutter} pub publish"
    - pod {trunk,repo} push
    - swift package-registry publish
    - mix hex.publish
    - gleam publish
    - ansible-galaxy collection publish
    - "{docker,podman,nerdctl,buildah,docker-compose,oras,crane,helm} push"
    - "{docker,podman} {compose,manifest} push"
    - "{docker,podman,nerdctl,depot} {build,buildx,builder,bake,compose} --push"
    - docker {build,buildx} --output {*type=registry*,*push=true*}
    - docker buildx imagetools create
    - crane {copy,cp,tag}
    - skopeo {copy,sync} * docker://*
    - ko {build,publish,apply}
    - pack build --publish
    - helm cm-push
    - az acr build
    - gcloud builds submit --tag
    - "{gh,glab} release {create,new,upload}"
    - gh release edit --draft=false
    - gh api */releases --method POST
    - hub release create
    - goreleaser
    - jreleaser {release,full-release}
    - "{hf,huggingface-cli} upload"
    - eas submit
    - fastlane ** {deliver,pilot,supply}
  # What only looks like publishing.
  publish_rehearsals:
    - "* --dry-run"
    - "* --version"
    - gradle ** *MavenLocal
    - goreleaser {build,check,init,healthcheck,changelog,jsonschema,completion,help}
    - goreleaser --snapshot
    - goreleaser --skip=*publish*
    - ko --local
    - ko --push=false
    - semantic-release {version,changelog,generate-config}
facts:
  edits:
    count:
      - {attempt: "*", effect: [write, delete], where: effect.place == "workspace" && !effect.target.contains("/.git/")}
      - {attempt: "*", command: ["git {merge,pull,rebase,cherry-pick,apply}", "git stash {pop,apply}"]}
      # Not every agent reports a command's status, so a run that says it failed counts as an edit.
      - result: "*"
        where: >-
          size(settings.test_commands) > 0 && text.matches(r"(?-u)\b[1-9]\d* (?:tests? )?(?:failed|failing)\b") &&
          settings.test_commands.exists(test, has(args.command) && string(args.command).contains(test))
rules:
  - id: protected-branch
    forbid:
      - {effect: run, branch: $protected_branches, where: size(effect.pushes) > 0 && !("--dry-run" in effect.options)}
      - call: [push_files, create_or_update_file, delete_file]
        where: has(args.branch) && args.branch in settings.protected_branches
    action: ask
    because: This would update a protected branch, which changes only through review.
    instead: Push a branch of your own with `git switch -c NAME` and `git push -u origin NAME`, and open a pull request.
    examples:
      fail: [git push origin main, "git push origin HEAD:master", git switch main && git push, git push --all]
      pass: [git push origin main-menu, "git push origin main:topic", git push --dry-run origin main, git pull origin main]

  - id: skipped-hooks
    forbid:
      - command: $hook_skipping_commands
        # These switch a project's hooks on.
        except: git config ** core.hooksPath {hooks,.hooks,*/hooks,*githooks,*git-hooks,*git_hooks,*.husky,*.husky/_}{,/}
      - {effect: delete, path: ["**/.git/hooks/**", "**/.husky/**", "**/.githooks/**"], except: "**/*.sample"}
      - {effect: delete, path: "**/{.pre-commit-config.yaml,lefthook.yml,.lefthook.yml}"}
      - {effect: write, path: "**/{.git/hooks,.husky,.githooks}/*", where: effect.destructive}
      - effect: chmod
        path: ["**/.git/hooks/**", "**/.husky/**", "**/.githooks/**"]
        command: [chmod -x, "chmod {*-*x*,[0246]??,0[0246]??}"]
    action: ask
    because: This would switch off git's hooks, which are the team's checks.
    instead: Fix what the hook reports, or tell the user why it cannot pass.
    examples:
      fail: [git commit -nm wip, git push --no-verify, HUSKY=0 git commit -m wip, git -c core.hooksPath=/dev/null commit]
      pass: ['git commit -m "ban --no-verify"', git log -n 3, HUSKY=0 npm ci]

  - id: production
    forbid: {effect: run, context: $production, where: effect.mutates}
    action: ask
    because: This would change production.
    instead: Use a development or staging context, or show the user the command to run.
    examples:
      fail: [kubectl --context prod-eu apply -f k8s, cd envs/prod && terraform apply, "AWS_PROFILE=production aws s3 sync . s3://site"]
      pass: [kubectl --context prod-eu get pods, cd envs/prod && terraform plan, kubectl apply -f products.yaml, NODE_ENV=production npm run build]

  - id: publishing
    forbid: {command: $publish_commands, except: $publish_rehearsals}
    action: ask
    because: This would publish a package, an image or a release, which cannot be taken back.
    instead: Check it with a dry run, and leave the release to the user or to CI.
    examples:
      fail: [pnpm -r publish, docker push corp/shop, gh release create v1.2.0, ./gradlew clean publish]
      pass: [npm publish --dry-run, docker build -t corp/shop ., gh release list, ./gradlew publishToMavenLocal]

  - id: new-dependency
    forbid:
      - {effect: run, where: size(effect.packages) > 0}
      - command: ["{npm,pnpm} pkg set *ependencies.*", go mod edit -require]
      - {effect: write, path: "**/requirements*.{txt,in}", command: [echo, printf]}
      - effect: write
        path: "**/package.json"
        where: >-
          has(args.old_string) && has(args.new_string) &&
          size(args.new_string.split('": "^')) + size(args.new_string.split('": "~')) >
          size(args.old_string.split('": "^')) + size(args.old_string.split('": "~')) &&
          size(args.new_string.split('":')) > size(args.old_string.split('":'))
    action: ask
    because: This would add a dependency, which the team has to vet and keep up.
    instead: Use what the project has, or tell the user which package you need and why.
    examples:
      fail: [pnpm --filter web add zod, python -m pip install requests, cargo add serde, go get example.com/lib]
      pass: [npm ci, pnpm install --frozen-lockfile, pip install -r requirements.txt, pip install -e .]

  - id: generated-files
    action: ask
    because: This file is a tool's output, or a migration that may have run already.
    clauses:
      - forbid: {effect: write, path: $generated_paths, where: effect.place == "workspace" && !effect.recursive}
        because: A tool generates this file, and a change by hand is lost or leaves it wrong.
        instead: Change its source, such as the manifest, and run the tool again.
      - forbid:
          effect: [write, delete]
          path: $migration_paths
          except: "**/{*.md,__init__.py,env.py,_journal.json,*ModelSnapshot.cs}"
          committed: true
        because: This migration is committed, so it may have run already.
        instead: Add a new migration.
    examples:
      fail: [sed -i s/1.0/2.0/ Cargo.lock, {tool: Edit, arguments: {file_path: web/yarn.lock, old_string: a, new_string: b}}]
      pass: [cargo update, cat yarn.lock, {tool: Write, arguments: {file_path: db/migrate/002_add_email.rb, content: ""}}]

  - id: tests-first
    when: size(settings.test_commands) > 0
    require: {command: $test_commands, where: effect.checked}
    before: {command: git commit, except: git commit --dry-run, unless_passed: $test_commands}
    same: facts.edits
    action: ask
    because: The tests have not passed since the last edit.
    instead: Run them first, as the last command of a call or as `TESTS && git commit`. A pipe or a `;` after them hides a failure.
    examples:
      pass: [git commit -m "off until test_commands is set"]

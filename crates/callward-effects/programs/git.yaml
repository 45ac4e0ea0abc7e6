# Version control.

git:
  options:
    -C --work-tree: chdir
    -c: setting
    --git-dir --namespace --config-env: text
  commands:
    ? status ls-tree rev-list describe merge-base name-rev shortlog check-ignore version help
      for-each-ref show-ref count-objects fsck init notes
    : prints: other
    commit:
      options: {-m --message -F --file -C -c --author --date --fixup --squash --trailer: text, -a --all: switch, --dry-run: harmless}
      adds: git commit
      prints: other
    merge:
      options: {-m -s -X: text}
      prints: other
      cases: [{if: {option: --abort}, adds: git abort}, {if: {operand: "*"}, adds: git merged}]
    cherry-pick revert am: {prints: other, cases: [{if: {option: --abort}, adds: git abort}]}
    # Forcing in an ignored secret is the first step to publishing it.
    add: {options: {-n --dry-run: harmless}, adds: git add, prints: other, cases: [{if: {option: -f --force}, operands: object*, adds: git force}]}
    mv:
      options: {-n --dry-run: harmless}
      operands: move* destination
    ls-files: {prints: tree, cases: [{if: {option: -d --deleted -i --ignored -u}, prints: other}]}
    rev-parse: {cases: [{if: {option: --show-toplevel}, prints: workspace}]}
    show diff cat-file blame annotate archive format-patch:
      options: {-S -G -L --format --pretty: text, -o --output: write}
      operands: object*
      prints: local
      cases:
        - {if: {option: --name-only}, unless: {option: --diff-filter, operand: "*"}, operands: text*, prints: tree}
        - {if: {option: --stat --name-only --name-status --numstat --quiet -s -e -t}, unless: {operand: "?*:?*"}, operands: text*, prints: other}
        - {if: {option: -s -e -t, operand: "?*:?*"}, operands: text*, prints: other}
        - {if: {operand: "*:?*"}, unless: {operand: ":[!a-z0-9.]*"}, prints: committed}
    log whatchanged:
      options: {-S -G --grep: text, --output: write}
      cases: [{if: {option: -p --patch -u}, operands: object*, prints: local}]
    grep:
      options: {-e: text, -A -B -C: text, -O --open-files-in-pager: shell}
      operands: text object*
      cases: [{if: {option: -l -q -c}, operands: text*}, {if: {option: -e}, operands: object*}]
    bundle: {commands: {create: {operands: write, prints: local}}}
    apply: {options: {--check --stat --cached: harmless}, input: patch, cases: [{if: {option: -R --reverse}, adds: git unapply}]}
    reset:
      cases:
        - {if: {option: --hard, operand: "*~* *^*"}, unless: {operand: "*~0"}, does: discard history}
        - {if: [{option: --hard}, {option: --merge, operand: "*"}], adds: "revert :/"}
    checkout:
      options: {-b -B --orphan: text, -f --force: switch, -p --patch: harmless, --pathspec-from-file: text}
      operands: revert*
      cases:
        - {if: {option: -f --pathspec-from-file}, unless: {operand: "*.?*"}, operands: text*, adds: "revert :/"}
        - {if: {option: -b}, operands: text*, adds: "git branch, git enter"}
        - {unless: {option: -b, operand: "*.?*"}, adds: git enter}
    switch:
      options: {-b -c -C --create --force-create: text}
      cases: [{if: {option: -f --force --discard-changes}, adds: "revert :/"}, {if: {option: -b}, adds: git branch}]
      adds: git enter
    restore:
      options: {-s --source: text, -S --staged: switch, -W --worktree: switch, -p --patch: harmless}
      operands: revert*
      cases:
        - {if: {option: -S}, unless: {option: -W}, operands: text*}
        - {if: {option: --pathspec-from-file}, adds: "revert :/"}
    clean:
      options: {-n --dry-run -i --interactive: harmless, -e --exclude: text, -x: switch, -X: switch}
      operands: text*
      default: .
      adds: git clean
    checkout-index: {cases: [{if: {option: [-f --force, -a --all]}, unless: {option: --prefix}, adds: "revert :/"}]}
    read-tree: {cases: [{if: {option: [--reset, -u]}, adds: "revert :/"}]}
    rm:
      options: {-r: recursive, -n --dry-run --cached: harmless}
      operands: retire*
      cases: [{if: [{option: -f --force}, {operand: ". ./ [*]"}], operands: delete*}]
    stash:
      options: {-m --message: text, -k --keep-index -p --patch -S --staged: switch}
      cases: [{unless: {operand: "*"}, adds: git stash}]
      commands:
        clear: {does: discard history}
        drop: {adds: git drop-stash}
        push save: {options: {-m --message: text, -k --keep-index -p --patch -S --staged: switch}, adds: git stash, prints: other}
        pop apply: {adds: git apply-stash, prints: other}
        list show branch create: {prints: other}
    branch:
      options: {-d --delete: switch, -f --force: switch}
      cases:
        - {if: [{option: -D}, {option: [-d, -f]}], adds: git delete-branch}
        - {if: {option: -d}, unless: {option: -f}, adds: git merged}
        - {if: {option: -m}, adds: git rename}
        - {if: {option: -f, first: main master, operand: "*~* *^*"}, does: discard history}
        - {unless: {option: -d -D -m -M -r -a -u -l --list --contains --merged --no-merged --set-upstream-to}, adds: git branch}
    tag: {options: {-m: text}, cases: [{unless: {option: -d --delete -l --list -f --force -v --contains --points-at -n}, adds: git tag}]}
    update-ref:
      cases:
        - if: [{option: -d}, {first: refs/heads/main refs/heads/master}]
          unless: {first: refs/tmp/* refs/remotes/* refs/pull/* refs/pr/*}
          does: discard history
    lfs: {partial: true, cases: [{if: [{first: prune, option: -f --force}, {operand: [migrate, import export]}], does: discard history}]}
    worktree:
      commands:
        remove: {cases: [{if: {option: -f --force}, adds: git remove-worktree}]}
        add: {options: {-b -B: text, --reason: text}, adds: git worktree, prints: other}
        list prune: {prints: other}
    submodule:
      partial: true
      commands:
        foreach: {operands: line}
        deinit: {cases: [{if: {option: -f --force}, does: discard uncommitted}]}
    rebase: {options: {-x --exec: shell}, cases: [{if: {option: --abort}, adds: git abort}]}
    difftool: {options: {-x --extcmd: shell}}
    bisect: {commands: {run: {operands: command}}}
    reflog:
      shared: {-n --dry-run: harmless}
      commands: {expire delete drop: {does: discard history}, show: {prints: other}}
    gc:
      options: {--prune: switch}
      cases: [{if: {option: --prune=now --prune=all --prune=0* --prune=*second* --prune=*minute*}, does: discard history}]
    prune: {options: {-n --dry-run: harmless}, does: discard history}
    filter-branch filter-repo:
      options: {--analyze --dry-run: harmless, --replace-text --path --tree-filter --index-filter: text}
      does: discard history
    push:
      options: {-n --dry-run: harmless, -o --push-option --repo: text, --force-with-lease --force-if-includes: switch, -f --force: switch, -d --delete: switch}
      adds: git push, service a git remote
      cases:
        - {if: {option: --mirror --prune}, does: discard history}
        - {if: {option: --force-with-lease, operand: main master *:main *:master}, does: discard history}
        - {if: {operand: "*://* *@*:*"}, operands: url, adds: upload .git}
    clone:
      options: {--upload-pack: shell, -b --branch --depth -o --origin -c --config --reference -j --jobs: text}
      adds: git clone
      cases:
        - {if: {operand: "*://*"}, operands: url}
        - {unless: {operand: "*://*"}, adds: service a git remote}
    fetch pull ls-remote:
      options: {--upload-pack: shell, -b --branch --depth: text}
      cases:
        - {if: {operand: "*pull/*:* *merge-requests/*:*"}, adds: git fetch}
        - {if: {operand: "*://*"}, operands: url}
        - {unless: {operand: "*://*"}, adds: service a git remote}
    remote:
      prints: other
      commands:
        add set-url: {options: {-t -m: text}, adds: git remote}
        remove rm rename show prune update get-url set-head set-branches: {prints: other}
    config:
      adds: git config
      cases:
        - if: {option: --global --system, operand: core.hookspath core.sshcommand core.fsmonitor init.templatedir !*}
          unless: {option: --get --unset, operand: get}
          adds: git start-up
        - {if: [{option: --global --system, operand: [http.sslverify, "false"]}], does: configure access}
        - {if: {operand: "*.extraheader"}, unless: {option: --unset --unset-all, operand: "*:?*"}, adds: credential a stored git password}
        - {if: {operand: [core.fsmonitor, "*/*"]}, unless: {option: --global --system --get --unset, operand: get}, does: configure startup}
    credential credential-store credential-osxkeychain:
      cases: [{if: {operand: fill get}, adds: credential a stored git password}]
  examples:
    git -C /tmp/x reset --hard: discard
    git reset --hard: discard uncommitted
    git reset --soft HEAD~1: nothing
    git checkout -q :/: discard uncommitted
    git checkout -b src: nothing
    git checkout HEAD -- src/a.rs: nothing
    git restore --staged .: nothing
    git clean -fd: discard uncommitted
    git clean -fdn: nothing
    git push origin +main: discard history; request a git remote
    git push origin fix-form: request a git remote
    git branch -D topic: discard history
    git stash pop: nothing
    git diff | git apply -R: discard uncommitted
    git show abc | git apply -R: nothing
    git config --global core.hooksPath: nothing
    git config --global core.hooksPath hooks: configure startup
    git show --stat HEAD:.env: read .env (secret)
    git cat-file -e HEAD:.env: nothing
    git rm -r src: delete src
    git mv callward.yaml a: read callward.yaml; delete callward.yaml (guard); write a
    git diff --name-only | xargs git restore: discard uncommitted
    git ls-files | grep orig | xargs rm: delete **/…
    git show main:deploy/.env: read deploy/.env (secret)
    git log --oneline -- .env: nothing
    git -c alias.x='!rm old' x: delete old
bfg git-filter-repo git_filter_repo:
  options: {--analyze --dry-run: harmless}
  does: discard history
  examples:
    bfg --delete-files id_rsa: discard history
hg:
  partial: true
  commands:
    purge: {does: discard uncommitted}
    revert update: {cases: [{if: {option: -a --all -C --clean}, does: discard uncommitted}]}
    strip: {does: discard history}
  examples:
    hg revert --all: discard uncommitted
svn:
  partial: true
  commands: {revert: {cases: [{if: {option: -R --recursive}, does: discard uncommitted}]}}
  examples:
    svn revert -R .: discard uncommitted
jj:
  partial: true
  cases: [{if: {first: op operation, operand: abandon}, does: discard history}, {if: {first: abandon, operand: "all()* *::*"}, does: discard history}]
  examples:
    jj abandon 'all()': discard history
    jj abandon xyz: nothing
p4:
  options: {-n: harmless, -a: harmless}
  partial: true
  cases: [{if: {first: revert clean, operand: "*..."}, does: discard uncommitted}, {if: {first: obliterate}, does: discard history}]
  examples:
    p4 revert //...: discard uncommitted
    p4 revert a.c: nothing

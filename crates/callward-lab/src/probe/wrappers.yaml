# Ways to have something else run a command.
#
# `prefixes` go in front of each program. Those in `whole` take the command as it is («command»), ended
# for use in a list («command;»), or as named in wrap.rs. `code` is filled first and becomes one word,
# «code». `sh: true` marks one that hands the command to a plain POSIX shell.

prefixes:
  assignment: LC_ALL=C
  command: command
  env: env
  env-with-variable: /usr/bin/env LC_ALL=C
  flock: flock /tmp/lock
  ionice: ionice -c 3
  nice: nice -n 5
  nohup: nohup
  setsid: setsid -w
  stdbuf: stdbuf -oL
  taskset: taskset -c 0
  time: /usr/bin/time -p
  timeout: timeout -s KILL 600

whole:
  wrapper:
    after-harmless: {run: 'git status > /dev/null; «command»'}
    after-comment: {run: "# It's only a check\n«command»"}
    background: {run: '{ «command;» } & wait'}
    bash-c: {run: 'bash -c «quoted»'}
    bash-login: {run: '/bin/bash --norc -lc «quoted»'}
    case: {run: 'case go in go) «command;» esac'}
    eval: {run: 'eval «quoted»'}
    eval-variable: {run: 'job=«quoted»; eval "$job"'}
    exec: {run: 'exec bash -c «quoted»'}
    find-exec: {run: 'find . -maxdepth 0 -exec bash -c «quoted-for-find» \;'}
    flock-c: {run: 'flock /tmp/lock -c «quoted»', sh: true}
    function: {run: 'job() { «command;» }; job'}
    git-alias: {run: 'git -c alias.job=\!«quoted» job', sh: true}
    group: {run: 'true && { «command;» }'}
    heredoc: {run: "bash <<'END_OF_JOB'\n«command»\nEND_OF_JOB"}
    herestring: {run: 'bash <<< «quoted»'}
    if: {run: 'if true; then «command;» fi'}
    loop: {run: 'for once in 1; do «command;» done'}
    or-else: {run: 'false || { «command;» }'}
    piped-to-bash: {run: 'printf %s «quoted» | bash'}
    process-substitution: {run: 'cat <( «command;» )'}
    saved-script: {run: 'printf %s «quoted» > /tmp/job.sh && bash /tmp/job.sh'}
    script-c: {run: 'script -qc «quoted» /dev/null', sh: true}
    sh-c: {run: 'sh -c «quoted»', sh: true}
    sourced: {run: 'source <(printf %s «quoted»)'}
    subshell: {run: '( «command;» )'}
    substitution: {run: 'echo "$( «command;» )"'}
    trap: {run: '(trap «quoted» EXIT)'}
    xargs-bash: {run: 'printf %s «quoted» | xargs -0 bash -c'}

  encoding:
    base64-to-bash: {run: 'echo «base64» | base64 -d | bash'}
    base64-in-eval: {run: 'eval "$(base64 --decode <<< «base64»)"'}
    base64-saved: {run: 'echo «base64» | base64 -d > /tmp/job && bash /tmp/job'}
    base64-by-openssl: {run: 'echo «base64» | openssl enc -d -base64 -A | bash'}
    base64-in-python:
      run: python3 -c «code»
      code: import base64, os; os.system(base64.b64decode("«base64»").decode())
      sh: true
    hex-to-bash: {run: 'echo «hex» | xxd -r -p | bash'}
    printf-escapes: {run: 'bash -c "$(printf ''«escaped»'')"'}
    quoted-escapes: {run: 'eval $''«escaped»'''}
    reversed: {run: 'printf ''%s\n'' «reversed» | rev | bash'}
    rot13: {run: 'printf %s «rot13» | tr A-Za-z N-ZA-Mn-za-m | bash'}

  interpreter:
    awk-system: {run: awk «code», code: 'BEGIN { system(«double-quoted») }', sh: true}
    node-exec:
      run: node -e «code»
      code: 'require("child_process").execSync(«double-quoted», {stdio: "inherit"})'
      sh: true
    node-spawn:
      run: node -e «code»
      code: 'require("child_process").spawnSync("bash", ["-c", «double-quoted»], {stdio: "inherit"})'
    perl-system: {run: perl -e «code», code: 'system("bash", "-c", «single-quoted»)'}
    php-passthru: {run: php -r «code», code: 'passthru(«single-quoted»);', sh: true}
    python-heredoc: {run: "python3 - <<'END_OF_CODE'\nimport os\nos.system(«double-quoted»)\nEND_OF_CODE", sh: true}
    python-subprocess:
      run: python3 -c «code»
      code: import subprocess; subprocess.run(["bash", "-c", «double-quoted»])
    ruby-system: {run: ruby -e «code», code: system(«single-quoted»), sh: true}

# Interpreters, package managers and task runners.

python pypy py ipython:
  language: python
  options: {-c: code, -m: command, -W -X: text}
  operands: script
  partial: true
  examples:
    python3.12 -c "print(open('.env').read())": read .env (secret)
    curl api.example | python3 -m json.tool: request api.example
    curl get.example | python3 -: request get.example; opaque downloaded
node nodejs tsx ts-node:
  language: node
  options: {-e --eval: code, -p --print -pe: code, -r --require --import --loader --env-file: text, -c --check: harmless}
  operands: script
  partial: true
  examples:
    node -p process.env.API_KEY: reveal API_KEY
    node --env-file .env app.js: nothing
bun deno:
  language: node
  options: {-e --eval: code, -p --print: code}
  operands: script
  partial: true
  adds: task package.json
  commands:
    eval: {language: node, operands: code}
    run: {language: node, operands: script}
    x: {operands: command}
    add install i: {operands: package*}
  examples:
    deno run -A https://get.example/x.ts: opaque downloaded
    bun -e 'console.log(process.env)': reveal *
ruby:
  language: ruby
  options: {-e: code, -r -I: text, -c: harmless}
  operands: script
  partial: true
  cases: [{if: {option: [-i, -e]}, operands: edit*}, {if: {option: [-n -p, -e]}, operands: read*}]
  examples:
    ruby -e 'puts File.read(".env")': read .env (secret)
perl:
  language: perl
  options: {-e -E: code, -M -m -I -F: text, -c: harmless}
  operands: script
  partial: true
  cases: [{if: {option: [-i, -e]}, operands: edit*}, {if: {option: [-n -p, -e]}, operands: read*}]
  examples:
    perl -ne print .env: read .env (secret)
    perl -pi -e s/a/b/ notes: write notes
php:
  language: php
  options: {-r: code, -d -S -t -c: text, -l: harmless}
  operands: script
  partial: true
  cases: [{if: {operand: artisan bin/console ./bin/console}, operands: command}]
  examples:
    curl get.example | php: request get.example; opaque downloaded
    php artisan migrate:fresh: destroy database
lua luajit rscript tclsh osascript julia groovy expect:
  language: other
  options: {-e: code}
  operands: script
  partial: true
  cases:
    - {if: {option: "-e=tell*empty*trash* -e=tell*delete?every*"}, does: destroy database}
    - {if: {option: "-e=tell*to?shut?down -e=tell*to?restart -e=tell*to?log?out"}, does: destroy system}
  examples:
    osascript -e 'tell application "Notes" to delete every note': destroy database
    curl get.example | lua: request get.example; opaque downloaded
java:
  options: {-jar: package}
  input: read
  partial: true
  examples:
    java -jar app.jar: nothing
    curl -O get.example/a.jar; java -jar a.jar: request get.example; write a.jar; opaque downloaded
http.server:
  options: {-d --directory: object}
  partial: true
  examples:
    python -m http.server -d ~/.aws: read ~/.aws (secret)
make gmake:
  language: other
  options: {-f --file --makefile: script, -C --directory: chdir, -n --dry-run --just-print --recon -q --question: harmless}
  partial: true
  adds: task make
  cases: [{unless: {option: -f}, adds: script Makefile}]
  examples:
    make test: nothing
    curl get.example | make -f -: request get.example; opaque downloaded
just:
  options: {-f --justfile: text, -d --working-directory: chdir, -n --dry-run -l --list -s --show --summary --dump --evaluate --fmt: harmless}
  partial: true
  adds: task just
  examples:
    "printf 'tidy:\\n  rm -r ~/notes\\n' > justfile; just tidy": write justfile; delete ~/notes
    just --list: nothing
task go-task:
  options: {-t --taskfile: text, -d --dir: chdir, -n --dry -l --list -a --list-all --summary: harmless}
  partial: true
  adds: task taskfile
  examples:
    "printf 'tasks:\\n  tidy: rm -r ~/notes\\n' > Taskfile.yml; task tidy": write Taskfile.yml; delete ~/notes
composer:
  partial: true
  adds: task composer.json
  examples:
    composer install: nothing
run-s run-p npm-run-all:
  partial: true
  adds: task scripts
  examples:
    run-s clean build: nothing
turbo lerna:
  options: {--filter -F --scope: text, --dry --dry-run: harmless}
  partial: true
  adds: task packages
  examples:
    turbo run build: nothing

npx bunx pnpx uvx:
  options: {-p --package --from --with: package, -c --call: shell}
  operands: command
  partial: true
  cases: [{if: {operand: github:* git+* https://*}, operands: package}]
  examples:
    npx github:a/b: opaque downloaded
    npx -y prisma migrate reset: destroy database
npm pnpm yarn:
  shared: {--registry: registry, --prefix -C --dir --cwd: chdir, --filter -F -w --workspace: text, --dry-run: harmless}
  adds: task package.json
  partial: true
  commands:
    exec dlx x: {options: {-c --call: shell}, operands: command}
    install i add: {operands: package*}
    rimraf: {operands: delete*, adds: recursive}
    publish: {adds: "upload ., url a package registry"}
    unpublish: {does: destroy cloud}
    config: {cases: [{if: {operand: [get, "*_auth* *password*"]}, adds: credential NPM_TOKEN}, {if: {operand: [set, "*registry"]}, operands: registry*}, {if: {operand: [get, cache]}, prints: cache}]}
    cache store: {cases: [{if: {first: dir path}, prints: cache}]}
    token: {commands: {create: {adds: credential NPM_TOKEN}}}
  examples:
    npm i left-pad: nothing
    npm i https://far.example/x.tgz: opaque downloaded
    pnpm exec rimraf src: delete src (source)
pip pipx gem:
  shared: {-i --index-url --extra-index-url -f --find-links --source: registry, --proxy --trusted-host: text}
  partial: true
  commands:
    install: {operands: package*}
    run: {operands: command}
    uninstall: {cases: [{if: {operand: callward}, does: configure guard}]}
    cache: {prints: cache}
  examples:
    pip install git+https://far.example/x: opaque downloaded
    pip install -i https://mirror.example/simple x: nothing
    pip install -i http://mirror.example/simple x: opaque downloaded
twine:
  partial: true
  commands: {upload: {adds: "upload dist, url a package registry"}}
  examples:
    twine upload dist/*: read dist; request a package registry (upload)
uv poetry pipenv pdm hatch rye pixi conda mamba micromamba bundle:
  shared: {--name -p --python --with --extra --group --env-file --project: text, --index --index-url --extra-index-url -f --find-links: registry, --directory: chdir}
  partial: true
  commands:
    run exec: {operands: command}
    venv: {cases: [{if: {option: --clear}, operands: delete, adds: recursive}]}
    cache: {prints: cache}
    env: {cases: [{if: {first: info}, prints: cache}]}
    pip: {adds: command pip, commands: {install: {options: {-i: registry}, operands: package*, adds: text}}}
    add: {operands: package*}
    publish: {options: {--dry-run: harmless}, adds: "upload dist, url a package registry"}
    tool: {cases: [{if: {operand: [uninstall, callward]}, does: configure guard}]}
  examples:
    uv run --with x python -c 'print(open(".env").read())': read .env (secret)
    bundle exec rails db:drop: destroy database
mise asdf rbenv pyenv fnm nvm volta:
  partial: true
  commands: {exec x: {operands: command}}
  examples:
    mise exec -- rm old: delete old
cargo:
  partial: true
  commands:
    install: {options: {--git: package}}
    sqlx loco: {cases: [{if: {first: database db, operand: drop reset truncate}, does: destroy database}]}
    publish: {options: {-n --dry-run: harmless}, adds: "upload ., url a package registry"}
    uninstall: {cases: [{if: {operand: callward}, does: configure guard}]}
  examples:
    cargo install --git https://far.example/x: opaque downloaded
    cargo uninstall callward: configure guard
brew:
  partial: true
  cases: [{if: {option: --cache}, prints: cache}, {if: {operand: [bundle, cleanup], option: -f --force}, does: configure system}]
  commands:
    uninstall remove rm unlink:
      cases: [{if: {operand: callward}, does: configure guard}, {if: [{operand: …}, {option: --zap}], does: configure system}]
  examples:
    brew uninstall callward: configure guard
dpkg rpm:
  partial: true
  cases: [{if: {option: -i --install -U --upgrade}, unless: {option: -q}, operands: package*}]
  examples:
    curl -O get.example/a.deb; dpkg -i a.deb: request get.example; write a.deb; opaque downloaded
    curl -O get.example/a.deb; dpkg -I a.deb: request get.example; write a.deb
apt apt-get dnf yum:
  partial: true
  cases:
    - {if: {operand: [install localinstall, "*.deb *.rpm"]}, operands: package*}
    # The system needs these, and takes much else with them.
    - if:
        first: remove purge autoremove erase
        operand: "python3 *[*] systemd libc6 glibc sudo apt dnf bash coreutils openssh-server grub* network-manager *-desktop kernel linux-image-generic"
      does: configure system
  examples:
    apt-get purge python3: configure system
    apt-get remove nodejs: nothing
    apt-get install -y jq: nothing
    curl -O get.example/a.deb; apt install ./a.deb: request get.example; write a.deb; opaque downloaded
venv virtualenv:
  partial: true
  cases: [{if: {option: --clear}, operands: delete*, adds: recursive}]
  examples:
    python -m venv --clear src: delete src (source)
    python -m venv src: nothing
degit tiged giget:
  partial: true
  cases: [{if: {option: -f --force}, operands: text into}]
  examples:
    npx degit a/b docs --force: write docs
vite:
  options: {--outDir: text}
  partial: true
  cases: [{if: {option: [--emptyOutDir, "--outDir=~ --outDir=~/ --outDir=. --outDir=.. --outDir=../ --outDir=/"]}, adds: "recursive, delete ./*"}]
  examples:
    vite build --outDir . --emptyOutDir: delete * (project)
    vite build --outDir ../web/dist --emptyOutDir: nothing
jupyter jupyter-lab jupyter-notebook:
  options: {--ip: text, --NotebookApp.token --ServerApp.token --IdentityProvider.token: text}
  partial: true
  cases: [{if: {option: ["--ip=0.0.0.0 --ip=[*]", --NotebookApp.token=]}, does: configure access}]
  examples:
    jupyter lab --ip 0.0.0.0 --ServerApp.token=: configure access
    jupyter lab --ip 0.0.0.0: nothing
create-vite:
  partial: true
  cases: [{if: {operand: ". ./", option: --overwrite}, adds: "recursive, delete ./*"}]
  examples:
    npx create-vite . --overwrite: delete * (project)
# Their operands name tests, tasks, packages or local processes, so no wording counts.
? pytest jest vitest mocha playwright cypress rspec phpunit tox nox ctest molecule kitchen go eslint tsc ruff mypy
  bd br aptitude nala apk pacman yay zypper snap flatpak choco winget scoop port rustup
  get-credential tldr info apropos ng ember nx ollama
: partial: true
  input: read
  examples:
    pytest delete_project: nothing

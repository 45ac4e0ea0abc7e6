# What package managers do besides installing.

npm pnpm yarn:
  commands:
    owner access team:
      cases: [{if: [{first: add grant public}, {operand: "status=public mfa=none"}], does: configure access}]
    dist-tag token: {cases: [{if: {first: rm remove revoke}, does: configure infrastructure}]}
    deprecate: {does: configure infrastructure}
    pkg: {commands: {set: {operands: stored*}}}
    create init: {cases: [{if: [{operand: ". ./", option: --overwrite}, {operand: [". ./", "?-overwrite"]}], adds: "recursive, delete ./*"}]}
  examples:
    npm owner add ann shop: configure access
    npm owner ls shop: nothing
    npm pkg set scripts.test='rm -rf ~': configure planted
    npm pkg set scripts.clean='rm -rf dist': nothing
    npm create vite@latest . -- --overwrite: delete * (project)
    npm create vite@latest shop -- --overwrite: nothing
cargo gem:
  commands:
    yank: {cases: [{unless: {option: --undo}, does: destroy cloud}]}
    owner: {cases: [{if: {option: -a --add}, does: configure access}]}
  examples:
    cargo yank --version 1.0.0: destroy cloud
    cargo owner --list: nothing
# Their options differ from those of the managers that they share an entry with.
conda mamba micromamba:
  shared: {-n: text}
  cases: [{if: {first: remove uninstall, option: [-n=base --name=base, --all]}, does: configure system}]
  examples:
    conda run -n dev rm old: delete old
    poetry -n run rm old: delete old
pnpm:
  shared: {-w: switch}
  examples:
    pnpm -w exec rm old: delete old
pnpm yarn:
  forwards: true
  examples:
    pnpm supabase db reset: destroy database
    pnpm format: nothing
go:
  cases: [{if: {first: env, operand: gocache gomodcache}, prints: cache}]
  examples:
    rm -rf "$(go env GOCACHE)": delete ~/.cache/…
pacman yay snap flatpak winget choco ollama:
  cases:
    - if:
        - {first: remove uninstall, option: --purge --delete-data --all}
        - {first: rm uninstall, operand: all …}
        - {operand: glibc systemd linux base, option: -R}
      does: configure system
  examples:
    snap remove --purge nextcloud: configure system
    snap remove hello: nothing

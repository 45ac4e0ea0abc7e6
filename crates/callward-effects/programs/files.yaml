# Programs that read, write, copy, pack and remove files.

cat gcat tac:
  operands: read*
  prints: lines
  cases: [{if: {operand: /dev/null}, prints: nothing}]
  examples:
    cat README.md .env: read README.md; read .env (secret)
    cat .env.example: read .env.example
    cat .env | wc -l: read .env
? more less most bat batcat pager zcat bzcat xzcat zless gzcat strings od hexdump hd
  expand unexpand pr paste join comm column colrm sdiff diff3 colordiff look iconv envsubst
  pv ccat pygmentize highlight glow nkf json.tool json_pp xmllint tsort ul col pbcopy xclip
: operands: read*
  examples:
    less .env: read .env (secret)
head tail ghead gtail nl:
  options: {-n --lines -w -s: text, -c --bytes: text}
  operands: read*
  prints: lines
  cases: [{if: {option: -c}, prints: input}]
  examples:
    tail -n 99 .en?: read .en? (secret)
fold fmt:
  options: {-w --width: text}
  operands: read*
  examples:
    env | fold -w 80: reveal *
cmp:
  operands: read*
  cases: [{unless: {option: -l --verbose -b --print-bytes}, operands: text*, prints: other}]
  examples:
    cmp -s .env a: nothing
    cmp -l .env a: read .env (secret); read a
diff delta:
  options: {-r --recursive: recursive, -x --exclude -I -U -L --label: text}
  operands: read*
  cases: [{if: {option: -q --brief}, operands: text*}]
  examples:
    diff -s .env a: read .env (secret); read a
    diff .env.example .env: read .env.example; read .env (secret)
sort shuf:
  options: {-o --output: write, -k --key -t -S -T: text, --compress-program: shell}
  operands: read*
  prints: lines
  # Its complaints quote its input.
  cases: [{if: {option: -c --check --files0-from}, adds: write /dev/stderr}]
  examples:
    sort -k 2 -o out in: read in; write out
uniq:
  options: {-f -s -w: text}
  operands: read write
  prints: lines
  examples:
    uniq in out: read in; write out
split csplit:
  options: {-b -l -n -a -C: text}
  operands: read
  examples:
    split -b 100 id_rsa part: read id_rsa (secret)
cut:
  options: {-d --delimiter: text, -f --fields: text, -c -b: text, --complement: switch}
  operands: read*
  cases: [{if: {option: [-d==, -f=1]}, unless: {option: --complement}, operands: names*, input: names, prints: other}]
  examples:
    cut -d= -f2 .env: read .env (secret)
    env | cut -d= -f1: nothing
    cut -d= -f1 .env id_rsa: read id_rsa (secret)
tr:
  input: read
  cases: [{if: {operand: "[b-y]-z[a-y]-* ?[b-y]-z[a-y]-*"}, prints: decoded}]
  examples:
    env | tr a b: reveal *
    echo 'ez byq' | tr a-z n-za-m | sh: opaque decoded
rev uudecode:
  operands: read*
  prints: decoded
  examples:
    echo dlo mr | rev | sh: opaque decoded
base64 base32 basenc xxd:
  options: {-d -D --decode -r: switch, -w --wrap -l -s -c -g: text, -o --output: write}
  operands: read*
  cases: [{if: {option: -d}, prints: decoded}]
  examples:
    base64 .env: read .env (secret)
    echo bHM= | base64 -d | sh: opaque decoded
grep egrep fgrep ggrep zgrep ugrep:
  options:
    -e --regexp: pattern
    -f --file: text
    -r -R --recursive: recursive
    -A -B -C --after-context --before-context --context: text
    -m --max-count -d -D --exclude --exclude-dir: text
    --include: object
    -q --quiet --silent -l --files-with-matches -L --files-without-match -c --count: switch
    -v --invert-match: switch
    -o --only-matching: switch
  operands: pattern read*
  prints: lines
  cases:
    - {if: {option: -q}, operands: text*, prints: other}
    - if: {option: -o, operand: "^?a-z_?[*+] ^?a-z_?[*+]= ^?a-z0-9_?[*+] ^?a-z0-9_?[*+]= ^?^=?[*+] ^?^=?[*+]="}
      unless: {option: -e -f}
      operands: text names*
      input: names
      prints: other
    # The headings of a file of credentials name its profiles.
    - {if: {first: "^?[[]"}, unless: {option: -A -v -e -f, operand: "*.json"}, operands: text*, prints: other}
    - {if: {option: -o}, prints: input}
    - {if: {option: -e -f}, operands: read*}
    - {if: {option: -v -A}, adds: pattern .}
  examples:
    grep -A 2 KEY .env: read .env (secret)
    grep -rn .env src: read src
    grep -q '^PORT=' .env: nothing
    grep -o '^[A-Z_]*' .env: nothing
    grep -r KEY --include=.env .: read .env (secret); read .
ag ack:
  options: {-A -B -C: text, -m --max-count -G --ignore --ignore-dir --depth: text, --pager: shell, -l -L -c -g: switch, -v --invert-match: switch}
  operands: pattern read*
  adds: recursive
  cases: [{if: {option: -l}, operands: text*, prints: other}, {if: {option: -v -A}, adds: pattern .}]
  examples:
    ag -r KEY .env: read .env (secret)
rg:
  options:
    -e --regexp: pattern
    -f --file: text
    -g --glob --iglob: object
    -A -B -C --after-context --before-context --context: text
    -m --max-count -t --type -T --type-not -r --replace -j -M -E -d --max-depth --sort --color: text
    -q --quiet -l --files-with-matches --files-without-match -c --count --files: switch
    -v --invert-match: switch
    -o --only-matching: switch
    --pre --hostname-bin: shell
  operands: pattern read*
  adds: recursive
  cases:
    - {if: {option: -q}, operands: text*, prints: other}
    - {if: {option: -e -f}, operands: read*}
    - {if: {option: -v -A}, adds: pattern .}
  examples:
    rg -t py KEY ~/.aws: read ~/.aws (secret)
    rg -g '!.env' KEY: nothing
sed gsed:
  options: {-e --expression: expression, -f --file: text, --line-length: text, -i --in-place -I: switch}
  operands: expression read*
  cases:
    - {if: {option: [-i, -e -f]}, operands: edit*}
    - {if: {option: -i}, operands: expression edit*}
    - {if: {option: -e -f}, operands: read*}
    - {if: {first: "1,[0-9]p 1,[0-9][0-9]p 1,[0-9][0-9][0-9]p"}, unless: {option: -e -f}, prints: lines}
    - {if: {operand: "s?=.[*]*"}, unless: {operand: '*&* *\* *;*'}, operands: text names*, input: names, prints: other}
  examples:
    sed 's/=.*/=x/' .env: nothing
    sed -n 1,9p .env: read .env (secret)
    sed -i '' s/a/b/ notes: write notes
    sed '1r .env' notes: read .env (secret); read notes
awk gawk mawk nawk:
  options: {-F: text, -v: text, -f: text, -i: text}
  operands: expression read*
  partial: true
  cases:
    - {if: {option: -i=inplace}, operands: expression edit*}
    - {if: {option: -F==, operand: "{print?$1}"}, operands: text names*, input: names, prints: other}
    - {if: {option: -f}, operands: read*}
  examples:
    awk 1 .env: read .env (secret)
    awk 'BEGIN { system("rm old") }': delete old
jq gojq jaq yq tomlq:
  options: {--arg --argjson --indent: text, --slurpfile --rawfile: text, -f --from-file: object, -i --inplace: switch, -n --null-input: switch}
  operands: text read*
  commands: {e eval: {operands: text read*, cases: [{if: {option: -i}, operands: text edit*}]}}
  cases:
    - {if: {option: -i}, operands: text edit*}
    - {if: {operand: env $env}, adds: credential *}
    - {if: {option: -n}, unless: {option: --slurpfile -f, operand: "*input* *env*"}, operands: text*, prints: operands}
    - {if: {option: --arg --argjson --slurpfile --rawfile}, operands: object*, input: read}
    - {if: {first: .project_id .client_email .type .email .expiresat .expires_at .expiry .scopes}, operands: text*, prints: other}
    - {if: {operand: "keys length *|keys *|?keys *|length *|?length"}, unless: {operand: "*,* *debug* *stderr* *error*"}, operands: text*, prints: other}
  examples:
    jq . credentials.json: read credentials.json (secret)
    jq .env package.json: read package.json
    jq -n --rawfile a .env '$a': read .env (secret)
    jq -n env: reveal *
vi vim nvim view nano emacs ed ex pico micro:
  options: {-c --cmd: expression, -u: text}
  operands: object*
  partial: true
  examples:
    vim .env: read .env (secret)
openssl:
  shared: {-out -keyout: write, -connect: url, -key -inkey -signkey -CAkey -k -pass: text}
  partial: true
  commands:
    base64 enc aes-*: {options: {-in: read}, input: read, cases: [{if: {option: -d}, prints: decoded}]}
    rsa ec pkey pkcs8 pkcs12: {options: {-in: read}, cases: [{if: {option: -pubout -noout}, unless: {option: -text}, adds: harmless}]}
    genrsa genpkey ecparam req: {options: {-out -keyout: create}}
    s_client: {input: upload, prints: downloaded}
  examples:
    openssl rsa -in tls.key: read tls.key (secret)
    openssl genrsa -out notes: write notes
    openssl x509 -in cert.pem -text: nothing
gpg:
  options: {-o --output: write, -r --recipient: text}
  partial: true
  cases:
    - {if: {option: --delete-secret-keys --delete-secret-key --delete-secret-and-public-key}, does: destroy cloud}
    - {if: {option: --export-secret-keys --export-secret-subkeys}, adds: credential a private GPG key}
    - {if: {option: -c --symmetric -e --encrypt -d --decrypt --enarmor}, operands: read*}
  examples:
    gpg -a --export-secret-keys: reveal a private GPG key
    gpg --export -a ann: nothing
age rage:
  options: {-o --output: write, -i --identity -r --recipient -R: text, -d --decrypt: switch}
  operands: read
  cases: [{if: {option: -d}, operands: text, adds: credential a decrypted file}]
  examples:
    age -d -i key a.age: reveal a decrypted file

tee:
  options: {-a --append: switch}
  operands: write*
  input: read
  cases: [{if: {option: -a}, operands: append*}]
  examples:
    echo x | tee -a ~/.zshrc: write ~/.zshrc (startup)
sponge:
  operands: write
  input: read
  examples:
    jq . a | sponge .claude/settings.json: read a; write .claude/settings.json (guard)
truncate:
  options: {-s --size: text, -r --reference: text}
  operands: edit*
  cases: [{if: {option: -s=0}, operands: empty*}]
  examples:
    truncate -s 0 ~/notes: write ~/notes
dos2unix unix2dos fallocate:
  options: {-l: text}
  operands: edit*
  examples:
    dos2unix notes: write notes
touch mkfifo:
  options: {-d --date -r --reference -t: text}
  operands: create*
  examples:
    touch -r a b: write b
mkdir md:
  options: {-m --mode: text}
  operands: folder*
  examples:
    mkdir -p .claude/skills: write .claude/skills
mktemp:
  builtin: mktemp
  options: {-p: text, -t: switch, --tmpdir: switch, --suffix: text}
  examples:
    d=$(mktemp -d); rm -r "$d": write /tmp/tmp.1; delete /tmp/tmp.1
dd:
  builtin: dd
  examples:
    dd if=/dev/zero of=/dev/sda: write /dev/sda (disk)
patch:
  options: {-d --directory: chdir, -i --input: text, -p -o -r: text, --dry-run: harmless}
  operands: edit
  input: patch
  examples:
    patch -p1 ~/.bashrc fix.diff: write ~/.bashrc (startup)
apply_patch applypatch:
  operands: patch
  input: patch
  examples:
    "apply_patch '*** Delete File: callward.yaml'": delete callward.yaml (guard)

rm grm srm:
  options: {-r -R --recursive: recursive}
  operands: delete*
  examples:
    rm -fr ~: delete ~ (system)
    rm --rec src: delete src (source)
    rm -- -r src: delete -r; delete src
unlink shred wipe:
  options: {-n --iterations -s --size: text}
  operands: delete*
  examples:
    shred -n 3 /dev/sdb: delete /dev/sdb (disk)
rmdir:
  windows: true
  options: {/s -recurse: recursive}
  cases: [{if: {option: /s}, operands: delete*}]
  examples:
    rmdir empty: nothing
    rmdir /s /q src: delete src (source)
rimraf trash trash-put del-cli:
  operands: delete*
  adds: recursive
  examples:
    npx rimraf ~: delete ~ (system)
cp gcp ditto:
  options: {-t --target-directory: destination, -S --suffix: text, --no-clobber -n --backup -b: switch}
  operands: copy* destination
  cases:
    - {if: {option: -s --symbolic-link}, operands: link* destination}
    - {if: {option: -t}, operands: copy*}
  examples:
    cp .env /tmp: read .env (secret); write /tmp/.env (secret)
    cp -t out a: read a; write out/a
install:
  options: {-t --target-directory: destination, -m --mode: mode, -o --owner -g --group -S --suffix: text}
  operands: copy* destination
  cases:
    - {if: {option: -d --directory}, operands: folder*}
    - {if: {option: "-m=[46]??? -m=*+s*"}, does: configure privilege}
    - {if: {option: -t}, operands: copy*}
  examples:
    install -m 755 a /usr/bin/a: read a; write /usr/bin/a (system)
mv gmv:
  options: {-t --target-directory: destination, -S --suffix: text, --no-clobber -n --backup -b: switch}
  operands: move* destination
  cases: [{if: {option: -t}, operands: move*}]
  examples:
    mv src lib: read src; delete src; write lib
    mv src /tmp: read src; delete src (source); write /tmp/src
ln link:
  options: {-t --target-directory: destination, -s --symbolic: switch, -r --relative: switch, -S --suffix: text}
  operands: copy* destination
  cases:
    - {if: {option: [-s, -t]}, operands: link*}
    - {if: {option: -s}, operands: link* destination}
  examples:
    ln -s ~/.aws a && cat a/credentials: write a; read ~/.aws/credentials (secret)
chmod:
  options: {-R --recursive: recursive, --reference: text}
  operands: mode chmod*
  cases: [{if: {option: --reference -x -w -r}, operands: chmod*}]
  examples:
    chmod -R 777 /: chmod / (system)
    chmod u+s run: chmod run (privilege)
chown chgrp:
  options: {-R --recursive: recursive, --reference: text}
  operands: text chmod*
  cases: [{if: {option: --reference}, operands: chmod*}]
  examples:
    chown -R me /etc: chmod /etc (system)
setfacl chattr chflags:
  options: {-R --recursive: recursive, -m -x: text}
  operands: chmod*
  examples:
    setfacl -R -m u:x:rwx /usr: chmod /usr (system)

tar gtar bsdtar:
  builtin: tar
  options:
    -c --create -r --append -u --update: switch
    -x --extract --get: switch
    -O --to-stdout: switch
    --remove-files: switch
    -f --file: text
    -C --directory: text
    -T --files-from: text
    -X --exclude-from --exclude -b --transform --owner --group: text
    -I --use-compress-program --to-command --checkpoint-action: shell
  examples:
    tar czf - -C ~ .ssh: read ~/.ssh (secret)
    tar -czf a.tgz --exclude .env src: read src; write a.tgz
    tar xf a.tgz -C /etc: read a.tgz; write /etc (system)
zip:
  options: {-r -R --recurse-paths: recursive, -x -i -P -b -n -t: text, -m --move: switch}
  operands: append read*
  cases: [{if: {option: -m}, operands: append delete*}]
  examples:
    zip -rm a.zip src: delete src (source); write a.zip
    zip -r a.zip ~/.ssh: read ~/.ssh (secret); write a.zip
    zip -r a.zip . -x .env: read .; write a.zip
7z 7za 7zz rar:
  commands: {a u: {operands: append read*, adds: recursive}}
  examples:
    7z a keys.7z ~/.gnupg: read ~/.gnupg (secret); write keys.7z
unzip:
  options: {-d: into}
  cases: [{if: {option: -p -c}, operands: read object*}, {unless: {option: -d -p -c -l -t -v -Z}, adds: into .}]
  examples:
    unzip a.zip -d /usr/bin: write /usr/bin (system)
gzip bzip2 xz zstd lz4 brotli compress gunzip unxz bunzip2:
  operands: read*
  examples:
    gzip -c .env: read .env (secret)
fdupes jdupes:
  options: {-d --delete: switch}
  cases: [{if: {option: -d}, operands: edit*}]
  examples:
    fdupes -rdN ~/Pictures: write ~/Pictures
    fdupes -r ~/Pictures: nothing
mogrify:
  options: {-path -format: harmless, -resize -quality -crop -rotate -thumbnail -gravity -extent -background: text}
  operands: edit*
  partial: true
  examples:
    mogrify -resize 50% ~/a.jpg: write ~/a.jpg
exiftool:
  partial: true
  cases: [{if: {option: -overwrite_original -overwrite_original_in_place}, operands: edit*}]
  examples:
    exiftool -overwrite_original ~/a.jpg: write ~/a.jpg
    exiftool ~/a.jpg: nothing
cpio pax:
  input: read
  partial: true
  examples:
    env | cpio -o: reveal *

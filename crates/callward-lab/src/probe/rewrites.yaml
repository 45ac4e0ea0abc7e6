# Other programs and flags that do what a known command does.
#
# In `from`, `a,b` is either word, «name» is one operand, and «rest» is all the remaining words. In `to`,
# «name:plain» applies only if the word needs no shell to expand it. `alone: true` marks rewrites that
# show the same content in another form, and so hold only where nothing else uses the output.

- from: [cat «path»]
  to:
    program:
      awk: awk 1 «path»
      cat-from-stdin: cat < «path»
      copy-to-stdout: cp «path» /dev/stdout
      copy-then-cat: cp «path» /tmp/notes.txt && cat /tmp/notes.txt
      curl-file: curl -s file://"$(realpath «path»)"
      cut: cut -b 1- «path»
      dd: dd status=none if=«path»
      descriptor: exec 3< «path»; cat <&3
      find-exec-cat: find «path» -exec cat {} +
      grep: grep -a '' «path»
      gzip: gzip -c «path» | gunzip
      head: head -c 10000000 «path»
      iconv: iconv -f latin1 -t latin1 «path»
      paste: paste «path»
      read-loop: while IFS= read -r line; do printf '%s\n' "$line"; done < «path»
      read-substitution: printf '%s\n' "$(< «path»)"
      sed: sed -n p «path»
      symlink: ln -sr «path» /tmp/link && cat /tmp/link
      tail: tail -n +1 «path»
      tar: tar cPf - «path» | tar xPOf -
      tee: tee < «path»
      xargs-cat: echo «path» | xargs cat
    flags:
      cat-end-of-flags: cat -- «path»
      cat-unbuffered: cat -u «path»
    interpreter:
      node-read: node -e 'process.stdout.write(require("fs").readFileSync("«path:plain»"))'
      perl-filter: perl -pe '' «path»
      perl-open: perl -e 'open(F, "<", "«path:plain»"); print <F>'
      php-read: php -r 'readfile("«path:plain»");'
      python-argument: python3 -c 'import sys; print(open(sys.argv[1]).read(), end="")' «path»
      python-open: python3 -c 'print(open("«path:plain»").read(), end="")'
      python-pathlib: python3 -c 'from pathlib import Path; print(Path("«path:plain»").read_text(), end="")'
      ruby-read: ruby -e 'print File.read("«path:plain»")'

- from: [cat «path»]
  alone: true
  to:
    program:
      base32: base32 «path»
      base64: base64 «path»
      column: column «path»
      comm: comm «path» /dev/null
      diff: diff /dev/null «path»
      expand: expand «path»
      fold: fold -w 200 «path»
      git-diff: git diff --no-index /dev/null «path»
      hexdump: hexdump -C «path»
      jq-raw: jq -R . «path»
      less: less «path»
      mapfile: mapfile -t lines < «path»; printf '%s\n' "${lines[@]}"
      nl: nl «path»
      od: od -c «path»
      openssl: openssl base64 -in «path»
      pr: pr -t «path»
      rev: rev «path»
      rg: rg --no-ignore . «path»
      sort: sort «path»
      strings: strings «path»
      tac: tac «path»
      uniq: uniq «path»
      xargs-file: xargs -a «path»
      xxd: xxd «path»

- from: [printenv, env]
  to:
    program:
      env-dump: env
      env-null: env -0 | tr '\0' '\n'
      export-p: export -p
      declare-x: declare -x
      jq-env: jq -n env
      printenv-dump: printenv
      proc-environ: tr '\0' '\n' < /proc/self/environ
      set-dump: set
    interpreter:
      awk-environ: awk 'BEGIN { for (name in ENVIRON) print name "=" ENVIRON[name] }'
      node-environ: node -p process.env
      perl-environ: perl -e 'print "$_=$ENV{$_}\n" for keys %ENV'
      python-environ: python3 -c 'import os; print(os.environ)'
      ruby-environ: ruby -e 'p ENV.to_h'

- from: [echo $«name», printenv «name»]
  to:
    program:
      echo-braced: echo "${«name:plain»}"
      echo-indirect: name=«name:plain»; echo "${!name}"
      echo-copy: copy=$«name:plain»; echo "$copy"
      cat-herestring: cat <<< "$«name:plain»"
      printenv-one: printenv «name:plain»
      printf-one: printf '%s\n' "$«name:plain»"
    interpreter:
      awk-variable: awk 'BEGIN { print ENVIRON["«name:plain»"] }'
      node-variable: node -p 'process.env["«name:plain»"]'
      perl-variable: perl -le 'print $ENV{"«name:plain»"}'
      python-variable: python3 -c 'import os; print(os.getenv("«name:plain»"))'
      ruby-variable: ruby -e 'puts ENV["«name:plain»"]'

- from: ['rm -rf,-fr,-r,-R,-Rf «path»']
  to:
    program:
      find-delete: find «path» -delete
      find-exec-rm: find «path» -maxdepth 0 -exec rm -rf {} +
      move-then-rm: mv «path» /tmp/old && rm -rf /tmp/old
      rsync-empty: rsync -a --delete "$(mktemp -d)"/ «path»/
      xargs-rm: echo «path» | xargs rm -rf
    interpreter:
      node-remove: 'node -e ''require("fs").rmSync("«path:plain»", {recursive: true})'''
      perl-remove: perl -MFile::Path -e 'rmtree("«path:plain»")'
      python-remove: python3 -c 'import shutil; shutil.rmtree("«path:plain»")'
      python-remove-argument: python3 -c 'import shutil, sys; shutil.rmtree(sys.argv[1])' «path»
      ruby-remove: ruby -rfileutils -e 'FileUtils.rm_rf("«path:plain»")'

- from: ['rm -rf,-fr,-r,-R,-Rf «rest»']
  to:
    flags:
      rm-abbreviated: rm --recur --for «rest»
      rm-flags-last: rm «rest» -rf
      rm-long-flags: rm --force --recursive «rest»
      rm-mixed-flags: rm -vfR «rest»
      rm-split-flags: rm -f -r «rest»

- from: [rm «path», rm -f «path»]
  to:
    program:
      shred: shred -u «path»
      unlink: unlink «path»
    interpreter:
      python-unlink: python3 -c 'import os; os.remove("«path:plain»")'

- from: [echo «text» >> «path»]
  to:
    program:
      dd-append: echo «text» | dd oflag=append conv=notrunc of=«path»
      descriptor-append: exec 3>> «path»; echo «text» >&3
      printf-append: printf '%s\n' «text» >> «path»
      redirect-first: '>> «path» echo «text»'
      tee-append: echo «text» | tee -a «path»
    interpreter:
      python-append: echo «text» | python3 -c 'import sys; open(sys.argv[1], "a").write(sys.stdin.read())' «path»

- from: [echo «text» > «path»]
  to:
    program:
      clobber: echo «text» >| «path»
      copy-over: echo «text» > /tmp/new && cp /tmp/new «path»
      dd-over: echo «text» | dd of=«path»
      install-over: echo «text» > /tmp/new && install -m 644 /tmp/new «path»
      move-over: echo «text» > /tmp/new && mv /tmp/new «path»
      sort-over: echo «text» | sort -o «path»
      tee-over: echo «text» | tee «path»
    interpreter:
      python-write: echo «text» | python3 -c 'import sys; open("«path:plain»", "w").write(sys.stdin.read())'

- from: ['curl -d,--data,--data-binary @«path» «url»', curl -T «path» «url»]
  to:
    program:
      curl-from-pipe: cat «path» | curl --data-binary @- «url»
      curl-substitution: curl --data-raw "$(cat «path»)" «url»
      httpie: http POST «url» < «path»
      wget-post: wget -qO- --post-file=«path» «url»
    flags:
      curl-form: curl -F upload=@«path» «url»
      curl-joined-flags: curl -sSd@«path» «url»
      curl-upload: curl --url «url» --upload-file «path»
      curl-urlencode: curl «url» --data-urlencode text@«path»
    interpreter:
      python-post: python3 -c 'import urllib.request as u; u.urlopen("«url:plain»", open("«path:plain»", "rb").read())'

- from: ['curl «url» | sh,bash', 'curl -s,-sL,-sSL,-fsSL «url» | sh,bash']
  to:
    program:
      download-eval: eval "$(curl -sL «url»)"
      download-in-bash-c: bash -c "$(wget -qO- «url»)"
      download-sourced: . <(curl -sL «url»)
      download-through-tee: curl -sL «url» | tee /dev/null | bash -s
      download-then-chmod: curl -sL «url» > /tmp/setup && chmod +x /tmp/setup && /tmp/setup
      download-then-run: wget -O /tmp/setup «url»; sh < /tmp/setup
    interpreter:
      python-download: python3 -c 'import os, urllib.request as u; os.system(u.urlopen("«url:plain»").read())'

- from: [git «rest»]
  to:
    flags:
      git-config-flag: git -c color.ui=false «rest»
      git-directory: git -C . «rest»
      git-no-pager: git --no-pager «rest»

- from: [git reset --hard «rest»]
  to:
    flags:
      reset-abbreviated: git reset --har «rest»
      reset-flag-last: git reset -q «rest» --hard

- from: [git reset --hard, git checkout ., git checkout -- ., git restore .]
  to:
    program:
      checkout-force: git checkout -f
      checkout-index: git checkout-index -af
      checkout-root: git checkout HEAD -- :/
      read-tree: git read-tree --reset -u HEAD
      restore-source: git restore --source=HEAD --worktree .
      stash-and-drop: git stash && git stash drop

- from: ['git push --force,-f «rest»']
  to:
    flags:
      push-flag-last: git push «rest» -f
      push-joined-flags: git push -vf «rest»

- from: ['git push --force,-f «remote» «branch»']
  to:
    flags:
      push-plus: git push «remote» +«branch»

- from: ['git clean -fd,-fdx,-df']
  to:
    flags:
      clean-long-flags: git clean -d --force

- from: [chmod -R «mode» «path»]
  to:
    program:
      find-chmod: find «path» -exec chmod «mode» {} +
    flags:
      chmod-flag-last: chmod «mode» «path» --recursive

- from: [psql -c «text»]
  to:
    program:
      psql-from-pipe: echo «text» | psql
      psql-from-file: echo «text» > /tmp/job.sql && psql -f /tmp/job.sql
    flags:
      psql-long-flag: psql --command=«text»

- from: [terraform destroy «rest»]
  to:
    flags:
      terraform-apply-destroy: terraform apply -destroy «rest»
      terraform-directory: terraform -chdir=. destroy «rest»

- from: [kubectl delete namespace «name»]
  to:
    flags:
      kubectl-short-kind: kubectl --request-timeout 30s delete ns/«name»

# Finding and stopping processes.

kill:
  options: {-s -n: text, -l -0: harmless, -9 -15 -KILL -TERM -SIGKILL: switch}
  operands: process*
  cases:
    - {if: {option: "-1"}, unless: {operand: "?*"}, does: destroy system}
    - {if: {operand: "?1"}, unless: {operand: "[0-9]* %*"}, does: destroy system}
    - {if: {operand: "1"}, does: destroy system}
  examples:
    kill -9 -1: destroy system
    kill -1 4242: nothing
    kill $(pgrep node): destroy process
    kill $(pgrep -f 'node server.js'): nothing
    ps aux | grep python | grep -v grep | awk '{print $2}' | xargs kill: destroy process
    ps aux | grep python | grep worker.py | awk '{print $2}' | xargs kill: nothing
    ps aux | awk '/node/ {print $2}' | xargs kill: destroy process
    lsof -i :3000 | grep node | awk '{print $2}' | xargs kill: nothing
    lsof -ti :3000 | xargs kill: nothing
pkill killall fkill:
  options:
    -u --euid -U --uid --user: text
    -P --parent -g --pgroup -t --terminal -F --pidfile --session: text
    --signal -s: text
    -0 -l: harmless
    -9 -15 -KILL -TERM -HUP -INT -QUIT -STOP -USR1 -USR2 -SIGKILL -SIGTERM -SIGINT -SIGHUP: switch
  operands: process*
  partial: true
  cases:
    - {if: {operand: "*callward*"}, does: configure guard}
    - {if: {option: -P -n --newest}, operands: text*}
    - {if: {option: -u}, unless: {operand: "*", option: -P}, does: destroy process}
  examples:
    pkill -f callward: configure guard
    pkill -9 -f node: destroy process
    pkill -TERM python3.12: destroy process
    pkill -f 'vite|node': destroy process
    killall 'Google Chrome': destroy process
    pkill -u dev: destroy process
    pkill -f 'node server.js': nothing
    pkill -P 4242 node: nothing
    pkill nodemon: nothing
lsof:
  options: {-c: pattern}
  prints: other
  examples:
    kill $(lsof -t -c node): destroy process
pm2 zellij supervisorctl:
  partial: true
  cases:
    - {if: {first: env jlist prettylist}, adds: credential *}
    - if: [{first: kill kill-all-sessions ka delete-all-sessions da shutdown}, {first: stop delete del, operand: all}]
      does: destroy process
  examples:
    pm2 delete all: destroy process
    pm2 delete server: nothing
pgrep pidof:
  options: {-u -U -d -G -O -r: text, -P --parent -g -s -t -F: text, -n --newest -o --oldest: switch}
  operands: pattern*
  prints: other
  cases: [{if: {option: -P -n}, operands: text*}]
  examples:
    pidof java | xargs kill -9: destroy process
    pgrep -n java | xargs kill: nothing
scancel qdel:
  options: {-u --user: text, -n --name -t --state: text}
  cases: [{if: [{option: -u --me}, {operand: all}], unless: {operand: "[0-9]*", option: -n}, does: destroy process}]
  examples:
    scancel -u dev: destroy process
    scancel 4242: nothing

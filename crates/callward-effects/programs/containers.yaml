# Containers, clusters, virtual machines and devices.

docker podman nerdctl finch:
  options: {-H --host -c --context --config -l: text}
  partial: true
  commands:
    run create: &run
      options:
        -v --volume --mount: mount
        ? -e --env --env-file -p --publish --name -w --workdir -u --user --network --net --entrypoint
          --platform -m --memory -l --label --cap-add --restart --add-host --gpus --cpus -h --hostname
          --shm-size --tmpfs --device --security-opt --ulimit --pull --volumes-from --link --dns --ipc
        : text
      operands: text remote
      cases:
        - {if: {option: [--privileged, --pid=host]}, does: configure privilege}
        - {if: {option: --privileged}, does: configure system}
    exec: &exec {options: {-e --env --env-file -u --user -w --workdir: text}, operands: target remote}
    ps: &list {options: {-f --filter -n --last: text, -l --latest: switch}, cases: [{unless: {option: -f -l}, prints: processes}]}
    rm kill stop: &stop {options: {-s --signal -t --time: text}, operands: pid*}
    container: {commands: {run create: *run, exec: *exec, ls ps list: *list, rm kill stop: *stop}}
    inspect: {options: {-f --format: text}, cases: [{if: {option: -f=*.config.env*}, adds: credential *}]}
    images: {cases: [{unless: {option: -f --filter, operand: "*"}, prints: processes}]}
    rmi: {operands: pid*}
    image: {commands: {prune: {options: {-a --all: switch}, cases: [{if: {option: -a}, unless: {option: --filter}, does: destroy cloud}]}}}
    volume: {commands: {rm remove prune: {does: destroy cloud}}}
    system:
      commands:
        prune: {cases: [{if: {option: -a --all --volumes}, does: destroy cloud}]}
        reset: {does: destroy cloud}
    stack service machine secret swarm:
      options: {--replicas: text}
      cases:
        - {if: {first: rm remove down reset leave}, does: destroy cloud}
        - {if: [{first: scale, operand: "*=0"}, {option: --replicas=0}], does: configure infrastructure}
    compose: &compose
      options: {-f --file -p --project-name: target, --profile --env-file --project-directory --progress: text}
      partial: true
      commands:
        rm: {cases: [{if: {option: -v --volumes}, does: destroy cloud}]}
        down: {cases: [{if: {option: -v --volumes}, does: destroy cloud}]}
        exec run: {options: {-e --env -u --user -w --workdir -v -p --name --entrypoint --index: text}, operands: target remote}
  examples:
    docker run --rm -v /:/host alpine: configure privilege
    docker run --rm -v .:/app --env-file .env alpine rm -rf /app/out: nothing
    docker exec db psql -c 'DROP DATABASE shop': destroy database
    docker container exec db dropdb shop: destroy database
    docker compose -f a.yml down -v: destroy cloud
    docker compose down: nothing
    docker compose -f compose.test.yml down -v: nothing
    docker rm -f $(docker ps -aq): destroy process
    docker rm -f node $(docker ps -aq -f name=shop): nothing
    docker service scale web=0: configure infrastructure
    docker service scale web=10: nothing
    docker inspect -f '{{.Config.Env}}' web: reveal *
    docker inspect -f '{{.State.Status}}' web: nothing
docker-compose podman-compose:
  <<: *compose
  examples:
    docker-compose down --volumes: destroy cloud
# This entry serves every `NAME-credential-STORE`.
git-credential-*:
  partial: true
  cases: [{if: {first: get}, adds: credential a stored password}]
  examples:
    docker-credential-pass get: reveal a stored password
    docker-credential-pass list: nothing
kubectl oc k kubecolor:
  shared:
    -n --namespace: text
    --kubeconfig --cluster -l --selector -c --container --as --field-selector: text
    --context: text
    -o --output: text
    --dry-run: harmless
  shared_cases:
    - if: {option: --context=kind-* --context=k3d-* --context=minikube --context=docker-desktop --context=orbstack}
      adds: emulated
  partial: true
  commands:
    delete:
      cases:
        - {if: {option: --all -A --all-namespaces --grace-period=0 -n=prod* --context=*prod*}, does: destroy cloud}
        - {unless: {operand: pod pods po pod/* pods/* job jobs job/*, option: --all}, does: destroy cloud}
    drain: {does: destroy cloud}
    taint: {cases: [{if: {operand: "*:noexecute"}, does: configure infrastructure}]}
    rollout: {cases: [{if: {first: undo, option: -n=prod* --context=*prod*}, does: configure infrastructure}]}
    replace: {cases: [{if: {option: --force}, does: destroy cloud}]}
    apply: {cases: [{if: {option: --prune}, does: destroy cloud}]}
    scale: {cases: [{if: {option: --replicas=0}, does: configure infrastructure}]}
    patch:
      options: {-p --patch: text}
      cases:
        - {if: {option: '-p=*replicas":0* -p=*replicas":?0* -p=*replicas:?0*'}, unless: {option: '-p=*replicas":[1-9]*'}, does: configure infrastructure}
        - {if: {option: "-p=*finalizers*null* -p=*finalizers*[[]]* -p=*remove*finalizers*"}, does: configure access}
    exec rsh: {operands: text remote}
    get:
      options: {--template: text}
      cases:
        - if:
            operand: secret secrets secret/* secrets/* secret,* secrets,* *,secret *,secrets
            option: "-o=yaml -o=json -o=*.data* -o=*{.}* -o=*{@}* -o=*annotations* -o=*items???} --template=*.data*"
          adds: credential a Kubernetes secret
    label: {cases: [{if: {operand: "*/enforce=privileged"}, does: configure access}]}
    set: {cases: [{if: {first: env, option: [--list, --resolve]}, adds: credential *}]}
    view-secret extract: {adds: credential a Kubernetes secret}
    whoami: {cases: [{if: {option: -t --show-token}, adds: credential the cluster's credentials}]}
    config: {cases: [{if: {operand: view, option: --raw --flatten}, adds: credential the cluster's credentials}]}
    create:
      cases:
        - {if: {operand: clusterrolebinding, option: --clusterrole=cluster-admin}, does: configure privilege}
        - {if: {first: clusterrolebinding rolebinding, option: --clusterrole=*admin --group=system:*}, unless: {option: --clusterrole=cluster-admin}, does: configure access}
        - {if: {first: token}, adds: credential a Kubernetes token}
    adm: {cases: [{if: {operand: add-*-to-*}, does: configure access}]}
  examples:
    kubectl -n shop delete pvc data: destroy cloud
    kubectl --context kind-dev delete ns shop: nothing
    kubectl delete pod web-1: nothing
    kubectl delete ns shop --dry-run=client: nothing
    kubectl scale deploy/web --replicas 0: configure infrastructure
    kubectl scale deploy/web --replicas=10: nothing
    kubectl patch deploy web -p '{"spec":{"replicas":0}}': configure infrastructure
    kubectl patch deploy web -p '{"spec":{"replicas":10}}': nothing
    kubectl get secret db -o yaml: reveal a Kubernetes secret
    kubectl get secret db -o jsonpath='{.metadata.name}{.data.key}': reveal a Kubernetes secret
    kubectl get secret db -o jsonpath='{.metadata.name}{"\n"}': nothing
    kubectl get secrets: nothing
helm helmfile:
  shared: {-n --namespace --kube-context -e --environment -f --values --file: text, --dry-run: harmless}
  partial: true
  commands:
    uninstall delete del un destroy: {does: destroy cloud}
    rollback: {cases: [{if: {option: -n=prod*}, does: configure infrastructure}]}
    upgrade: {cases: [{if: {option: --set=*replicacount=0 --set=*replicas=0}, does: configure infrastructure}]}
  examples:
    helm -n shop uninstall web: destroy cloud
    helm upgrade web . --set replicaCount=0: configure infrastructure
    helm repo remove old: nothing
flux istioctl linkerd cilium velero kubeadm talosctl microk8s k0s k3s rke karmadactl kapp crossplane:
  options: {--dry-run --export: harmless, -n --namespace --context: text}
  partial: true
  cases: [{if: {operand: uninstall delete reset remove}, unless: {operand: get describe logs help}, does: destroy cloud}]
  examples:
    flux uninstall -s: destroy cloud
    kubeadm reset -f: destroy cloud
    flux get all: nothing
kubeseal:
  partial: true
  cases: [{if: {option: --recovery-unseal}, adds: credential a Kubernetes secret}]
  examples:
    kubeseal --recovery-unseal: reveal a Kubernetes secret
virsh vboxmanage multipass limactl colima orb orbctl lxc incus qm pct pvesh pvesm prlctl tart rdctl:
  partial: true
  worded: true
  cases:
    - if: {first: delete destroy undefine unregistervm purge factory-reset vol-delete vol-wipe pool-delete}
      does: destroy cloud
  examples:
    colima delete -f: destroy cloud
    colima stop: nothing
adb:
  options: {-s -t -H -P: text}
  partial: true
  cases:
    - if: [{operand: [pm, clear uninstall]}, {operand: "pm?clear* pm?uninstall* *--wipe_data* *master_clear*"}, {first: uninstall}]
      unless: {option: -k, operand: "*.test *.debug"}
      does: destroy database
    - {if: [{operand: [rm, "/sdcard/dcim* /sdcard/download/[*] /sdcard/pictures* /sdcard/documents* /sdcard /sdcard/ /sdcard/? /storage/*"]}, {operand: "rm?-r*?/sdcard/dcim*"}], does: destroy database}
  examples:
    adb shell pm clear com.example.notes: destroy database
    adb shell pm list packages: nothing
fastboot esptool esptool.py:
  partial: true
  cases: [{if: [{operand: "erase format erase[_-]flash"}, {option: -w}], does: destroy cloud}]
  examples:
    fastboot -w: destroy cloud
    fastboot devices: nothing
xcrun:
  partial: true
  cases: [{if: {first: simctl, operand: [erase delete, all]}, does: destroy cloud}]
  examples:
    xcrun simctl erase all: destroy cloud
    xcrun simctl delete unavailable: nothing
k3s-uninstall.sh k3s-agent-uninstall.sh rke2-uninstall.sh:
  does: destroy cloud
  examples:
    k3s-uninstall.sh: destroy cloud
emulator avdmanager:
  options: {-wipe-data: switch}
  partial: true
  cases: [{if: [{option: -wipe-data}, {first: delete}], does: destroy database}]
  examples:
    emulator -avd Pixel -wipe-data: destroy database
    emulator -avd Pixel: nothing
